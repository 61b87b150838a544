// The limits that a build must keep, and the one type for a failure, from the moment that it is
// seen to its drawing.
#ifndef KF_FAILURE_H
#define KF_FAILURE_H

#include "plugin/build.h"
#include "runner/worker/script.h"

enum { KF_MEMORY_LIMIT_MB = 2048, KF_GROWTH_TO_SUSPECT_MB = 128 };

// Sanitizers swell all three. So where the timed flavour keeps within a limit, the sanitised one
// gets this many times as much.
enum { KF_ROOM_IN_TIME = 10, KF_ROOM_IN_MEMORY = 2, KF_ROOM_IN_STACK = 64 };

// For the program that this process becomes next. Returns the bytes that it adds, if the stack has
// a limit.
size_t kf_make_room_in_stack(void);

// How long a first call may take to build its tables: 10 s, or $KEYFIT_SETUP_SECONDS.
double kf_setup_seconds(void);

typedef enum {
    KF_NO_FAILURE,
    KF_SAYS_TRUE,
    KF_SAYS_FALSE,
    KF_WRITES,
    KF_READS_OUTSIDE,
    KF_BREAKS_CONVENTION,
    KF_CRASHES,
    KF_OVERFLOWS, // the stack
    KF_LEAKS,
    KF_HOARDS, // passes the memory limit
    KF_GROWS,  // is on course to: only a suspicion, until it is confirmed as KF_HOARDS
    KF_HANGS,
    KF_BREAKS_LAW, // of the reference
} kf_failure_kind;

typedef struct {
    // Set where it is seen, in a worker. Two failures are alike when both of these are equal.
    kf_failure_kind kind;
    char detail[120];

    kf_plugin plugin;
    kf_script script; // the last call fails

    // Set as it is confirmed and reduced.
    bool only_optimised; // its sanitised flavour passes
    int first_key_size, first_lock_size;
    bool recurs;        // in a fresh process
    bool stopped_early; // shrinking ran out of time, or was interrupted
    char *output;       // what it printed on the final run
} kf_failure;

static inline bool kf_is_wrong_answer(kf_failure_kind kind) {
    return kind == KF_SAYS_TRUE || kind == KF_SAYS_FALSE;
}

// What the build does: "says true; the rule says false".
typedef struct {
    char text[256];
} kf_description;
kf_description kf_describe(const kf_failure *failure, double timeout);

void kf_failure_free(kf_failure *failure);

// How a command judges builds.
enum { KF_SHRINK_SECONDS = 10 };
typedef struct {
    double timeout;        // for one call
    double shrink_seconds; // for one failure
    FILE *out;             // for reports
} kf_judge_options;

static inline bool kf_is_slow_to_set_up(const kf_build *build, const kf_judge_options *judge) {
    return build->setup_seconds > judge->timeout;
}

#endif
