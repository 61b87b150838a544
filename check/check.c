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

typedef struct {
    kf_exam exam;
    bool over;
    // A lock with no holes on which it gives no answer. Any other failure is reported in its place.
    bool has_deferred;
    kf_puzzle deferred;
    uint64_t tried_isolated;
} search;

static bool ends_search(kf_check_verdict verdict, const kf_reply *reply) {
    return verdict >= KF_CHECK_ERROR || reply->while_loading;
}

static void conclude(search *s, kf_check_verdict verdict, const kf_puzzle *puzzle,
                     const kf_reply *reply) {
    s->over = true;
    s->exam.result.verdict = verdict;
    s->exam.result.puzzle = *puzzle;
    s->exam.result.reply = *reply;
}

static void note_state(search *s) {
    s->exam.result.keeps_state = true;
    s->exam.result.tried = s->tried_isolated;
    s->exam.trusts_shared = false;
    kf_server_stop(&s->exam.shared);
}

static bool is_disputed(const kf_puzzle *puzzle, const kf_reply *reply) {
    return reply->kind == KF_SAID_FALSE && !kf_has_holes(puzzle);
}

static bool confirm(search *s, const kf_puzzle *puzzle) {
    kf_exam *exam = &s->exam;
    kf_reply reply;
    kf_check_verdict verdict =
        kf_exam_ask(exam, &exam->fresh, puzzle, kf_exam_limit(exam, puzzle), &reply);
    exam->result.confirmed = verdict != KF_CHECK_PASS && !is_disputed(puzzle, &reply);
    if (exam->result.confirmed) {
        conclude(s, verdict, puzzle, &reply);
    }
    return exam->result.confirmed;
}

// The puzzle has failed in isolation.
static void pursue(search *s, const kf_puzzle *puzzle, kf_check_verdict verdict,
                   const kf_reply *reply) {
    kf_exam *exam = &s->exam;
    kf_reply shared;
    exam->trusts_shared =
        exam->trusts_shared && verdict == KF_CHECK_WRONG &&
        kf_exam_ask(exam, &exam->shared, puzzle, kf_exam_limit(exam, puzzle), &shared) == verdict;
    kf_puzzle smallest = *puzzle;
    exam->result.first_found = *puzzle;
    exam->result.fully_shrunk = kf_reduce(exam, &smallest, verdict);
    if (!confirm(s, &smallest)) {
        exam->result.fully_shrunk = false;
        if (!kf_puzzle_equal(&smallest, puzzle) && confirm(s, puzzle)) {
            return;
        }
        // A wait that was merely too short proves nothing. Any other failure of a first call is a
        // fault, even if it comes and goes.
        if (verdict != KF_CHECK_TIMEOUT) {
            conclude(s, verdict, puzzle, reply);
        }
    } else if (verdict != KF_CHECK_TIMEOUT && kf_has_holes(&smallest)) {
        kf_find_hints(exam);
    }
}

static void try_puzzle(search *s, kf_server *server, const kf_puzzle *puzzle) {
    kf_exam *exam = &s->exam;
    if (s->over || (s->has_deferred && !kf_has_holes(puzzle))) {
        return;
    }
    kf_reply reply;
    kf_check_verdict verdict =
        kf_exam_ask(exam, server, puzzle, kf_exam_limit(exam, puzzle), &reply);
    exam->result.tried++;
    s->tried_isolated += server == &exam->isolated;
    if (verdict == KF_CHECK_PASS || (exam->result.no_hole && is_disputed(puzzle, &reply))) {
        return;
    }
    if (server == &exam->shared && !ends_search(verdict, &reply)) {
        // Memory that many calls leak between them says nothing about any answer.
        bool leaks = reply.kind == KF_USED_MEMORY;
        bool was_disputed = is_disputed(puzzle, &reply);
        verdict = kf_exam_ask(exam, &exam->isolated, puzzle, kf_exam_limit(exam, puzzle), &reply);
        if (!leaks &&
            (verdict == KF_CHECK_PASS || (!was_disputed && is_disputed(puzzle, &reply)))) {
            note_state(s);
        }
    }
    if (verdict == KF_CHECK_PASS) {
        return;
    }
    if (ends_search(verdict, &reply)) {
        exam->result.first_found = *puzzle;
        conclude(s, verdict, puzzle, &reply);
    } else if (is_disputed(puzzle, &reply)) {
        exam->result.no_hole = true;
    } else if (!kf_has_holes(puzzle)) {
        s->has_deferred = true;
        s->deferred = *puzzle;
    } else {
        pursue(s, puzzle, verdict, &reply);
    }
}

// A command gets a process for each puzzle, unless it answers each line as it comes.
static void meet_command(search *s, const kf_puzzle *puzzle) {
    kf_exam *exam = &s->exam;
    kf_reply reply;
    kf_check_verdict verdict = kf_exam_ask(exam, &exam->fresh, puzzle, 0, &reply);
    if (verdict >= KF_CHECK_TIMEOUT) {
        exam->result.first_found = *puzzle;
        conclude(s, verdict, puzzle, &reply);
        return;
    }
    exam->shared.load_limit = exam->isolated.load_limit = 3 * reply.seconds;
    exam->fresh.load_limit = 3 * reply.seconds;
    if (reply.kind <= KF_SAID_TRUE &&
        kf_server_ask(&exam->shared, puzzle, 2).kind == KF_USED_TIME) {
        kf_note("the command answers only when its input ends, so each puzzle gets a process. "
                "Flush each answer to have more puzzles tried, and kept state found.");
        exam->trusts_shared = false;
    }
}

static void try_named_cases(search *s) {
    kf_exam *exam = &s->exam;
    int count = 0;
    kf_puzzle *cases =
        kf_load_puzzles(kf_source_path("check/drivers/cases.jsonl").text, 100, &count);
    if (exam->shared.solution->is_command) {
        meet_command(s, &cases[0]);
    }
    for (int i = exam->options->suspect ? -1 : 0; i < count; i++) {
        const kf_puzzle *puzzle = i < 0 ? exam->options->suspect : &cases[i];
        bool twice = puzzle->lock.size <= LARGEST_ASKED_TWICE || i < 0;
        if (twice) {
            try_puzzle(s, &exam->isolated, puzzle);
        }
        if (exam->trusts_shared) {
            try_puzzle(s, &exam->shared, puzzle);
        }
        if (!twice && !exam->trusts_shared) {
            try_puzzle(s, &exam->isolated, puzzle);
        }
    }
    free(cases);
}

static void try_generated(search *s) {
    kf_exam *exam = &s->exam;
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
    for (double now = start; !s->over && now - start < seconds;) {
        // Larger locks join in one band at a time.
        int open = kf_min(BANDS, 1 + (int)((now - start) / fmin(0.1, seconds / 40)));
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
        try_puzzle(s, alone ? &exam->isolated : &exam->shared, &puzzle);
        spent[band][alone] += kf_now() - now;
        now = kf_now();
    }
}

static void pursue_deferred(search *s) {
    kf_reply reply;
    double limit = kf_exam_patience(&s->exam, &s->deferred);
    kf_check_verdict verdict =
        kf_exam_ask(&s->exam, &s->exam.isolated, &s->deferred, limit, &reply);
    if (verdict != KF_CHECK_PASS) {
        pursue(s, &s->deferred, verdict, &reply);
    } else {
        s->exam.result.first_found = s->deferred;
        confirm(s, &s->deferred);
    }
}

kf_check_result kf_check_solution(const kf_solution *solution, const kf_check_options *options) {
    if (solution->error.text[0]) {
        return (kf_check_result){.verdict =
                                     kf_interrupted() ? KF_CHECK_INTERRUPTED : KF_CHECK_ERROR,
                                 .reply.message = solution->error};
    }
    double load_limit = fmax(5, options->timeout);
    search s = {
        .exam = {
            .options = options,
            .shared = {solution, KF_SHARED, load_limit, NULL},
            .isolated = {solution, solution->is_command ? KF_FRESH : KF_ISOLATED, load_limit, NULL},
            .fresh = {solution, KF_FRESH, load_limit, NULL},
            .trusts_shared = true,
        }};
    try_named_cases(&s);
    try_generated(&s);
    if (!s.over && s.has_deferred) {
        pursue_deferred(&s);
    }
    kf_server_stop(&s.exam.shared);
    kf_server_stop(&s.exam.isolated);
    kf_kill_offspring();
    kf_progress_clear();
    kf_check_result *result = &s.exam.result;
    // A note says that this is the only thing amiss.
    result->no_hole &= result->verdict == KF_CHECK_PASS;
    result->keeps_state &= result->verdict == KF_CHECK_PASS;
    return *result;
}
