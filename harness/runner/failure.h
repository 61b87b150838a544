// The one type for a failure, from the moment that it is seen to its drawing.
#ifndef KF_FAILURE_H
#define KF_FAILURE_H

#include "plugin/build.h"
#include "runner/script.h"

#include <stdlib.h>

typedef enum {
    KF_NO_FAILURE,
    KF_SAYS_TRUE,
    KF_SAYS_FALSE,
    KF_WRITES,
    KF_READS_OUTSIDE,
    KF_BREAKS_CONVENTION,
    KF_CRASHES,
    KF_LEAKS,
    KF_HOARDS, // passes the memory limit
    KF_GROWS,  // is on course to: only a suspicion, until it is confirmed as KF_HOARDS
    KF_HANGS,
    KF_BREAKS_LAW, // of the reference
} kf_failure_kind;

enum { KF_MEMORY_LIMIT_MB = 2048, KF_GROWTH_TO_SUSPECT_MB = 128 };

// One loadable form of a build.
typedef struct {
    kf_build *build;
    kf_flavour flavour;
    int layout;
} kf_plugin;

typedef struct {
    // Set where it is seen, in a worker. Two failures are alike when both of these are equal.
    kf_failure_kind kind;
    char detail[120];

    kf_plugin plugin;
    bool under_sanitizers; // in a process that has their run-time, whatever the flavour
    kf_script script;      // the last call fails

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

static inline void kf_failure_free(kf_failure *failure) {
    free(failure->script.calls);
    free(failure->output);
    failure->script = (kf_script){0};
    failure->output = NULL;
}

// How a command judges builds.
enum { KF_SHRINK_SECONDS = 10 };
typedef struct {
    double timeout;        // for one call
    double shrink_seconds; // for one failure
    FILE *out;             // for reports
} kf_judge;

static inline bool kf_is_slow_to_set_up(const kf_build *build, const kf_judge *judge) {
    return build->setup_seconds > judge->timeout;
}

#endif
