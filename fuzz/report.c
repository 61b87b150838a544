#include "finding.h"

#include "draw.h"
#include "files.h"
#include "places.h"
#include "puzzles.h"
#include "reference.h"
#include "write.h"

#include <string.h>

enum { MOST_CALLS_DRAWN = 3, MOST_OWN_LINES = 10, MOST_REPORT_LINES = 12 };

const char *kf_verdict(const kf_finding *finding) {
    switch (finding->symptom.kind) {
    case KF_SAYS_TRUE:
    case KF_SAYS_FALSE:
        return finding->count > 1 ? "WRONG after earlier calls" : "WRONG";
    case KF_WRITES:
        return "WRITES to its input";
    case KF_READS_OUTSIDE:
        return "READS outside its grids";
    case KF_HANGS:
        return "HANGS";
    default:
        return "CRASHES";
    }
}

static void print_symptom(FILE *out, const kf_finding *finding, double timeout) {
    const char *detail = finding->symptom.detail;
    fprintf(out, "%s ", finding->build->label);
    switch (finding->symptom.kind) {
    case KF_SAYS_TRUE:
        fprintf(out, "says true; the rule says false.");
        break;
    case KF_SAYS_FALSE:
        fprintf(out, "says false; the rule says true.");
        break;
    case KF_WRITES:
        fprintf(out, "writes to the %s, which it may only read.", detail);
        break;
    case KF_READS_OUTSIDE:
        fprintf(out, "reads or writes outside the %s's grid.", detail);
        break;
    case KF_HANGS:
        fprintf(out, "hangs: no answer after %g s (--timeout).", timeout);
        break;
    case KF_BREAKS_LAW:
        fprintf(out, "%s.", detail);
        break;
    default:
        fprintf(out, "crashes: %s.", detail);
    }
}

static void print_headline(FILE *out, const kf_finding *finding, double timeout) {
    const kf_puzzle *last = &finding->calls[finding->count - 1];
    bool colour = kf_wants_colour(out);
    fputs(colour ? "\033[1;31m" : "", out);
    print_symptom(out, finding, timeout);
    fputs(colour ? "\033[0m" : "", out);
    if (finding->first_lock_size > last->lock.size || finding->first_key_size > last->key.size) {
        fprintf(out, "   Shrunk from %d×%d to %d×%d.", finding->first_key_size,
                finding->first_lock_size, last->key.size, last->lock.size);
    }
    fputc('\n', out);
    if (finding->count > 1) {
        fprintf(out,
                "It keeps state: the last puzzle is right on its own, and fails after %s earlier "
                "call%s in the same process.\n",
                kf_commas((uint64_t)finding->count - 1).text, finding->count > 2 ? "s" : "");
    }
    if (finding->optimised && finding->count == 1 && finding->recurs) {
        fputs("Only its optimised build fails, which points to undefined behaviour.\n", out);
    }
    if (finding->stopped_early) {
        fprintf(out, "Shrinking stopped early (%s), so a smaller puzzle may fail too.\n",
                kf_interrupted() ? "interrupted" : "its time limit, --shrink-seconds");
    }
    if (!finding->recurs && !kf_interrupted()) {
        fputs(
            "It did not happen again in a fresh process, so a replay may pass. Look for state kept "
            "between\ncalls, memory read before it is written, and use of addresses, the clock or "
            "chance.\n",
            out);
    }
}

static const char *line_start(const char *text, const char *at) {
    while (at > text && at[-1] != '\n') {
        at--;
    }
    return at;
}

// The end of what the implementation printed, then a sanitizer's report down to our own frames.
static void print_output(FILE *out, const char *text) {
    const char *report = strstr(text, ": runtime error: ");
    report = report ? report : strstr(text, "==ERROR: ");
    report = report ? line_start(text, report) : text + strlen(text);
    const char *at = report;
    for (int lines = 0; lines < MOST_OWN_LINES && at > text; lines++) {
        at = line_start(text, at - 1);
    }
    for (int printed = 0, of_report = 0; *at && of_report < MOST_REPORT_LINES;) {
        kf_text line = kf_format("%.*s", kf_min((int)strcspn(at, "\n"), 300), at);
        of_report += at >= report;
        if (at >= report && (strstr(line.text, "kf_examine") || strstr(line.text, "SUMMARY:"))) {
            break;
        }
        if (line.text[strspn(line.text, "=")] &&
            strcmp(line.text, "AddressSanitizer:DEADLYSIGNAL") != 0) {
            fprintf(out, "%s  | %s\n", printed++ ? "" : "\n", line.text);
        }
        at += strcspn(at, "\n");
        at += *at == '\n';
    }
}

void kf_report(FILE *out, const kf_finding *finding, double timeout) {
    kf_progress_clear();
    print_headline(out, finding, timeout);
    for (int i = kf_max(0, finding->count - MOST_CALLS_DRAWN); i < finding->count; i++) {
        if (finding->count > 1) {
            fprintf(out, "\nCall %s%s:\n", kf_commas((uint64_t)i + 1).text,
                    i == finding->count - 1 ? ", which fails" : "");
        }
        fputc('\n', out);
        kf_draw(out, &finding->calls[i], kf_wants_colour(out));
        fputc('\n', out);
        kf_write_literals(out, &finding->calls[i], "[]");
    }
    if (finding->output) {
        print_output(out, finding->output);
    }
    kf_text path = kf_save_puzzles(kf_save_path(KF_FAILURES_FOLDER).text, finding->build->name,
                                   finding->calls, finding->count, kf_reference);
    fprintf(out, "\nSaved. Run it again with: %s fuzz ", kf_command_word());
    kf_text in_folder = kf_format("%s/%s.c", kf_impl_folder().text, finding->build->label);
    if (!finding->build->shipped || !kf_exists(in_folder.text)) {
        fprintf(out, "--only %s ", kf_shell_word(kf_impl_word(finding->build).text).text);
    }
    fprintf(out, "--replay %s\n\n", kf_shell_word(kf_short_path(path.text).text).text);
    fflush(out);
}
