#include "compare.h"

#include "encoding.h"
#include "plugin.h"
#include "table.h"
#include "timer.h"
#include "verify.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

// The verdict is looked at only after a whole set of layouts. Looking seldom also keeps luck from
// deciding when to stop.
enum { PROCESSES_A_LOOK = KF_LAYOUTS * KF_LAYOUTS, FEWEST_PROCESSES = 2 };
static const double LONGEST_PASS = 0.02;

typedef struct {
    const kf_compare_options *options;
    kf_build sides[2];
    kf_pool pools[KF_MAX_POOLS];
    int pool_count, shared_prefix[KF_MAX_POOLS];
    kf_tally times[KF_MAX_POOLS][2], ratios[KF_MAX_POOLS], overall;
} comparison;

const char *kf_verdict_on(kf_estimate ratio, double margin) {
    if (ratio.low >= 1 - margin && ratio.high <= 1 + margin) {
        return "tie";
    }
    if (ratio.high < 1 - margin) {
        return "faster";
    }
    return ratio.low > 1 + margin ? "slower" : "unsure";
}

static const char *verdict_of(const comparison *c, const kf_tally *tally) {
    return kf_verdict_on(kf_estimate_of(tally), c->options->margin);
}

static void record(comparison *c, const kf_timer_job *job) {
    kf_tally across_pools = {0};
    for (int pool = 0; pool < c->pool_count; pool++) {
        const kf_timing *pair = &job->timings[2 * pool];
        kf_tally_add(&c->times[pool][0], pair[0].nanoseconds);
        kf_tally_add(&c->times[pool][1], pair[1].nanoseconds);
        kf_tally_add(&c->ratios[pool], pair[1].nanoseconds / pair[0].nanoseconds);
        kf_tally_add(&across_pools, pair[1].nanoseconds / pair[0].nanoseconds);
    }
    kf_tally_add(&c->overall, kf_estimate_of(&across_pools).value);
}

static bool sample(comparison *c, kf_pace paces[2][KF_MAX_POOLS], double began) {
    kf_timer timer = kf_timer_open(&(kf_builds){c->sides, 2}, c->pools, c->pool_count, true,
                                   c->options->timeout);
    for (int pool = 0; pool < c->pool_count; pool++) {
        double slower = fmax(paces[0][pool].seconds_a_call, paces[1][pool].seconds_a_call);
        int checked = kf_min(paces[0][pool].count, paces[1][pool].count);
        c->shared_prefix[pool] = (int)fmin(checked, ceil(LONGEST_PASS / slower));
        // Sides of like cost take the same number of passes, so that neither is warmer.
        for (int side = 0; side < 2; side++) {
            double cost = paces[side][pool].seconds_a_call;
            kf_timer_add(&timer, side, pool, c->shared_prefix[pool],
                         cost * 2 > slower ? slower : cost);
        }
    }
    for (int process = 0; !c->sides[0].verdict && !c->sides[1].verdict;) {
        double used = (kf_now() - began) / c->options->seconds;
        bool may_look = process > 0 && process % PROCESSES_A_LOOK == 0;
        if ((may_look && strcmp(verdict_of(c, &c->overall), "unsure") != 0) ||
            (used >= 1 && process >= FEWEST_PROCESSES)) {
            break;
        }
        kf_progress(used, "timing in process %d", process + 1);
        if (kf_timer_run(&timer, process)) {
            record(c, timer.job);
            process++;
        }
    }
    kf_timer_close(&timer);
    kf_progress_clear();
    return !c->sides[0].verdict && !c->sides[1].verdict;
}

static json_t *json_of_ratio(const comparison *c, const kf_tally *tally) {
    kf_estimate ratio = kf_estimate_of(tally);
    return json_pack("{s:f, s:f, s:f, s:s}", "ratio", ratio.value, "low", ratio.low, "high",
                     ratio.high, "verdict", verdict_of(c, tally));
}

static void print_json(const comparison *c) {
    json_t *families = json_object();
    for (int pool = 0; pool < c->pool_count; pool++) {
        json_t *family = json_of_ratio(c, &c->ratios[pool]);
        json_object_update_new(family, json_pack("{s:f, s:f, s:i}", "a_ns",
                                                 kf_estimate_of(&c->times[pool][0]).value, "b_ns",
                                                 kf_estimate_of(&c->times[pool][1]).value,
                                                 "puzzles", c->shared_prefix[pool]));
        json_object_set_new(families, c->pools[pool].name, family);
    }
    json_t *result =
        json_pack("{s:s, s:i, s:s, s:s}", "format", "keyfit-compare", "version", 1, "a",
                  kf_as_utf8(c->options->a).text, "b", kf_as_utf8(c->options->b).text);
    json_object_update_new(result, json_of_ratio(c, &c->overall));
    json_object_update_new(result, json_pack("{s:f, s:i, s:o}", "margin", c->options->margin,
                                             "processes", c->overall.count, "families", families));
    json_dumpf(result, stdout, JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(result);
}

static void add_ratio_cells(kf_table *table, const comparison *c, const kf_tally *tally) {
    kf_estimate ratio = kf_estimate_of(tally);
    kf_cell(table, "%#.4g", ratio.value);
    kf_cell(table, "%#.4g to %#.4g", ratio.low, ratio.high);
    kf_cell(table, "%s", verdict_of(c, tally));
}

static void print_sentence(const comparison *c) {
    kf_estimate ratio = kf_estimate_of(&c->overall);
    const char *verdict = verdict_of(c, &c->overall);
    const char *a = c->sides[0].label;
    const char *b = c->sides[1].label;
    double margin = 100 * c->options->margin;
    if (strcmp(verdict, "tie") == 0) {
        printf("%s is tied with %s: they differ by less than %g%%.\n", b, a, margin);
    } else if (strcmp(verdict, "unsure") == 0) {
        printf("Unsure after %g s: %s takes %+.1f%% to %+.1f%% of time over %s, an interval %.1f "
               "points wide that crosses the ±%g%% margin.\n",
               c->options->seconds, b, 100 * (ratio.low - 1), 100 * (ratio.high - 1), a,
               100 * (ratio.high - ratio.low), margin);
    } else if (ratio.value < 1) {
        printf("%s is faster than %s: %s as fast.\n", b, a, kf_times(1 / ratio.value).text);
    } else {
        printf("%s is slower than %s: it takes %s as long.\n", b, a, kf_times(ratio.value).text);
    }
}

static void print_table(const comparison *c) {
    printf("A = %s, B = %s; time per puzzle over %d processes.\n\n", c->sides[0].label,
           c->sides[1].label, c->overall.count);
    kf_table table = {.alignment = "lrrrrrl"};
    kf_cells(&table, "family|puzzles|A|B|B/A|95% interval|B is");
    for (int pool = 0; pool < c->pool_count; pool++) {
        kf_cell(&table, "%s", c->pools[pool].name);
        kf_cell(&table, "%s", kf_commas((uint64_t)c->shared_prefix[pool]).text);
        kf_cell(&table, "%s", kf_duration(kf_estimate_of(&c->times[pool][0]).value).text);
        kf_cell(&table, "%s", kf_duration(kf_estimate_of(&c->times[pool][1]).value).text);
        add_ratio_cells(&table, c, &c->ratios[pool]);
    }
    kf_cells(&table, "overall|||");
    add_ratio_cells(&table, c, &c->overall);
    kf_table_print(&table, stdout, false);
    putchar('\n');
    print_sentence(c);
}

int kf_compare(const kf_compare_options *options) {
    static comparison c;
    c.options = options;
    c.sides[0] = kf_build_named(options->a);
    c.sides[1] = kf_build_named(options->b);
    kf_label_builds(&(kf_builds){c.sides, 2});
    c.pool_count = kf_make_pools(&options->pools, c.pools);
    kf_make_plugins(&(kf_builds){c.sides, 2}, KF_WANT_ALL_LAYOUTS);
    kf_catch_interrupts();
    double began = kf_now();
    kf_pace paces[2][KF_MAX_POOLS];
    bool right = true;
    for (int side = 0; side < 2; side++) {
        right &=
            kf_verify_pools(&c.sides[side], c.pools, c.pool_count, options->timeout, paces[side]);
    }
    if (!right || !sample(&c, paces, began)) {
        return KF_EXIT_WRONG;
    }
    (options->json ? print_json : print_table)(&c);
    return KF_EXIT_OK;
}
