#include "exhaust.h"

#include "alone.h"
#include "campaign.h"
#include "plugin.h"
#include "reference.h"
#include "sweep.h"
#include "table.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

// 2^36 pairs take the fastest check about an hour a core; the next size up has 2^41.
enum { MOST_BITS = 36, ORACLE = 0 };

typedef struct {
    const kf_exhaust_options *options;
    kf_builds builds;
    kf_sweep *sweeps;
    kf_worker workers[KF_MAX_JOBS];
    const char *verdicts[KF_MAX_BUILDS];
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

// A disagreement with another oracle may be the oracle's fault, so the reference decides.
static kf_finding finding_in(const exhaustion *e, int slot, kf_worker_state state) {
    const kf_sweep *sweep = &e->sweeps[slot];
    kf_finding finding = {.build = &e->builds.items[sweep->pulse.who],
                          .calls = kf_allocate(1, sizeof(kf_puzzle)),
                          .count = 1};
    *finding.calls = kf_pair_numbered(sweep->key_size, sweep->lock_size, sweep->next);
    kf_symptom *symptom = &finding.symptom;
    if (state == KF_HUNG) {
        symptom->kind = KF_HANGS;
    } else if (!sweep->failed) {
        symptom->kind = KF_CRASHES;
        snprintf(symptom->detail, sizeof symptom->detail, "%.100s",
                 kf_worker_ending(&e->workers[slot]).text);
    } else if (sweep->wrote) {
        *symptom = (kf_symptom){KF_WRITES, "key or the lock"};
    } else {
        bool opens = kf_reference(&finding.calls->key, &finding.calls->lock);
        finding.build = opens == sweep->answer ? &e->builds.items[ORACLE] : finding.build;
        symptom->kind = opens ? KF_SAYS_FALSE : KF_SAYS_TRUE;
    }
    return finding;
}

static void settle(exhaustion *e, kf_finding *finding) {
    int who = (int)(finding->build - e->builds.items);
    if (!e->verdicts[who]) {
        const kf_puzzle *puzzle = finding->calls;
        finding->recurs = kf_fails_alone(
            finding->build, puzzle, kf_reference(&puzzle->key, &puzzle->lock), e->options->timeout);
        kf_report(e->options->json ? stderr : stdout, finding, e->options->timeout);
        e->verdicts[who] = kf_verdict(finding);
    }
    for (int slot = 0; slot < e->options->jobs && who != ORACLE; slot++) {
        e->sweeps[slot].retired[who] = true;
    }
    kf_finding_free(finding);
}

// Returns whether the slot still has work.
static bool tend(exhaustion *e, int slot) {
    kf_sweep *sweep = &e->sweeps[slot];
    kf_worker *worker = &e->workers[slot];
    if (kf_interrupted() || e->verdicts[ORACLE]) {
        kf_worker_kill(worker);
        return false;
    }
    if (worker->pid) {
        kf_worker_state state = kf_worker_poll(worker, e->options->timeout);
        if (state == KF_ENDED && worker->status != 0 && !sweep->failed) {
            kf_die("a worker failed: %s", kf_worker_ending(worker).text);
        }
        if (state > KF_ENDED && !sweep->careful && kf_sweep_was_written(sweep)) {
            sweep->careful = true; // it may have met another's damage: go again, and see whose
        } else if (state != KF_RUNNING && (state != KF_ENDED || sweep->failed)) {
            kf_finding finding = finding_in(e, slot, state);
            settle(e, &finding);
        }
    } else if (sweep->next < sweep->end) {
        sweep->failed = sweep->wrote = false;
        *worker = kf_worker_fork(&sweep->pulse, -1);
        if (!worker->pid) {
            kf_run_sweep(sweep, &e->builds);
        }
    }
    return worker->pid || sweep->next < sweep->end;
}

static void run_sweeps(exhaustion *e) {
    double began = kf_now();
    for (bool busy = true; busy; kf_sleep(0.005)) {
        busy = false;
        e->pairs = e->opened = 0;
        for (int slot = 0; slot < e->options->jobs; slot++) {
            busy |= tend(e, slot);
            e->pairs += e->sweeps[slot].pairs;
            e->opened += e->sweeps[slot].opened;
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
    if (e->verdicts[who]) {
        return e->verdicts[who];
    }
    return who == ORACLE ? "oracle" : e->pairs < e->share ? "agrees so far" : "agrees";
}

static void print_json(const exhaustion *e) {
    const kf_exhaust_options *options = e->options;
    json_t *verdicts = json_object();
    for (int who = 0; who < e->builds.count; who++) {
        json_object_set_new(verdicts, e->builds.items[who].label, json_string(verdict_of(e, who)));
    }
    json_t *result =
        json_pack("{s:s, s:i, s:i, s:i, s:i, s:i, s:s, s:I, s:I, s:b, s:o}", "format",
                  "keyfit-exhaust", "version", 1, "m", options->key_size, "n", options->lock_size,
                  "shard", options->shard, "shards", options->shards, "oracle",
                  e->builds.items[ORACLE].name, "pairs", (json_int_t)e->pairs, "open",
                  (json_int_t)e->opened, "complete", e->pairs == e->share, "verdicts", verdicts);
    json_dumpf(result, stdout, 0);
    putchar('\n');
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
               e->verdicts[ORACLE] ? "the oracle failed" : "interrupted");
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
    e.options = options;
    kf_build oracle = kf_build_named(options->against);
    kf_builds selected = kf_select(options->only);
    kf_builds_add(&e.builds, &oracle);
    for (int i = 0; i < selected.count; i++) {
        kf_builds_add(&e.builds, &selected.items[i]);
    }
    free(selected.items);
    kf_make_plugins(&e.builds, KF_TIMED);
    kf_catch_interrupts();

    uint64_t shards = (uint64_t)options->shards;
    uint64_t first = (uint64_t)options->shard - 1;
    uint64_t blocks = (UINT64_C(1) << bits) / KF_BLOCK;
    e.share = (blocks / shards + (first < blocks % shards)) * KF_BLOCK;
    e.sweeps = kf_share((size_t)options->jobs * sizeof(kf_sweep)).memory;
    for (int slot = 0; slot < options->jobs; slot++) {
        e.sweeps[slot] = (kf_sweep){.key_size = options->key_size,
                                    .lock_size = options->lock_size,
                                    .next = (first + (uint64_t)slot * shards) * KF_BLOCK,
                                    .stride = shards * (uint64_t)options->jobs * KF_BLOCK,
                                    .end = blocks * KF_BLOCK};
    }
    run_sweeps(&e);
    (options->json ? print_json : print_summary)(&e);
    bool wrong = false;
    for (int who = 0; who < e.builds.count; who++) {
        wrong |= e.verdicts[who] != NULL;
    }
    return kf_exit_status(wrong);
}
