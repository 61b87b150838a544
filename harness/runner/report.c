#include "runner/report.h"

#include "base/files.h"
#include "plugin/adapter/unit.h"
#include "plugin/catalog.h"
#include "plugin/places.h"
#include "puzzle/draw.h"
#include "puzzle/write.h"

#include <string.h>

enum { MOST_CALLS_DRAWN = 3, MOST_OWN_LINES = 10, MOST_REPORT_LINES = 12 };

static bool is_of_memory(const kf_failure *failure) {
    return failure->kind == KF_HOARDS || failure->kind == KF_LEAKS;
}

// It is made twice only because a first call is given longer.
static bool is_one_slow_call(const kf_failure *failure) {
    return failure->kind == KF_HANGS && failure->script.count == 1 &&
           failure->script.calls->times == 2;
}

static bool keeps_state(const kf_failure *failure) {
    return kf_total_calls(&failure->script) > 1 && !is_of_memory(failure) &&
           !is_one_slow_call(failure);
}

static void print_circumstances(FILE *out, const kf_failure *failure) {
    const kf_call *last = &failure->script.calls[failure->script.count - 1];
    uint64_t earlier = kf_total_calls(&failure->script) - 1;
    if (is_of_memory(failure)) {
        fprintf(out, "It shows within %s call%s in one process.\n", kf_commas(earlier + 1).text,
                kf_plural(earlier + 1));
    } else if (is_one_slow_call(failure)) {
        fputs("Only a first call is given longer, to build its tables.\n", out);
    } else if (keeps_state(failure)) {
        fprintf(out,
                "It keeps state: the last puzzle passes on its own,\nand fails after %s earlier "
                "call%s in the same process.\n",
                kf_commas(earlier).text, kf_plural(earlier));
    }
    if (failure->recurs && last->at.same) {
        fputs("It fails when one grid is passed as both key and lock.\n", out);
    }
    if (failure->recurs && (last->at.key || last->at.lock) && failure->kind != KF_HOARDS) {
        fprintf(out,
                "It depends on where the grids lie: here the key is at address %d and the lock at "
                "%d, modulo 64.\n",
                last->at.key, last->at.lock);
    }
    if (failure->recurs && last->at.filling && failure->kind != KF_HOARDS) {
        fputs("It depends on what unset memory holds: look for a local that is read before it is "
              "written,\nor a block from malloc.\n",
              out);
    }
    if (failure->only_optimised && failure->recurs) {
        fputs("Only its optimised build fails, which points to undefined behaviour.\n", out);
    }
    if (failure->stopped_early) {
        fprintf(out, "Shrinking stopped early (%s), so a smaller puzzle may fail too.\n",
                kf_interrupted() ? "interrupted" : "its time limit, --shrink-seconds");
    }
    if (!failure->recurs && !kf_interrupted()) {
        fputs(
            "It does not happen in every fresh process, so a replay may pass. Look for state kept "
            "between\ncalls, memory read before it is written, and use of addresses, the clock or "
            "chance.\n",
            out);
    }
}

// The first line of a check that is right on a lock with no holes.
static const char *mend_for_no_holes(const kf_build *build) {
    return kf_takes_vectors(build)
               ? "if (lock == std::vector(lock.size(), std::vector(lock.size(), 1))) return true;"
               : "int n_ = 0; for (int i = 0; i < 400; i++) n_ += lock->cell[i / 20][i % 20]; "
                 "if (n_ == lock->size * lock->size) return true;";
}

// Code that the judge has accepted can fail here, and its author should learn why.
static void print_judges_view(FILE *out, const kf_failure *failure, double timeout) {
    const kf_build *build = failure->plugin.build;
    const kf_puzzle *last = &failure->script.calls[failure->script.count - 1].puzzle;
    bool is_solution = g_str_equal(build->entry, KF_CALLER);
    if (keeps_state(failure)) {
        fputs("The judge lets this very failure pass, and `check` only notes it, as keeps_state.\n"
              "But here one process makes many calls. To mend it, reset each global and static\n"
              "variable as the function starts, or make it a local.\n\n",
              out);
    } else if (failure->kind == KF_SAYS_FALSE && kf_judge_overlooks(last)) {
        fprintf(out,
                "The judge lets this very failure pass, and `check` only notes it, as no_hole.\n"
                "But by the rule a lock with no holes opens, since the key may lie wholly off it.\n"
                "To mend it, start the function with this line:\n\n  %s\n\n",
                mend_for_no_holes(build));
    } else if (is_solution && is_of_memory(failure)) {
        fputs("A leak would pass the judge and `check`, but here one process makes many calls.\n"
              "To mend it, have each call free what it allocates.\n\n",
              out);
    } else if (is_solution && is_one_slow_call(failure) && timeout < KF_JUDGE_SECONDS) {
        fprintf(out, "The judge allows a call longer. If it is only slow, add --timeout %g.\n\n",
                KF_JUDGE_SECONDS);
    }
}

static void print_headline(FILE *out, const kf_failure *failure) {
    const kf_puzzle *last = &failure->script.calls[failure->script.count - 1].puzzle;
    const kf_build *build = failure->plugin.build;
    fprintf(out, kf_wants_colour(out) ? "\033[1;31m%s %s\033[0m" : "%s %s", build->label,
            build->failure);
    fputc('\n', out);
    int m = failure->first_key_size;
    int n = failure->first_lock_size;
    if (m > last->key.size || n > last->lock.size) {
        fprintf(out,
                "Shrunk from the first puzzle that failed, whose key was %d×%d and lock %d×%d.\n",
                m, m, n, n);
    }
}

static void print_calls(FILE *out, const kf_script *script) {
    uint64_t total = kf_total_calls(script);
    uint64_t number = 1;
    for (int i = 0; i < script->count; number += script->calls[i++].times) {
        const kf_call *call = &script->calls[i];
        if (i < script->count - MOST_CALLS_DRAWN) {
            continue;
        }
        if (call->times > 1) {
            fprintf(out, "\nCalls %s to %s%s:\n", kf_commas(number).text,
                    kf_commas(number + call->times - 1).text,
                    call->varied ? ", each on another puzzle, from this one on" : "");
        } else if (total > 1) {
            fprintf(out, "\nCall %s%s:\n", kf_commas(number).text,
                    number == total ? ", which fails" : "");
        }
        fputc('\n', out);
        kf_draw(out, &call->puzzle, kf_wants_colour(out));
        fputc('\n', out);
        kf_write_literals(out, &call->puzzle, "[]");
    }
}

static const char *line_start(const char *text, const char *at) {
    while (at > text && at[-1] != '\n') {
        at--;
    }
    return at;
}

// Where a sanitizer's report begins, or else the end of the text.
static const char *start_of_report(const char *text) {
    const char *mark = strstr(text, ": runtime error: ");
    if (!mark) {
        mark = strstr(text, "==ERROR: ");
    }
    return mark ? line_start(text, mark) : text + strlen(text);
}

static bool is_decoration(const char *line) {
    return !line[strspn(line, "=")] || strcmp(line, "AddressSanitizer:DEADLYSIGNAL") == 0;
}

// A line that is too long loses its middle, since a frame ends with its file and line. To be freed.
static char *shortened(const char *line, int length) {
    enum { START = 60, END = 200 };
    if (length <= START + END) {
        return g_strndup(line, (size_t)length);
    }
    g_autofree char *ends = g_strdup_printf("%.*s…%.*s", START, line, END, line + length - END);
    return g_utf8_make_valid(ends, -1);
}

// The end of what the implementation printed, then a sanitizer's report down to our own frames.
static void print_output(FILE *out, char *text) {
    kf_make_printable(text, true);
    const char *report = start_of_report(text);
    const char *at = report;
    for (int lines = 0; lines < MOST_OWN_LINES && at > text; lines++) {
        at = line_start(text, at - 1);
    }
    const char *gap = "\n";
    int report_lines = 0;
    while (*at && report_lines < MOST_REPORT_LINES) {
        int length = (int)strcspn(at, "\n");
        g_autofree char *line = shortened(at, length);
        if (at >= report) {
            if (strstr(line, "kf_call_marked") || strstr(line, "/adapter/entry_c") ||
                strstr(line, "SUMMARY:")) {
                break;
            }
            report_lines++;
        }
        if (!is_decoration(line)) {
            fprintf(out, "%s  | %s\n", gap, line);
            gap = "";
        }
        at += at[length] ? length + 1 : length;
    }
}

static void print_replay(FILE *out, const kf_failure *failure, const char *path, double timeout) {
    const char *word = failure->plugin.build->word;
    fprintf(out, "Saved. Run it again with: %s fuzz ", kf_command_word());
    if (strchr(word, '/') || !kf_find_source(kf_impl_folder(), word)) {
        fprintf(out, strchr(word, ',') ? "%s " : "--only %s ", kf_word_to_paste(word));
    }
    if (timeout != 1) {
        fprintf(out, "--timeout %g ", timeout);
    }
    fprintf(out, "--replay %s\n\n", kf_word_to_paste(kf_short_path(path)));
}

void kf_report(const kf_failure *failure, const char *saved, const kf_judge_options *judge) {
    FILE *out = judge->out;
    kf_progress_clear();
    print_headline(out, failure);
    print_circumstances(out, failure);
    print_calls(out, &failure->script);
    if (failure->output) {
        print_output(out, failure->output);
    }
    fputc('\n', out);
    if (failure->recurs && !failure->only_optimised) {
        print_judges_view(out, failure, judge->timeout);
    }
    if (saved) {
        print_replay(out, failure, saved, judge->timeout);
    }
    kf_flush_all();
}
