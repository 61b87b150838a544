// The stages of a check. Most puzzles go to one shared process, which is fast and shows kept state.
// The rest are asked in isolation, because kept state can also make a wrong first call look right.
#include "checker.h"

#include "files.h"
#include "json.h"
#include "languages/languages.h"
#include "places.h"
#include "process/descendants.h"
#include "puzzles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Time is shared out by size of lock, so that a few large puzzles cannot crowd out thousands of
// small ones. Faults in two-digit indexes first show at 11 or 12, the cheapest place to meet them.
static const struct {
    int low, high;
    double share;
} bands[] = {{3, 3, 2}, {4, 4, 3}, {5, 6, 2}, {7, 10, 2}, {11, 13, 4}, {14, 19, 2}, {20, 20, 2}};

enum { BANDS = KF_COUNT(bands), SHARED_PER_ISOLATED = 4, LARGEST_SMALL = 6, MOST_LISTED = 100 };

// The seconds kept back for shrinking and hints.
#define RESERVE 12.0

static bool answers_as_it_reads(kf_server *command, const kf_puzzle *puzzle) {
    return kf_server_ask(command, puzzle, (kf_addresses){0}, 2).kind != KF_USED_TIME &&
           !kf_server_ask(command, puzzle, (kf_addresses){0}, 2).left_quietly;
}

// A command gets a process for each puzzle, unless it answers each line as it comes.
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

static void load_named_cases(kf_check_result *result) {
    kf_text path = kf_source_path("harness/solutions/drivers/cases.jsonl");
    kf_puzzle *puzzles = kf_load_puzzles(path.text, KF_MOST_NAMED, &result->named_count);
    char *text = kf_read_file(path.text, NULL);
    const char *rest = text ? text : "";
    for (int i = 0; i < result->named_count; i++) {
        json_error_t place;
        json_t *object = json_loads(rest, JSON_DISABLE_EOF_CHECK, &place);
        kf_named_case *named = &result->named[i];
        snprintf(named->name, sizeof named->name, "%s", kf_string_at(object, "name"));
        named->call = (kf_counterexample){.puzzle = puzzles[i], .verdict = KF_CHECK_SKIPPED};
        rest += object ? place.position : 0;
        json_decref(object);
    }
    free(text);
    free(puzzles);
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
    return fmax(kf_time_left(checker) - checker->options->seconds - RESERVE,
                fmin(2, kf_time_left(checker) / 4));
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
    kf_puzzle *puzzles = kf_load_puzzles(
        kf_source_path("harness/solutions/drivers/large.jsonl").text, MOST_LISTED, &count);
    double start = kf_now();
    double allowed = fmin(fmax(0.1, 2 * checker->options->seconds), spare_time(checker));
    for (int i = 0; i < count && !checker->over; i++) {
        double left =
            start + (kf_fails_with_holes(checker) ? fmin(allowed, 1) : allowed) - kf_now();
        double limit = kf_checker_limit(checker, &puzzles[i]);
        if (left > 0 && kf_pace_estimate(&checker->pace, &puzzles[i]) <
                            fmin(left, kf_longest_call(checker->options))) {
            kf_counterexample call;
            kf_progress((kf_now() - start) / allowed, "trying large puzzles");
            // A limit that its pace can explain is never taken for a hang.
            double explained = 2 * kf_pace_expected(&checker->pace, puzzles[i].lock.size);
            kf_triage_counted(checker, KF_SHARED, &puzzles[i],
                              left < explained ? fmin(left, limit) : limit, &call);
        }
    }
    free(puzzles);
}

// A C solution gets its grids at every address that their type allows, and sometimes one as both.
static kf_addresses random_addresses(kf_random *random, kf_puzzle *puzzle) {
    enum { STEP = _Alignof(kf_grid) };
    kf_addresses addresses = {.key_offset = STEP * kf_below(random, 64 / STEP)};
    addresses.lock_offset = STEP * kf_below(random, 64 / STEP);
    addresses.one_grid = kf_percent(random, 3);
    puzzle->key = addresses.one_grid ? puzzle->lock : puzzle->key;
    return addresses;
}

// Each band has a stream for each process, so timing decides how far a stream gets, and never what
// is in it. The second of each pair is for isolated calls.
typedef struct {
    kf_random streams[BANDS][2];
    double spent[BANDS][2], total;
} search;

static search search_from(uint64_t seed) {
    search s = {0};
    kf_random seeds = {seed};
    for (int i = 0; i < 2 * BANDS; i++) {
        s.streams[i / 2][i % 2].state = kf_random_next(&seeds);
    }
    return s;
}

// Of those up to that size at which a call would not outlast the search.
static int most_neglected_band(const kf_checker *checker, const search *s, int largest,
                               double seconds_left) {
    int band = 0;
    for (int i = 1; i < BANDS && bands[i].high <= largest &&
                    kf_pace_expected(&checker->pace, bands[i].high) <= seconds_left;
         i++) {
        if ((s->spent[i][0] + s->spent[i][1]) / bands[i].share <
            (s->spent[band][0] + s->spent[band][1]) / bands[band].share) {
            band = i;
        }
    }
    return band;
}

static void try_one_generated(kf_checker *checker, search *s, int band) {
    double start = kf_now();
    bool alone = !checker->trusts_shared ||
                 s->spent[band][1] * (double)SHARED_PER_ISOLATED < s->spent[band][0];
    kf_random *random = &s->streams[band][alone];
    kf_puzzle puzzle =
        kf_random_puzzle(random, kf_between(random, bands[band].low, bands[band].high));
    if (checker->solution->language == &kf_c) {
        checker->addresses = random_addresses(random, &puzzle);
    }
    kf_counterexample call;
    kf_triage_counted(checker, alone ? KF_ISOLATED : KF_SHARED, &puzzle,
                      kf_checker_limit(checker, &puzzle), &call);
    checker->addresses = (kf_addresses){0};
    s->spent[band][alone] += kf_now() - start;
    s->total += kf_now() - start;
}

// Once it has failed, the search goes on only a little, for faults of other kinds.
static void try_generated(kf_checker *checker, search *s, int largest, double seconds) {
    enum { PUZZLES_AFTER_FAILING = 1000 };
    double end = kf_now() + fmin(seconds, kf_time_left(checker));
    for (int after_failing = 0;
         kf_now() < end && !checker->over && after_failing < PUZZLES_AFTER_FAILING;) {
        if (kf_fails_with_holes(checker) && after_failing++ == 0) {
            end = fmin(end, kf_now() + 0.5);
        }
        kf_progress(s->total / checker->options->seconds, "%s puzzles tried",
                    kf_commas(checker->result->tried).text);
        try_one_generated(checker, s, most_neglected_band(checker, s, largest, end - kf_now()));
    }
}

// A crash or a hang on a lock with no holes is nothing new, if the same happens on other locks.
static bool is_repeat(const kf_checker *checker, const kf_fault *fault) {
    kf_failure_kind with_holes = fault->kind;
    with_holes.has_holes = true;
    bool repeats = false;
    for (int i = 0; i < checker->fault_count; i++) {
        repeats |= kf_same_kind(checker->faults[i].kind, with_holes);
    }
    return repeats && !fault->kind.has_holes && !kf_is_answer(fault->kind.reply);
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
    if (a->kind.has_holes != b->kind.has_holes) {
        return a->kind.has_holes ? -1 : 1;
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
        result->failure_count =
            kf_min(result->failure_count, KF_MOST_DRAWN - !fault->kind.has_holes);
        if (result->failure_count < KF_MOST_DRAWN) {
            result->failures[result->failure_count++] = fault->example;
        }
        if (!fault->kind.has_holes) {
            result->hints[result->hint_count++] = (kf_hint){
                "no_holes", "it fails on a lock with no holes, where the answer is always true"};
            break;
        }
    }
    result->verdict = result->failure_count ? result->failures[0].verdict : KF_CHECK_PASS;
}

// Such a solution is right or wrong only as a whole program.
static void refuse_if_it_needs_input(kf_checker *checker) {
    const char *names = checker->solution->input_globals.text;
    names = *names ? names : checker->result->greeting.input_globals;
    if (*names && kf_fails_with_holes(checker)) {
        kf_reply reply = {
            .message = kf_format(
                "it depends on standard input: its function uses %.200s, which the file reads from "
                "there.\n"
                "The judge passes only key and lock, so take the sizes from their lengths.",
                names)};
        kf_checker_end(checker, KF_CHECK_ERROR, NULL, &reply);
    }
}

static void run_stages(kf_checker *checker) {
    load_named_cases(checker->result);
    if (checker->solution->is_command) {
        probe_command(checker, &checker->result->named[0].call.puzzle);
    }
    if (checker->options->suspect) {
        kf_counterexample call;
        try_both_ways(checker, *checker->options->suspect, &call);
    }
    kf_time_sizes(checker, KF_MIN_SIZE, LARGEST_SMALL);
    try_named_cases(checker, true);
    refuse_if_it_needs_input(checker);
    // Most faults show on small locks, and must be found before a large one can use up the time.
    search s = search_from(checker->options->seed);
    double seconds = checker->options->seconds;
    double first_seconds = fmin(seconds / 4, 2);
    try_generated(checker, &s, LARGEST_SMALL, first_seconds);
    kf_time_sizes(checker, LARGEST_SMALL + 1, KF_MAX_SIZE);
    try_large_puzzles(checker);
    try_named_cases(checker, false);
    try_generated(checker, &s, KF_MAX_SIZE, seconds - first_seconds);
    shrink_faults(checker);
    if (kf_fails_with_holes(checker) && !checker->over) {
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

kf_check_result *kf_check_solution(const kf_solution *solution, const kf_check_options *options) {
    kf_checker *checker = kf_checker_open(solution, options);
    kf_check_result *result = checker->result;
    if (solution->error.text[0]) {
        result->verdict = KF_CHECK_ERROR;
        result->error = solution->error;
    } else {
        run_stages(checker);
    }
    for (kf_isolation isolation = 0; isolation < KF_ISOLATIONS; isolation++) {
        kf_checker_stop(checker, isolation);
    }
    kf_kill_descendants();
    kf_progress_clear();
    result->verdict = kf_interrupted() ? KF_CHECK_INTERRUPTED : result->verdict;
    result->tried = result->verdict == KF_CHECK_ERROR ? 0 : result->tried;
    result->named_count = checker->over ? 0 : result->named_count;
    // A note says that this is the only thing amiss.
    result->no_hole &= result->verdict == KF_CHECK_PASS;
    result->keeps_state &= result->verdict == KF_CHECK_PASS;
    result->slow &= result->verdict == KF_CHECK_PASS;
    free(checker);
    return result;
}
