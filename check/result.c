#include "check/result.h"

#include "base/encoding.h"
#include "check/languages/scan.h"

#include <stdlib.h>
#include <string.h>

const char *kf_verdict_name(kf_check_verdict verdict) {
    static const char *const names[] = {[KF_CHECK_PASS] = "pass",
                                        [KF_CHECK_WRONG] = "wrong",
                                        [KF_CHECK_CRASH] = "crash",
                                        [KF_CHECK_TIMEOUT] = "timeout",
                                        [KF_CHECK_ERROR] = "error"};
    return names[verdict];
}

int kf_note_names(const kf_check_result *result, const char **names) {
    int count = 0;
    if (result->no_hole) {
        names[count++] = "no_hole";
    }
    if (result->keeps_state) {
        names[count++] = "keeps_state";
    }
    if (result->slow) {
        names[count++] = "slow";
    }
    return count;
}

char *kf_source_line(const kf_solution *solution, int line) {
    enum { LONGEST = 300 };
    const char *at = solution->source;
    for (int skipped = 1; skipped < line && *at; at++) {
        skipped += *at == '\n';
    }
    at += strspn(at, " \t");
    return g_strndup(at, MIN(strcspn(at, "\n"), LONGEST));
}

static void add_cell(GString *text, kf_location location) {
    if (location.cell) {
        g_string_append_printf(text, " (cell %d, line %d)", location.cell, location.line_in_cell);
    }
}

// The message with the user's file and its lines named in place of our copy's.
static GString *in_users_terms(const kf_solution *solution, const char *message) {
    GString *text = g_string_new(NULL);
    const char *copy = solution->language ? solution->language->copy : NULL;
    for (const char *at; copy && (at = strstr(message, copy));) {
        g_string_append_len(text, message, at - message);
        g_string_append(text, basename(solution->name));
        message = at + strlen(copy);
        if (message[0] == ':' && g_ascii_isdigit(message[1])) {
            char *rest = NULL;
            kf_location location = kf_locate(solution, (int)strtol(message + 1, &rest, 10));
            message = rest;
            if (location.line) {
                g_string_append_printf(text, ":%d", location.line);
            }
            add_cell(text, location);
        }
    }
    g_string_append(text, message);
    while (g_str_has_suffix(text->str, "\n")) {
        g_string_truncate(text, text->len - 1);
    }
    return text;
}

static bool has_spelled_bytes(const kf_solution *solution, const char *text) {
    return solution->is_legacy && kf_match_end("_x[89A-F][0-9A-F]", "", text);
}

// Ends the text with a line on how to mend the file, if it or `beside` shows bytes that were
// spelled out.
static char *finish(GString *text, const kf_solution *solution, const char *beside) {
    if (has_spelled_bytes(solution, text->str) || (beside && has_spelled_bytes(solution, beside))) {
        g_string_append_printf(text,
                               "%sThe file is not UTF-8, so its bytes are shown as in _xB0. %s",
                               text->len ? "\n" : "", kf_how_to_mend_cp949(solution->name));
    }
    return g_string_free_and_steal(text);
}

char *kf_reply_text(const kf_solution *solution, const kf_reply *reply) {
    if (reply->kind == KF_SAID_OTHER) {
        return g_strdup_printf("it returned %.200s, which is neither true nor false",
                               reply->message);
    }
    GString *text = in_users_terms(solution, reply->message ? reply->message : "");
    g_string_prepend(text, reply->while_loading ? "in its top-level code, " : "");
    int line = kf_line_named(solution, reply->message);
    g_autofree char *quoted = line > 0 ? kf_source_line(solution, line) : NULL;
    return finish(text, solution, quoted);
}

static void add_definitions(GString *remarks, const kf_solution *solution,
                            const kf_findings *found) {
    kf_location location = kf_locate(solution, found->checked_line);
    g_autofree char *times = g_strdup_printf("%d times", found->definitions);
    g_string_append_printf(remarks, "%s is defined %s; the one at line %d", found->entry,
                           found->definitions == 2 ? "twice" : times, location.line);
    add_cell(remarks, location);
    g_string_append(remarks, " was checked.\n");
}

char *kf_remarks(const kf_solution *solution, const kf_check_result *result) {
    g_autoptr(GString) remarks = g_string_new(result->greeting.remarks);
    if (solution->remark) {
        g_string_prepend(g_string_prepend(remarks, "\n"), solution->remark);
    }
    const kf_findings *found = &result->greeting.findings;
    if (found->definitions > 1) {
        add_definitions(remarks, solution, found);
    }
    if (found->example_globals && kf_is_fault(result->verdict)) {
        g_string_append_printf(remarks,
                               "It reads globals that are set by the file's own example, and not "
                               "by its arguments: %s.\n",
                               found->example_globals);
    }
    // The hottest lines of a slow one may be any of the source.
    return finish(in_users_terms(solution, remarks->str), solution,
                  result->slow ? solution->source : NULL);
}

int kf_slowest_size(const kf_check_result *result) {
    int slowest = 0;
    for (int size = KF_MIN_SIZE; size <= KF_MAX_SIZE; size++) {
        if (result->slowest[size] > result->slowest[slowest]) {
            slowest = size;
        }
    }
    return slowest;
}

int kf_check_status(int status, const kf_check_result *result, bool strict) {
    if (result->verdict == KF_CHECK_ERROR) {
        return KF_EXIT_UNABLE;
    }
    const char *notes[KF_MOST_NOTES];
    bool fails = kf_is_fault(result->verdict) || (strict && kf_note_names(result, notes) > 0);
    return kf_max(status, fails ? KF_EXIT_WRONG : KF_EXIT_OK);
}
