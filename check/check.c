// The search. Most puzzles go to one shared process, which is fast and shows kept state. The rest
// are asked in isolation, because kept state can also make a wrong first call look right.
#include "checker.h"

#include "files.h"
#include "languages/languages.h"
#include "places.h"
#include "process/descendants.h"
#include "puzzles.h"

#include <math.h>
#include <stdlib.h>

// Time is shared out by size of lock, so that a few large puzzles cannot crowd out thousands of
// small ones. Faults in two-digit indexes first show at 11 or 12, the cheapest place to meet them.
static const struct {
    int low, high;
    double share;
} bands[] = {{3, 3, 2}, {4, 4, 3}, {5, 6, 2}, {7, 10, 2}, {11, 13, 4}, {14, 19, 2}, {20, 20, 2}};

enum { BANDS = KF_COUNT(bands), SHARED_PER_ISOLATED = 4, LARGEST_ASKED_TWICE = 8 };

static bool answers_as_it_reads(kf_server *command, const kf_puzzle *puzzle) {
    return kf_server_ask(command, puzzle, (kf_addresses){0}, 2).kind != KF_USED_TIME &&
           !kf_server_ask(command, puzzle, (kf_addresses){0}, 2).left_quietly;
}

// A command gets a process for each puzzle, unless it answers each line as it comes.
static void probe_command(kf_checker *checker, const kf_puzzle *puzzle) {
    kf_reply reply;
    kf_check_verdict verdict = kf_checker_ask(checker, KF_FRESH, puzzle, 0, &reply);
    if (verdict != KF_CHECK_PASS && !kf_is_quick(verdict)) {
        checker->result.first_found = *puzzle;
        kf_checker_conclude(checker, verdict, puzzle, &reply);
        return;
    }
    for (int i = 0; i < KF_ISOLATIONS; i++) {
        checker->servers[i][0].load_limit = 3 * reply.seconds;
    }
    if (kf_is_answer(reply.kind) && !answers_as_it_reads(checker->servers[KF_SHARED], puzzle)) {
        kf_note("the command does not answer line after line, so each puzzle gets a process. "
                "Loop, and flush each answer, to have more puzzles tried and kept state found.");
        checker->trusts_shared = false;
    }
}

static void try_named_cases(kf_checker *checker) {
    int count = 0;
    kf_puzzle *cases =
        kf_load_puzzles(kf_source_path("check/drivers/cases.jsonl").text, 100, &count);
    if (checker->solution->is_command) {
        probe_command(checker, &cases[0]);
    }
    for (int i = checker->options->suspect ? -1 : 0; i < count; i++) {
        const kf_puzzle *puzzle = i < 0 ? checker->options->suspect : &cases[i];
        bool twice = puzzle->lock.size <= LARGEST_ASKED_TWICE || i < 0;
        if (twice) {
            kf_triage(checker, KF_ISOLATED, puzzle);
        }
        if (checker->trusts_shared) {
            kf_triage(checker, KF_SHARED, puzzle);
        }
        if (!twice && !checker->trusts_shared) {
            kf_triage(checker, KF_ISOLATED, puzzle);
        }
    }
    free(cases);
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

static void try_generated(kf_checker *checker) {
    // Each band has a stream for each process, so timing decides how far a stream gets, and never
    // what is in it.
    kf_random seeds = {checker->options->seed};
    kf_random streams[BANDS][2];
    double spent[BANDS][2] = {0};
    for (int i = 0; i < 2 * BANDS; i++) {
        streams[i / 2][i % 2].state = kf_random_next(&seeds);
    }
    double seconds = checker->options->seconds;
    double start = kf_now();
    for (double now = start; !checker->over && now - start < seconds;) {
        // Larger locks join in one band at a time.
        int open = kf_min(BANDS, 1 + (int)((now - start) / fmin(0.1, seconds / 40)));
        // A size at which one call would outlast the search is left to the named cases.
        while (open > 1 && kf_checker_scaled(checker, KF_MAX_SIZE, bands[open - 1].high) >
                               start + seconds - now) {
            open--;
        }
        int band = 0;
        for (int i = 1; i < open; i++) {
            if ((spent[i][0] + spent[i][1]) / bands[i].share <
                (spent[band][0] + spent[band][1]) / bands[band].share) {
                band = i;
            }
        }
        bool alone = !checker->trusts_shared ||
                     spent[band][1] * (double)SHARED_PER_ISOLATED < spent[band][0];
        kf_random *random = &streams[band][alone];
        kf_puzzle puzzle =
            kf_random_puzzle(random, kf_between(random, bands[band].low, bands[band].high));
        if (checker->solution->language == &kf_c) {
            checker->addresses = random_addresses(random, &puzzle);
        }
        kf_progress((now - start) / seconds, "%s puzzles tried",
                    kf_commas(checker->result.tried).text);
        kf_triage(checker, alone ? KF_ISOLATED : KF_SHARED, &puzzle);
        spent[band][alone] += kf_now() - now;
        now = kf_now();
    }
}

kf_check_result kf_check_solution(const kf_solution *solution, const kf_check_options *options) {
    if (solution->error.text[0]) {
        return (kf_check_result){.verdict =
                                     kf_interrupted() ? KF_CHECK_INTERRUPTED : KF_CHECK_ERROR,
                                 .reply.message = solution->error};
    }
    kf_checker checker = {.options = options, .solution = solution, .trusts_shared = true};
    for (int i = 0; i < 2 * KF_ISOLATIONS; i++) {
        kf_isolation isolation = (kf_isolation)(i / 2);
        checker.servers[isolation][i % 2] = (kf_server){
            .solution = solution,
            .isolation = solution->is_command && isolation == KF_ISOLATED ? KF_FRESH : isolation,
            .load_limit = kf_longest_load(options),
            .optimised = i % 2};
    }
    try_named_cases(&checker);
    try_generated(&checker);
    if (!checker.over && checker.has_deferred) {
        kf_triage_deferred(&checker);
    }
    kf_checker_stop(&checker, KF_SHARED);
    kf_checker_stop(&checker, KF_ISOLATED);
    kf_kill_descendants();
    kf_progress_clear();
    kf_check_result *result = &checker.result;
    result->tried = result->verdict == KF_CHECK_ERROR ? 0 : result->tried;
    // A note says that this is the only thing amiss.
    result->no_hole &= result->verdict == KF_CHECK_PASS;
    result->keeps_state &= result->verdict == KF_CHECK_PASS;
    return *result;
}
