// What a check found, and the words for it that the text and the JSON share.
#ifndef KF_CHECK_RESULT_H
#define KF_CHECK_RESULT_H

#include "check/process/server.h"

typedef enum {
    KF_CHECK_PASS,
    KF_CHECK_WRONG,
    KF_CHECK_CRASH,
    KF_CHECK_TIMEOUT,
    KF_CHECK_ERROR,
    KF_CHECK_INTERRUPTED,
    KF_CHECK_SKIPPED, // of one call only: there was no time for it, and that is no fault
} kf_check_verdict;

static inline bool kf_is_fault(kf_check_verdict verdict) {
    return verdict == KF_CHECK_WRONG || verdict == KF_CHECK_CRASH || verdict == KF_CHECK_TIMEOUT;
}

typedef struct {
    kf_puzzle puzzle;
    kf_grid_offsets offsets; // all zero unless the failure depends on them
    kf_check_verdict verdict;
    kf_reply reply;
    int first_key_size, first_lock_size; // before shrinking
    bool confirmed;                      // a fresh process failed too
    bool fully_shrunk;
} kf_counterexample;

typedef struct {
    const char *name;
    kf_counterexample call; // its verdict may also be a pass, or that it was skipped
} kf_named_case;

typedef struct {
    const char *name; // for programs
    const char *text; // for people
} kf_hint;

enum { KF_MOST_DRAWN = 3, KF_MOST_NAMED = 16, KF_MOST_HINTS = 12 };

typedef struct {
    kf_check_verdict verdict;
    uint64_t tried;
    kf_greeting greeting;
    const char *error; // why the verdict is KF_CHECK_ERROR; else NULL

    bool no_hole, keeps_state, slow; // the notes of a pass

    double slowest[KF_MAX_SIZE + 1]; // seconds, by the lock's size; 0 if none was tried
    bool cut_off[KF_MAX_SIZE + 1];   // that call gave no answer in its time
    int largest_answered;
    double expected_at_largest; // seconds
    const char *hottest;        // of a slow one, a row of "LINE PERCENT" for each; may be NULL

    // Each has its own symptom. The first is the smallest on a lock with holes, if there is one.
    kf_counterexample failures[KF_MOST_DRAWN];
    int failure_count;
    kf_named_case named[KF_MOST_NAMED];
    int named_count;
    kf_hint hints[KF_MOST_HINTS];
    int hint_count;
} kf_check_result;

const char *kf_verdict_name(kf_check_verdict verdict);

// Fills `names` with those of the result's notes, and returns how many there are.
enum { KF_MOST_NOTES = 3 };
int kf_note_names(const kf_check_result *result, const char **names);

// A line of the solution's copy, without its indent. These three texts are to be freed.
char *kf_source_line(const kf_solution *solution, int line);

// Both name the user's own file and lines, and may be empty.
char *kf_reply_text(const kf_solution *solution, const kf_reply *reply);
char *kf_remarks(const kf_solution *solution, const kf_check_result *result);

// The size of lock on which the slowest call was made; 0 if there was no call.
int kf_slowest_size(const kf_check_result *result);

// The exit status of a command whose status so far is `status`.
int kf_check_status(int status, const kf_check_result *result, bool strict);

#endif
