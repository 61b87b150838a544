#include "fuzz/exhaust.h"

#include "base/encoding.h"
#include "base/table.h"
#include "fuzz/pairs.h"
#include "plugin/plugin.h"
#include "plugin/record.h"
#include "plugin/select.h"
#include "reference/reference.h"
#include "runner/judge.h"

#include <glib.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// 2^36 pairs take the fastest check about an hour a core; the next size up has 2^41.
enum { MOST_BITS = 36 };

enum { ORACLE = 0 }; // among the builds

typedef struct {
    kf_shared shared;
    kf_pairs_job *pairs;
    uint64_t blocks; // in all
    int turn;        // the build that is at the batch
    kf_worker *workers[KF_MAX_BUILDS];
    uint64_t first_pair[KF_MAX_BUILDS]; // of each one's present process
} job;

typedef struct {
    const kf_exhaust_options *options;
    kf_builds builds;
    job jobs[KF_MAX_JOBS];
    uint64_t pairs, opened, share; // done, of which open, of this shard's
} exhaustion;

static void refuse_if_endless(const kf_exhaust_options *options, int bits) {
    if (bits - log2(options->shards) <= (double)MOST_BITS && bits < 63) {
        return;
    }
    kf_text count = bits < 64 ? kf_format("%s", kf_commas(UINT64_C(1) << bits).text)
                              : kf_format("about %.1e", ldexp(1, bits));
    kf_die("M = %d, N = %d has 2^%d pairs (%s), which cannot finish. The limit is 2^%d pairs a "
           "shard; `fuzz` covers larger sizes",
           options->key_size, options->lock_size, bits, count.text, MOST_BITS);
}

// The latest calls of that build's process, up to the pair that was tried last.
static kf_script history_of(const job *j, int who) {
    enum { KEPT = 1 << 15 };
    uint64_t end = j->workers[who]->pulse->seen.ready ? j->pairs->pair + 1 : 0;
    kf_script script = {0};
    for (uint64_t i = MAX(j->first_pair[who], end - MIN(end, KEPT)); i < end; i++) {
        kf_call call = kf_pair_at(j->pairs, i);
        call.opens = kf_reference(&call.puzzle.key, &call.puzzle.lock);
        kf_script_add(&script, call);
    }
    return script;
}

static void pause_all(const exhaustion *e, bool paused) {
    for (const job *j = e->jobs; j < e->jobs + e->options->jobs; j++) {
        if (j->turn < e->builds.count) {
            kf_worker_pause(j->workers[j->turn], paused);
        }
    }
}

// A wrong answer of the oracle's is seen by the build that disputes it, and is handed back.
static void investigate(const exhaustion *e, const job *j) {
    int who = j->pairs->oracle_is_wrong ? ORACLE : j->turn;
    kf_pulse *pulse = j->workers[who]->pulse;
    if (who != j->turn) {
        pulse->seen.failure = j->workers[j->turn]->pulse->seen.failure;
        pulse->plugins->calls = j->pairs->pair + 1 - j->first_pair[who];
    }
    pause_all(e, true);
    kf_investigate(j->workers[who], history_of(j, who));
    pause_all(e, false);
}

// With no blocks left, the batch is empty, and the worker ends.
static void begin_turn(job *j) {
    kf_worker *worker = j->workers[j->turn];
    j->pairs->is_oracles_turn = j->turn == ORACLE;
    if (!worker->pid) {
        j->first_pair[j->turn] = j->pairs->from * KF_PAIRS_A_BLOCK;
        kf_worker_start(worker, KF_PAIRS_TASK, &j->shared);
    }
    (j->pairs->from < j->blocks ? kf_worker_request : kf_worker_dismiss)(worker);
}

static void begin_batch(job *j, uint64_t from) {
    j->pairs->from = from;
    j->pairs->to = MIN(from + KF_BLOCKS_A_BATCH, j->blocks);
    j->turn = ORACLE;
    begin_turn(j);
}

static void end_turn(exhaustion *e, job *j) {
    do {
        j->turn++;
    } while (j->turn < e->builds.count && e->builds.items[j->turn].verdict);
    const kf_pairs_job *pairs = j->pairs;
    if (j->turn < e->builds.count) {
        begin_turn(j);
    } else if (pairs->from < j->blocks) {
        for (uint64_t block = 0; block < pairs->to - pairs->from; block++) {
            e->pairs += KF_PAIRS_A_BLOCK;
            e->opened += (uint64_t)__builtin_popcountll(pairs->answers[block]);
        }
        begin_batch(j, pairs->to);
    }
}

// Returns whether the job still has work.
static bool poll_job(exhaustion *e, job *j) {
    if (j->turn == e->builds.count || kf_interrupted() || e->builds.items[ORACLE].verdict) {
        return false;
    }
    kf_worker *worker = j->workers[j->turn];
    const kf_build *build = &e->builds.items[j->turn];
    kf_worker_state state = build->verdict ? KF_FAILED : kf_worker_poll(worker);
    if (state == KF_FAILED && !build->verdict) {
        investigate(e, j);
    }
    if (state == KF_FAILED) {
        kf_worker_kill(worker);
    }
    if (state == KF_FAILED && !build->verdict) {
        begin_turn(j);
    } else if (state != KF_RUNNING) {
        end_turn(e, j);
    }
    return true;
}

static void open_job(exhaustion *e, int index, uint64_t all_blocks) {
    const kf_exhaust_options *options = e->options;
    job *j = &e->jobs[index];
    j->shared = kf_share(sizeof(kf_pairs_job));
    kf_pairs_job *pairs = j->pairs = j->shared.memory;
    pairs->key_size = options->key_size;
    pairs->lock_size = options->lock_size;
    pairs->first_block = (uint64_t)options->shard - 1 + (uint64_t)index * (uint64_t)options->shards;
    pairs->stride = (uint64_t)options->shards * (uint64_t)options->jobs;
    j->blocks = all_blocks / pairs->stride + (pairs->first_block < all_blocks % pairs->stride);
    e->share += j->blocks * KF_PAIRS_A_BLOCK;
    kf_judge judge = {options->timeout, KF_SHRINK_SECONDS, options->json ? stderr : stdout};
    for (int who = 0; who < e->builds.count; who++) {
        j->workers[who] = kf_worker_new((kf_plugin){&e->builds.items[who], KF_TIMED, 0}, &judge);
    }
}

static void run_jobs(exhaustion *e) {
    for (int index = 0; index < e->options->jobs; index++) {
        begin_batch(&e->jobs[index], 0);
    }
    double began = kf_now();
    for (bool busy = true; busy; kf_pool_wait()) {
        busy = false;
        for (job *j = e->jobs; j < e->jobs + e->options->jobs; j++) {
            busy |= poll_job(e, j);
        }
        double done = (double)e->pairs / (double)e->share;
        if (done > 0) {
            kf_progress(done, "%s pairs; %.0f s left", kf_commas(e->pairs).text,
                        (kf_now() - began) * (1 - done) / done);
        }
    }
    for (job *j = e->jobs; j < e->jobs + e->options->jobs; j++) {
        for (int who = 0; who < e->builds.count; who++) {
            kf_worker_free(j->workers[who]);
        }
    }
    kf_progress_clear();
}

static const char *verdict_of(const exhaustion *e, int who) {
    const kf_build *build = &e->builds.items[who];
    if (build->verdict) {
        return kf_verdict_words(build->verdict);
    }
    if (build->in_doubt || (who != ORACLE && e->pairs == 0)) {
        return "not judged";
    }
    if (who == ORACLE) {
        return "oracle";
    }
    return e->pairs < e->share ? "agrees so far" : "agrees";
}

static void print_json(const exhaustion *e) {
    const kf_exhaust_options *options = e->options;
    json_t *verdicts = json_object();
    for (int who = 0; who < e->builds.count; who++) {
        json_object_set_new(verdicts, kf_as_utf8(e->builds.items[who].label).text,
                            json_string(verdict_of(e, who)));
    }
    const kf_build *oracle = &e->builds.items[ORACLE];
    bool has_namesake = false;
    json_t *records = json_array();
    for (const kf_build *build = e->builds.items; build < e->builds.items + e->builds.count;
         build++) {
        has_namesake |= build != oracle && strcmp(build->name, oracle->name) == 0;
        json_array_append_new(records, kf_record_of(build));
    }
    json_t *result = kf_new_result("keyfit-exhaust");
    json_object_update_new(
        result,
        json_pack("{s:i, s:i, s:i, s:i, s:o, s:I, s:I, s:b, s:o, s:o}", "m", options->key_size, "n",
                  options->lock_size, "shard", options->shard, "shards", options->shards, "oracle",
                  kf_json_text(has_namesake ? oracle->label : oracle->name), "pairs",
                  (json_int_t)e->pairs, "open", (json_int_t)e->opened, "complete",
                  e->pairs == e->share, "verdicts", verdicts, "builds", records));
    kf_print_json_line(stdout, result, 0);
    json_decref(result);
}

static void print_summary(const exhaustion *e) {
    const kf_exhaust_options *options = e->options;
    printf("M = %d, N = %d", options->key_size, options->lock_size);
    if (options->shards > 1) {
        printf(", shard %d/%d", options->shard, options->shards);
    }
    printf(": %s pairs, %s open, by %s.\n", kf_commas(e->pairs).text, kf_commas(e->opened).text,
           e->builds.items[ORACLE].label);
    if (e->pairs < e->share) {
        printf("Stopped short of its %s pairs: %s.\n", kf_commas(e->share).text,
               e->builds.items[ORACLE].verdict ? "the oracle failed" : "interrupted");
    }
    kf_table table = {.alignment = "ll"};
    kf_cells(&table, "implementation|verdict");
    for (int who = 0; who < e->builds.count; who++) {
        kf_cell(&table, "%s", e->builds.items[who].label);
        kf_cell(&table, "%s", verdict_of(e, who));
    }
    putchar('\n');
    kf_table_print(&table, stdout, false);
}

int kf_exhaust(const kf_exhaust_options *options) {
    static exhaustion e;
    int bits = options->key_size * options->key_size + options->lock_size * options->lock_size;
    refuse_if_endless(options, bits);
    uint64_t blocks = (UINT64_C(1) << bits) / KF_PAIRS_A_BLOCK;
    if ((uint64_t)options->shard > blocks) {
        kf_die("shard %d/%d is empty: M = %d, N = %d has pairs for at most %s shards",
               options->shard, options->shards, options->key_size, options->lock_size,
               kf_commas(blocks).text);
    }
    e.options = options;
    kf_build oracle = kf_build_named(options->against);
    kf_builds selected = kf_select(options->only, NULL, 0);
    kf_builds_add(&e.builds, &oracle);
    for (int i = 0; i < selected.count; i++) {
        kf_builds_add(&e.builds, &selected.items[i]);
    }
    free(selected.items);
    if (e.builds.count == 1) {
        kf_die("%s is the oracle, so no build is left to judge; expected another in --only or "
               "--against",
               oracle.label);
    }
    kf_label_builds(&e.builds);
    kf_make_plugins(&e.builds, 0);
    kf_catch_interrupts();

    for (int index = 0; index < options->jobs; index++) {
        open_job(&e, index, blocks);
    }
    run_jobs(&e);
    (options->json ? print_json : print_summary)(&e);
    return kf_exit_status(kf_any_blamed(&e.builds));
}
