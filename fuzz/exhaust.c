#include "fuzz/exhaust.h"

#include "base/table.h"
#include "fuzz/pairs.h"
#include "plugin/plugin.h"
#include "plugin/record.h"
#include "plugin/select.h"
#include "reference/reference.h"
#include "runner/judge.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { ORACLE = 0 }; // among the builds

typedef struct {
    kf_shared shared;
    kf_pairs_job *pairs;
    uint64_t blocks; // in all
    int current;     // the build that is at the batch
    kf_worker *workers[KF_MAX_BUILDS];
    uint64_t first_pair[KF_MAX_BUILDS]; // of each one's present process
} exhaust_job;

typedef struct {
    const kf_exhaust_options *options;
    kf_builds builds;
    exhaust_job jobs[KF_MAX_JOBS];
    uint64_t pairs_in_shard;
    uint64_t pairs, opened; // that every build has been through
} exhaust_run;

// The latest calls of that build's process, up to the pair that was tried last.
static kf_script history_of(const exhaust_job *job, int who) {
    enum { KEPT = 1 << 15 };
    uint64_t end = job->workers[who]->pulse->seen.ready ? job->pairs->pair + 1 : 0;
    kf_script script = {0};
    for (uint64_t i = MAX(job->first_pair[who], end - MIN(end, KEPT)); i < end; i++) {
        kf_call call = kf_pair_at(job->pairs, i);
        call.opens = kf_reference(&call.puzzle.key, &call.puzzle.lock);
        kf_script_add(&script, call);
    }
    return script;
}

static void pause_current_workers(const exhaust_run *run, bool paused) {
    for (const exhaust_job *job = run->jobs; job < run->jobs + run->options->jobs; job++) {
        if (job->current < run->builds.count) {
            kf_worker_pause(job->workers[job->current], paused);
        }
    }
}

// A wrong answer of the oracle's is seen by the build that disputes it, and is handed back.
static void investigate(const exhaust_run *run, const exhaust_job *job) {
    int who = job->pairs->oracle_is_wrong ? ORACLE : job->current;
    kf_pulse *pulse = job->workers[who]->pulse;
    if (who != job->current) {
        pulse->seen.failure = job->workers[job->current]->pulse->seen.failure;
        pulse->plugins->calls = job->pairs->pair + 1 - job->first_pair[who];
    }
    pause_current_workers(run, true);
    kf_investigate(job->workers[who], history_of(job, who));
    pause_current_workers(run, false);
}

// With no blocks left, the batch is empty, and the worker ends.
static void give_batch(exhaust_job *job) {
    kf_worker *worker = job->workers[job->current];
    job->pairs->is_oracle = job->current == ORACLE;
    if (!worker->pid) {
        job->first_pair[job->current] = job->pairs->from * KF_PAIRS_A_BLOCK;
        kf_worker_start(worker, KF_PAIRS_TASK, &job->shared);
    }
    (job->pairs->from < job->blocks ? kf_worker_request : kf_worker_dismiss)(worker);
}

static void begin_batch(exhaust_job *job, uint64_t from) {
    job->pairs->from = from;
    job->pairs->to = MIN(from + KF_BLOCKS_A_BATCH, job->blocks);
    job->current = ORACLE;
    give_batch(job);
}

// To the next build that has not failed. After the last, it is counted, and the next batch begins.
static void pass_batch_on(exhaust_run *run, exhaust_job *job) {
    do {
        job->current++;
    } while (job->current < run->builds.count && run->builds.items[job->current].verdict);
    const kf_pairs_job *pairs = job->pairs;
    if (job->current < run->builds.count) {
        give_batch(job);
    } else if (pairs->from < job->blocks) {
        for (uint64_t block = 0; block < pairs->to - pairs->from; block++) {
            run->pairs += KF_PAIRS_A_BLOCK;
            run->opened += (uint64_t)__builtin_popcountll(pairs->answers[block]);
        }
        begin_batch(job, pairs->to);
    }
}

// Returns whether the job still has work.
static bool poll_job(exhaust_run *run, exhaust_job *job) {
    if (job->current == run->builds.count || kf_interrupted() ||
        run->builds.items[ORACLE].verdict) {
        return false;
    }
    kf_worker *worker = job->workers[job->current];
    const kf_build *build = &run->builds.items[job->current];
    kf_worker_state state = build->verdict ? KF_FAILED : kf_worker_poll(worker);
    if (state == KF_FAILED) {
        if (!build->verdict) { // another job may have found it out
            investigate(run, job);
        }
        kf_worker_kill(worker);
    }
    if (state == KF_FAILED && !build->verdict) {
        give_batch(job); // it was cleared, and starts the batch again
    } else if (state != KF_RUNNING) {
        pass_batch_on(run, job);
    }
    return true;
}

static void open_job(exhaust_run *run, int index) {
    const kf_exhaust_options *options = run->options;
    uint64_t all_blocks = kf_blocks_of_pairs(options->key_size, options->lock_size);
    exhaust_job *job = &run->jobs[index];
    job->shared = kf_share(sizeof(kf_pairs_job));
    kf_pairs_job *pairs = job->pairs = job->shared.memory;
    pairs->key_size = options->key_size;
    pairs->lock_size = options->lock_size;
    pairs->first_block = (uint64_t)options->shard - 1 + (uint64_t)index * (uint64_t)options->shards;
    pairs->stride = (uint64_t)options->shards * (uint64_t)options->jobs;
    job->blocks = all_blocks / pairs->stride + (pairs->first_block < all_blocks % pairs->stride);
    run->pairs_in_shard += job->blocks * KF_PAIRS_A_BLOCK;
    for (int who = 0; who < run->builds.count; who++) {
        kf_plugin plugin = {.build = &run->builds.items[who], .flavour = KF_TIMED};
        job->workers[who] = kf_worker_new(plugin, &options->judge);
    }
}

static void run_jobs(exhaust_run *run) {
    for (int index = 0; index < run->options->jobs; index++) {
        open_job(run, index);
        begin_batch(&run->jobs[index], 0);
    }
    double began = kf_now();
    for (bool busy = true; busy; kf_pool_wait()) {
        busy = false;
        for (exhaust_job *job = run->jobs; job < run->jobs + run->options->jobs; job++) {
            busy |= poll_job(run, job);
        }
        double done = (double)run->pairs / (double)run->pairs_in_shard;
        if (done > 0) {
            kf_progress(done, "%s pairs; %.0f s left", kf_commas(run->pairs).text,
                        (kf_now() - began) * (1 - done) / done);
        }
    }
    for (exhaust_job *job = run->jobs; job < run->jobs + run->options->jobs; job++) {
        for (int who = 0; who < run->builds.count; who++) {
            kf_worker_free(job->workers[who]);
        }
    }
    kf_progress_clear();
}

static const char *verdict_of(const exhaust_run *run, int who) {
    const kf_build *build = &run->builds.items[who];
    if (build->verdict) {
        return kf_verdict_words(build->verdict);
    }
    if (build->in_doubt || (who != ORACLE && run->pairs == 0)) {
        return "not judged";
    }
    if (who == ORACLE) {
        return "oracle";
    }
    return run->pairs < run->pairs_in_shard ? "agrees so far" : "agrees";
}

static void print_json(const exhaust_run *run) {
    const kf_exhaust_options *options = run->options;
    json_t *verdicts = json_object();
    for (int who = 0; who < run->builds.count; who++) {
        g_autofree char *label = g_utf8_make_valid(run->builds.items[who].label, -1);
        json_object_set_new(verdicts, label, json_string(verdict_of(run, who)));
    }
    const kf_build *oracle = &run->builds.items[ORACLE];
    bool has_namesake = false;
    json_t *records = json_array();
    for (const kf_build *build = run->builds.items; build < run->builds.items + run->builds.count;
         build++) {
        has_namesake |= build != oracle && strcmp(build->name, oracle->name) == 0;
        json_array_append_new(records, kf_record_of(build));
    }
    json_auto_t *result = kf_new_result("keyfit-exhaust");
    json_object_update_new(
        result,
        json_pack("{s:i, s:i, s:i, s:i, s:o, s:I, s:I, s:b, s:o, s:o}", "m", options->key_size, "n",
                  options->lock_size, "shard", options->shard, "shards", options->shards, "oracle",
                  kf_json_text(has_namesake ? oracle->label : oracle->name), "pairs",
                  (json_int_t)run->pairs, "open", (json_int_t)run->opened, "complete",
                  run->pairs == run->pairs_in_shard, "verdicts", verdicts, "builds", records));
    kf_print_json_line(stdout, result, 0);
}

static void print_summary(const exhaust_run *run) {
    const kf_exhaust_options *options = run->options;
    printf("M = %d, N = %d", options->key_size, options->lock_size);
    if (options->shards > 1) {
        printf(", shard %d/%d", options->shard, options->shards);
    }
    printf(": %s pairs, %s open, by %s.\n", kf_commas(run->pairs).text, kf_commas(run->opened).text,
           run->builds.items[ORACLE].label);
    if (run->pairs < run->pairs_in_shard) {
        printf("Stopped short of its %s pairs: %s.\n", kf_commas(run->pairs_in_shard).text,
               run->builds.items[ORACLE].verdict ? "the oracle failed" : "interrupted");
    }
    kf_table table = {.alignment = "ll"};
    kf_cells(&table, "implementation|verdict");
    for (int who = 0; who < run->builds.count; who++) {
        kf_cell(&table, "%s", run->builds.items[who].label);
        kf_cell(&table, "%s", verdict_of(run, who));
    }
    putchar('\n');
    kf_table_print(&table, stdout, false);
}

int kf_exhaust(const kf_exhaust_options *options) {
    static exhaust_run run;
    run.options = options;
    kf_build oracle = kf_build_named(options->against);
    kf_builds selected = kf_select(options->only, NULL, 0);
    kf_builds_add(&run.builds, &oracle);
    for (int i = 0; i < selected.count; i++) {
        kf_builds_add(&run.builds, &selected.items[i]);
    }
    free(selected.items);
    if (run.builds.count == 1) {
        kf_die("%s is the oracle, so no build is left to judge; expected another in --only or "
               "--against",
               oracle.label);
    }
    kf_label_builds(&run.builds);
    kf_make_plugins(&run.builds, 0);
    kf_catch_interrupts();

    run_jobs(&run);
    (options->json ? print_json : print_summary)(&run);
    return kf_exit_status(kf_any_blamed(&run.builds));
}
