// The search. Most puzzles go to one shared process, which is fast and shows kept state. The rest
// are asked in isolation, because kept state can also make a wrong first call look right.
#include "exam.h"

#include "files.h"
#include "offspring.h"
#include "places.h"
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
    return kf_server_ask(command, puzzle, 2).kind != KF_USED_TIME &&
           !kf_server_ask(command, puzzle, 2).left_quietly;
}

// A command gets a process for each puzzle, unless it answers each line as it comes.
static void meet_command(kf_exam *exam, const kf_puzzle *puzzle) {
    kf_reply reply;
    kf_check_verdict verdict = kf_exam_ask(exam, &exam->fresh, puzzle, 0, &reply);
    if (verdict >= KF_CHECK_TIMEOUT) {
        exam->result.first_found = *puzzle;
        kf_exam_conclude(exam, verdict, puzzle, &reply);
        return;
    }
    exam->shared.load_limit = exam->isolated.load_limit = 3 * reply.seconds;
    exam->fresh.load_limit = 3 * reply.seconds;
    if (reply.kind <= KF_SAID_TRUE && !answers_as_it_reads(&exam->shared, puzzle)) {
        kf_note("the command does not answer line after line, so each puzzle gets a process. "
                "Loop, and flush each answer, to have more puzzles tried and kept state found.");
        exam->trusts_shared = false;
    }
}

static void try_named_cases(kf_exam *exam) {
    int count = 0;
    kf_puzzle *cases =
        kf_load_puzzles(kf_source_path("check/drivers/cases.jsonl").text, 100, &count);
    if (exam->shared.solution->is_command) {
        meet_command(exam, &cases[0]);
    }
    for (int i = exam->options->suspect ? -1 : 0; i < count; i++) {
        const kf_puzzle *puzzle = i < 0 ? exam->options->suspect : &cases[i];
        bool twice = puzzle->lock.size <= LARGEST_ASKED_TWICE || i < 0;
        if (twice) {
            kf_exam_judge(exam, &exam->isolated, puzzle);
        }
        if (exam->trusts_shared) {
            kf_exam_judge(exam, &exam->shared, puzzle);
        }
        if (!twice && !exam->trusts_shared) {
            kf_exam_judge(exam, &exam->isolated, puzzle);
        }
    }
    free(cases);
}

static void try_generated(kf_exam *exam) {
    // Each band has a stream for each process, so timing decides how far a stream gets, and never
    // what is in it.
    kf_random seeds = {exam->options->seed};
    kf_random streams[BANDS][2];
    double spent[BANDS][2] = {0};
    for (int i = 0; i < 2 * BANDS; i++) {
        streams[i / 2][i % 2].state = kf_random_next(&seeds);
    }
    double seconds = exam->options->seconds;
    double start = kf_now();
    for (double now = start; !exam->over && now - start < seconds;) {
        // Larger locks join in one band at a time.
        int open = kf_min(BANDS, 1 + (int)((now - start) / fmin(0.1, seconds / 40)));
        // A size at which one call would outlast the search is left to the named cases.
        while (open > 1 &&
               kf_exam_scaled(exam, KF_MAX_SIZE, bands[open - 1].high) > start + seconds - now) {
            open--;
        }
        int band = 0;
        for (int i = 1; i < open; i++) {
            if ((spent[i][0] + spent[i][1]) / bands[i].share <
                (spent[band][0] + spent[band][1]) / bands[band].share) {
                band = i;
            }
        }
        bool alone =
            !exam->trusts_shared || spent[band][1] * (double)SHARED_PER_ISOLATED < spent[band][0];
        kf_random *random = &streams[band][alone];
        kf_puzzle puzzle =
            kf_exam_puzzle(random, kf_between(random, bands[band].low, bands[band].high));
        kf_progress((now - start) / seconds, "%s puzzles tried",
                    kf_commas(exam->result.tried).text);
        kf_exam_judge(exam, alone ? &exam->isolated : &exam->shared, &puzzle);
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
    double load_limit = kf_longest_load(options);
    kf_exam exam = {
        .options = options,
        .shared = {solution, KF_SHARED, load_limit, NULL},
        .isolated = {solution, solution->is_command ? KF_FRESH : KF_ISOLATED, load_limit, NULL},
        .fresh = {solution, KF_FRESH, load_limit, NULL},
        .trusts_shared = true,
    };
    try_named_cases(&exam);
    try_generated(&exam);
    if (!exam.over && exam.has_deferred) {
        kf_exam_judge_deferred(&exam);
    }
    kf_server_stop(&exam.shared);
    kf_server_stop(&exam.isolated);
    kf_kill_offspring();
    kf_progress_clear();
    kf_check_result *result = &exam.result;
    result->tried = result->verdict == KF_CHECK_ERROR ? 0 : result->tried;
    // A note says that this is the only thing amiss.
    result->no_hole &= result->verdict == KF_CHECK_PASS;
    result->keeps_state &= result->verdict == KF_CHECK_PASS;
    return *result;
}
