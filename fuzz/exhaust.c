#include "fuzz/exhaust.h"

#include "base/encoding.h"
#include "base/table.h"
#include "fuzz/campaign.h"
#include "fuzz/pairs.h"
#include "plugin/plugin.h"
#include "plugin/record.h"
#include "plugin/select.h"
#include "runner/judge.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// 2^36 pairs take the fastest check about an hour a core; the next size up has 2^41.
enum { MOST_BITS = 36 };

typedef struct {
    const kf_exhaust_options *options;
    kf_builds builds;
    kf_pair_range *parts;
    kf_worker *workers[KF_MAX_JOBS];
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

// Returns whether the slot still has work.
static bool poll_worker(exhaustion *e, int slot) {
    kf_pair_range *part = &e->parts[slot];
    kf_worker *worker = e->workers[slot];
    if (kf_interrupted() || e->builds.items[KF_ORACLE].verdict) {
        kf_worker_kill(worker);
        return false;
    }
    if (!worker->pid && part->next < part->end) {
        kf_worker_fork(worker, kf_run_pairs, part);
    } else if (worker->pid && kf_worker_poll(worker) == KF_FAILED) {
        kf_investigate(worker, kf_pairs_history, part);
    }
    return worker->pid || part->next < part->end;
}

static void run_workers(exhaustion *e) {
    double began = kf_now();
    for (bool busy = true; busy; kf_sleep(0.005)) {
        busy = false;
        e->pairs = e->opened = 0;
        for (int slot = 0; slot < e->options->jobs; slot++) {
            busy |= poll_worker(e, slot);
            e->pairs += e->parts[slot].pairs;
            e->opened += e->parts[slot].opened;
        }
        double done = (double)e->pairs / (double)e->share;
        if (done > 0) {
            kf_progress(done, "%s pairs; %.0f s left", kf_commas(e->pairs).text,
                        (kf_now() - began) * (1 - done) / done);
        }
    }
    kf_progress_clear();
}

static const char *verdict_of(const exhaustion *e, int who) {
    const kf_build *build = &e->builds.items[who];
    if (build->verdict) {
        return kf_verdict_words(build->verdict);
    }
    if (build->in_doubt) {
        return "not judged";
    }
    if (who == KF_ORACLE) {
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
    const kf_build *oracle = &e->builds.items[KF_ORACLE];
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
    kf_print_json_line(result, 0);
    json_decref(result);
}

static void print_summary(const exhaustion *e) {
    const kf_exhaust_options *options = e->options;
    printf("M = %d, N = %d", options->key_size, options->lock_size);
    if (options->shards > 1) {
        printf(", shard %d/%d", options->shard, options->shards);
    }
    printf(": %s pairs, %s open, by %s.\n", kf_commas(e->pairs).text, kf_commas(e->opened).text,
           e->builds.items[KF_ORACLE].label);
    if (e->pairs < e->share) {
        printf("Stopped short of its %s pairs: %s.\n", kf_commas(e->share).text,
               e->builds.items[KF_ORACLE].verdict ? "the oracle failed" : "interrupted");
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
    uint64_t shards = (uint64_t)options->shards;
    uint64_t first = (uint64_t)options->shard - 1;
    uint64_t blocks = (UINT64_C(1) << bits) / KF_PAIRS_A_BLOCK;
    if (first >= blocks) {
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
    kf_make_plugins(&e.builds, KF_WANT_TIMED);
    kf_catch_interrupts();

    e.share = (blocks / shards + (first < blocks % shards)) * KF_PAIRS_A_BLOCK;
    e.parts = kf_share((size_t)options->jobs * sizeof(kf_pair_range)).memory;
    for (int slot = 0; slot < options->jobs; slot++) {
        e.parts[slot] =
            (kf_pair_range){.key_size = options->key_size,
                            .lock_size = options->lock_size,
                            .next = (first + (uint64_t)slot * shards) * KF_PAIRS_A_BLOCK,
                            .stride = shards * (uint64_t)options->jobs * KF_PAIRS_A_BLOCK,
                            .end = blocks * KF_PAIRS_A_BLOCK};
        e.workers[slot] = kf_worker_new(
            &(kf_judge){options->timeout, KF_SHRINK_SECONDS, options->json ? stderr : stdout});
        for (int who = 0; who < e.builds.count; who++) {
            kf_worker_add(e.workers[slot], (kf_plugin){&e.builds.items[who], KF_TIMED, 0});
        }
    }
    run_workers(&e);
    (options->json ? print_json : print_summary)(&e);
    return kf_exit_status(kf_any_blamed(&e.builds));
}
