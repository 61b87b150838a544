#include "check/result.h"

#include "check/process/crash_text.h"
#include "check/sources/legacy.h"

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

kf_text kf_reply_text(const kf_solution *solution, const kf_reply *reply) {
    if (reply->kind == KF_SAID_OTHER) {
        return kf_format("it returned %.200s, which is neither true nor false",
                         reply->message.text);
    }
    kf_text message = {0};
    kf_append(&message, "%s%s", reply->while_loading ? "in its top-level code, " : "",
              kf_in_users_terms(solution, reply->message.text).text);
    int line = kf_line_named(solution, reply->message.text);
    kf_text shown = line > 0 ? kf_source_line(solution, line) : (kf_text){0};
    kf_append(&shown, "%s", message.text);
    kf_explain_spelled_bytes(&message, solution, shown.text);
    return message;
}

static void add_definitions(kf_text *remarks, const kf_solution *solution,
                            const kf_findings *found) {
    kf_origin origin = kf_origin_of(solution, found->checked_line);
    kf_text times =
        found->definitions == 2 ? kf_format("twice") : kf_format("%d times", found->definitions);
    kf_text cell = origin.cell ? kf_format(" (cell %d, line %d)", origin.cell, origin.line_in_cell)
                               : (kf_text){0};
    kf_append(remarks, "%s is defined %s; the one at line %d%s was checked.\n", found->entry,
              times.text, origin.line, cell.text);
}

kf_text kf_remarks(const kf_solution *solution, const kf_check_result *result) {
    kf_text remarks = {0};
    if (solution->remark.text[0]) {
        kf_append(&remarks, "%s\n", solution->remark.text);
    }
    kf_append(&remarks, "%s", result->greeting.remarks.text);
    const kf_findings *found = &result->greeting.findings;
    if (found->definitions > 1) {
        add_definitions(&remarks, solution, found);
    }
    if (found->example_globals[0] && kf_is_fault(result->verdict)) {
        kf_append(&remarks,
                  "It reads globals that are set by the file's own example, and not by its "
                  "arguments: %s.\n",
                  found->example_globals);
    }
    remarks = kf_in_users_terms(solution, remarks.text);
    kf_explain_spelled_bytes(&remarks, solution, result->slow ? solution->source : remarks.text);
    return remarks;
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
