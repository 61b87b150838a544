// The stages of a check. Most puzzles go to one shared process, which is fast and shows kept state.
// The rest are asked in isolation, because kept state can also make a wrong first call look right.
#include "check/check.h"

#include "base/array.h"
#include "check/hints/hints.h"
#include "check/languages/runtime.h"
#include "check/process/descendants.h"
#include "check/puzzles.h"
#include "check/reduce.h"
#include "check/search.h"
#include "check/timing.h"
#include "check/triage.h"
#include "paste/puzzles.h"
#include "plugin/places.h"
#include "search/shrink.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_SMALL = 6, MOST_LISTED = 100 };

// The seconds kept back for shrinking and hints.
#define RESERVE 12.0

static bool answers_as_it_reads(kf_server *command, const kf_puzzle *puzzle) {
    return kf_server_ask(command, puzzle, (kf_grid_offsets){0}, 2).kind != KF_USED_TIME &&
           !kf_server_ask(command, puzzle, (kf_grid_offsets){0}, 2).left_quietly;
}

// A command does not say when it is ready, so its first call is timed to learn how long that takes.
// It gets a process for each puzzle, unless it answers each line as it comes.
static void probe_command(kf_checker *checker, const kf_puzzle *puzzle) {
    kf_reply reply;
    kf_check_verdict verdict = kf_checker_ask(checker, KF_FRESH, puzzle, 0.001, &reply);
    if (verdict == KF_CHECK_TIMEOUT) {
        kf_checker_end(checker, verdict, puzzle, &reply);
    }
    memset(checker->result->slowest, 0, sizeof checker->result->slowest);
    for (kf_isolation isolation = 0; isolation < KF_ISOLATIONS && !checker->over; isolation++) {
        checker->servers[isolation]->load_limit = 3 * reply.seconds;
    }
    if (kf_is_answer(reply.kind) && !answers_as_it_reads(checker->servers[KF_SHARED], puzzle)) {
        kf_note("the command does not answer line after line, so each puzzle gets a process. "
                "Loop, and flush each answer, to have more puzzles tried and kept state found.");
        checker->trusts_shared = false;
    }
}

// One for each line of cases.jsonl, in its order.
static const char *const case_names[] = {
    "the problem's example",
    "the hole is filled, but a neighbouring bump clashes",
    "no holes, and every corner of the key is a bump",
    "no holes, and the key has no bumps",
    "no holes, and only one corner of the key is no bump",
    "no holes, and the key has one bump",
    "only one corner of the key overlaps the lock",
    "only the mirror image fits",
    "an empty key fills nothing",
    "every cell is a hole",
    "the holes span more than the key",
    "a small key in the far corner of the largest lock",
    "a clash far from the only hole",
};

static void load_named_cases(kf_check_result *result) {
    const char *path = kf_source_path("check/drivers/cases.jsonl");
    g_autofree kf_puzzle *puzzles =
        kf_load_puzzles(path, KF_COUNT(case_names), &result->named_count);
    for (int i = 0; i < result->named_count; i++) {
        result->named[i] = (kf_named_case){
            .name = case_names[i], .call = {.puzzle = puzzles[i], .verdict = KF_CHECK_SKIPPED}};
    }
}

static void try_both_ways(kf_checker *checker, kf_puzzle puzzle, kf_counterexample *call) {
    double limit = kf_checker_limit(checker, &puzzle);
    if (kf_triage_counted(checker, KF_ISOLATED, &puzzle, limit, call) == KF_CHECK_PASS &&
        checker->trusts_shared) {
        kf_counterexample second;
        if (kf_is_fault(kf_triage(checker, KF_SHARED, &puzzle, limit, &second))) {
            *call = second;
        }
    }
}

// What a stage may spend, and still leave time for the search and for explaining a failure.
static double spare_time(const kf_checker *checker) {
    double left = kf_time_left(checker);
    double at_least = fmin(2, left / 4);
    return fmax(at_least, left - checker->options->seconds - RESERVE);
}

static void try_named_cases(kf_checker *checker, bool small) {
    for (int i = 0; i < checker->result->named_count; i++) {
        kf_counterexample *call = &checker->result->named[i].call;
        kf_puzzle puzzle = call->puzzle;
        if ((puzzle.lock.size <= LARGEST_SMALL) != small) {
            continue;
        }
        double limit = fmin(kf_longest_call(checker->options), spare_time(checker));
        double estimate = kf_pace_estimate(&checker->pace, &puzzle);
        if (small && estimate < 0.3) {
            try_both_ways(checker, puzzle, call);
        } else if (estimate < limit) {
            kf_triage_counted(checker, small ? KF_ISOLATED : KF_SHARED, &puzzle,
                              kf_checker_limit(checker, &puzzle), call);
        }
    }
}

// A slow solution meets few large puzzles in the search, so it gets some that were chosen to catch
// the most faults in the least time. They are in that order.
static void try_large_puzzles(kf_checker *checker) {
    int count = 0;
    g_autofree kf_puzzle *puzzles =
        kf_load_puzzles(kf_source_path("check/drivers/large.jsonl"), MOST_LISTED, &count);
    double start = kf_checker_now(checker);
    double allowed = fmin(fmax(0.1, 2 * checker->options->seconds), spare_time(checker));
    for (int i = 0; i < count && !checker->over; i++) {
        const kf_puzzle *puzzle = &puzzles[i];
        double budget = kf_fails_with_holes(checker) ? fmin(allowed, 1) : allowed;
        double left = start + budget - kf_checker_now(checker);
        if (kf_pace_estimate(&checker->pace, puzzle) >=
            fmin(left, kf_longest_call(checker->options))) {
            continue;
        }
        // A call is cut off with the stage only if its pace explains that, lest it pass for a hang.
        double limit = kf_checker_limit(checker, puzzle);
        if (left < 2 * kf_pace_expected(&checker->pace, puzzle->lock.size)) {
            limit = fmin(limit, left);
        }
        kf_counterexample call;
        kf_progress((kf_checker_now(checker) - start) / allowed, "trying large puzzles");
        kf_triage_counted(checker, KF_SHARED, puzzle, limit, &call);
    }
}

// A crash or a hang on a lock with no holes is nothing new, if the same happens on other locks.
static bool is_repeat(const kf_checker *checker, const kf_fault *fault) {
    if (fault->symptom.has_holes || kf_is_answer(fault->symptom.reply)) {
        return false;
    }
    kf_symptom with_holes = fault->symptom;
    with_holes.has_holes = true;
    for (int i = 0; i < checker->fault_count; i++) {
        if (kf_same_symptom(checker->faults[i].symptom, with_holes)) {
            return true;
        }
    }
    return false;
}

// Shrinking one fault may bring others to light.
static void shrink_faults(kf_checker *checker) {
    for (int i = 0; i < checker->fault_count; i++) {
        if (!checker->faults[i].shrunk && !is_repeat(checker, &checker->faults[i])) {
            kf_reduce_fault(checker, &checker->faults[i], NULL);
        }
    }
}

static int by_importance(const void *first, const void *second) {
    const kf_fault *a = first;
    const kf_fault *b = second;
    if (a->symptom.has_holes != b->symptom.has_holes) {
        return a->symptom.has_holes ? -1 : 1;
    }
    return kf_puzzle_weight(&a->example.puzzle) - kf_puzzle_weight(&b->example.puzzle);
}

// The judge tests the lock with no holes, so a failure there always gets a place.
static void choose_failures(kf_checker *checker) {
    kf_check_result *result = checker->result;
    qsort(checker->faults, (size_t)checker->fault_count, sizeof *checker->faults, by_importance);
    for (int i = 0; i < checker->fault_count; i++) {
        const kf_fault *fault = &checker->faults[i];
        if (is_repeat(checker, fault)) {
            continue;
        }
        if (!fault->symptom.has_holes && result->failure_count == KF_MOST_DRAWN) {
            result->failure_count--;
        }
        if (result->failure_count < KF_MOST_DRAWN) {
            result->failures[result->failure_count++] = fault->example;
        }
        if (!fault->symptom.has_holes) {
            result->hints[result->hint_count++] = (kf_hint){
                .name = "no_holes",
                .text = "it fails on a lock with no holes, where the answer is always true"};
            break;
        }
    }
    result->verdict = result->failure_count ? result->failures[0].verdict : KF_CHECK_PASS;
}

// Such a solution is right or wrong only as a whole program.
static void refuse_if_it_needs_input(kf_checker *checker) {
    const char *names = checker->result->greeting.findings.input_globals;
    if (names && kf_fails_with_holes(checker)) {
        kf_reply reply = {
            .message = kf_keep_message(
                checker->solution,
                "it depends on standard input: its function uses %.200s, which the file reads from "
                "there.\n"
                "The judge passes only key and lock, so take the sizes from their lengths.",
                names)};
        kf_checker_end(checker, KF_CHECK_ERROR, NULL, &reply);
    }
}

static void run_stages(kf_checker *checker, const kf_puzzle *suspect) {
    load_named_cases(checker->result);
    if (checker->solution->is_command) {
        probe_command(checker, &checker->result->named[0].call.puzzle);
    }
    if (suspect) {
        kf_counterexample call;
        try_both_ways(checker, *suspect, &call);
    }
    kf_time_sizes(checker, KF_MIN_SIZE, LARGEST_SMALL);
    try_named_cases(checker, true);
    refuse_if_it_needs_input(checker);
    // Most faults show on small locks, and must be found before a large one can use up the time.
    g_autofree kf_search *search = kf_search_new(checker->options->seed);
    double seconds = checker->options->seconds;
    double first_seconds = fmin(seconds / 4, 2);
    kf_search_for(checker, search, LARGEST_SMALL, first_seconds);
    kf_time_sizes(checker, LARGEST_SMALL + 1, KF_MAX_SIZE);
    try_large_puzzles(checker);
    try_named_cases(checker, false);
    kf_search_for(checker, search, KF_MAX_SIZE, seconds - first_seconds);
    shrink_faults(checker);
    // One that works on its own example, whatever it is given, can look like any slip.
    bool reads_example = checker->result->greeting.findings.example_globals;
    if (kf_fails_with_holes(checker) && !checker->over && !reads_example) {
        kf_find_hints(checker);
        shrink_faults(checker);
    }
    if (!checker->over) {
        choose_failures(checker);
    }
    if (checker->result->verdict == KF_CHECK_PASS) {
        kf_judge_speed(checker);
    }
}

static kf_check_result *check_once(const kf_solution *solution, const kf_check_options *options,
                                   const kf_puzzle *suspect) {
    g_autofree kf_checker *checker = kf_checker_open(solution, options);
    kf_check_result *result = checker->result;
    if (solution->error) {
        result->verdict = KF_CHECK_ERROR;
        result->error = solution->error;
    } else {
        run_stages(checker, suspect);
    }
    for (kf_isolation isolation = 0; isolation < KF_ISOLATIONS; isolation++) {
        kf_checker_stop(checker, isolation);
    }
    kf_kill_descendants();
    kf_progress_clear();
    if (result->verdict == KF_CHECK_ERROR) {
        result->tried = 0;
    }
    if (checker->over) {
        result->named_count = 0;
    }
    // A note says that this is the only thing amiss.
    if (result->verdict != KF_CHECK_PASS) {
        result->no_hole = result->keeps_state = result->slow = false;
    }
    return result;
}

// If the runtime's age may be to blame, the verdict becomes an error that says so.
static bool blame_old_runtime(const kf_solution *solution, kf_check_result *result) {
    if (result->verdict == KF_CHECK_PASS || kf_interrupted()) {
        return false;
    }
    const char *version = result->greeting.runtime;
    const char *errors[KF_MOST_DRAWN + 2] = {result->error ? result->error : ""};
    int count = 1;
    for (int i = 0; i < result->failure_count; i++) {
        errors[count++] = result->failures[i].reply.message;
    }
    errors[count++] = result->greeting.skipped;
    for (int i = 0; i < count; i++) {
        if (errors[i] && kf_runtime_is_too_old(solution, version, errors[i])) {
            const char *error = kf_keep_message(
                solution, "%.3000s%s%s may be too old for this code, so try a newer one.",
                errors[i], *errors[i] ? "\n" : "", version);
            *result = (kf_check_result){
                .verdict = KF_CHECK_ERROR, .greeting = result->greeting, .error = error};
            return true;
        }
    }
    return false;
}

kf_check_result *kf_check_solution(kf_solution *solution, const kf_check_options *options,
                                   const kf_puzzle *suspect) {
    kf_check_result *result = check_once(solution, options, suspect);
    while (blame_old_runtime(solution, result) && kf_renew_runtime(solution)) {
        g_free(result);
        result = check_once(solution, options, suspect);
    }
    if (kf_interrupted()) {
        result->verdict = KF_CHECK_INTERRUPTED;
    }
    return result;
}
