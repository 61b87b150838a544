// What bench or compare found at one size. The text, Markdown, CSV, JSON and HTML are views of it.
// Whatever was not measured is 0, or "".
#ifndef KF_RESULT_H
#define KF_RESULT_H

#include "bench/ratio.h"
#include "bench/timer/witness.h"

// A time's scope is one of the result's families, by its place among them, or one of these.
enum { KF_SEARCHED = KF_FAMILIES, KF_OVERALL, KF_WORST, KF_SCOPES };

typedef struct {
    kf_estimate ns; // in a comparison, the interval is that of `over_a`, and so A has none
    bool disturbed;
    double speed_up, over_floor; // under bench
    kf_ratio over_a;             // in a comparison

    // Of a family.
    int met;      // different puzzles
    bool repeats; // they ran out
} kf_time;

// A histogram of a build's slices, each over its family's usual time. Bin I is at
// from × step^I.
enum { KF_MOST_BINS = 97 };
typedef struct {
    double from, step;
    int count;
    int slices[KF_MOST_BINS]; // `turns` in JSON
} kf_spread;

typedef enum { KF_RIGHT_ROW, KF_FLOOR_ROW, KF_WRONG_ROW } kf_row_kind;

// One build.
typedef struct {
    kf_row_kind kind;
    const char *word, *label, *description, *failure;
    const char *compiler, *flags, *isa_flags, *commit;
    const char *runs;    // the file that kf_opens picks
    const char *same_as; // that file's label, if it is timed too. The two are no rivals.

    kf_time times[KF_SCOPES];
    int met;
    double setup_seconds;
    bool unsettled;
    kf_spread spread;
    kf_bit_grid worst_key, worst_lock; // their bumps
    kf_whole_time whole;               // by hyperfine

    // Its standing. The fastest has no ratios.
    kf_ratio over_fastest, searched_over_fastest;
    bool first; // it is not surely behind by more than the margin

    // Its place among revisions of one file, from 1.
    int order;
    kf_ratio over_previous;
    const char *subject; // of its revision; NULL in the work tree
} kf_row;

typedef enum { KF_DECIDED, KF_NOT_NARROWING, KF_OUT_OF_TIME } kf_reason_to_stop;

typedef struct {
    bool is_comparison;
    const char *date, *cpu, *cores, *commit;
    int size, key_size; // 0 for a file's puzzles
    int pool;           // or for a file, how many puzzles it holds
    int processes;
    bool latency;
    double margin;
    double empty_solution_ns; // in a run's first result, if some build takes vectors
    const char *families[KF_FAMILIES];
    int family_count;
    kf_row *rows; // as they were named, so in a comparison A comes first
    int count;

    // Under bench.
    const char *compiler, *flags; // keyfit's own
    const char *baseline;         // the label of the build that speed-ups are over
    bool is_usual_baseline;       // naive_padding, and not just the slowest build
    bool ran_hyperfine;

    // In a comparison.
    double confidence, seconds;
    kf_reason_to_stop stopped;
    int cut_short_at; // the puzzles timed, if not the whole file

    // Only in a stored result: what calibrate adds, and warnings that an earlier release recorded.
    const char *beside;
    double plain_ratio;
    GPtrArray *warnings;

    GStringChunk *texts;
} kf_result;

kf_result *kf_result_new(bool is_comparison);
void kf_result_free(kf_result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(kf_result, kf_result_free)

// An array that owns the results which are added to it.
GPtrArray *kf_results_new(void);

// The new row is valid until the next is added.
kf_row *kf_add_row(kf_result *result);

// A copy, as valid UTF-8, that lives as long as the result.
const char *kf_keep_text(kf_result *result, const char *text);

// B's time in a comparison, from A's and their ratio.
kf_time kf_time_against_a(double a_ns, kf_ratio ratio);

static inline double kf_ns(const kf_row *row, int scope) {
    return row ? row->times[scope].ns.value : 0;
}

static inline bool kf_is_pair(const kf_result *result) {
    return result->is_comparison && result->count == 2;
}

// Does it race for first place?
static inline bool kf_is_rival(const kf_row *row) {
    return row->kind == KF_RIGHT_ROW && !*row->same_as;
}

// hyperfine's time for a whole process, over its puzzles.
double kf_whole_ns(const kf_row *row);

// Or NULL.
const kf_row *kf_row_labelled(const kf_result *result, const char *label);

// That row's build in the result of another size, or NULL. A comparison may have one label twice.
const kf_row *kf_same_build(const kf_result *other, const kf_result *result, const kf_row *row);

// "planted", "overall" and so on.
const char *kf_scope_name(const kf_result *result, int scope);
bool kf_has_scope(const kf_result *result, int scope);

// Was some build timed there on puzzles that repeat? Of a mean: in every family?
bool kf_repeats(const kf_result *result, int scope);

// A comparison's figures are its ratios.
static inline bool kf_is_disturbed(const kf_time *time) {
    return time->disturbed || time->over_a.disturbed;
}

// Is that of any build?
bool kf_is_disturbed_in(const kf_result *result, int scope);

typedef enum {
    KF_RIVALS,  // fastest first
    KF_CHARTED, // those, then the read floor
    KF_RANKING, // those, then the wrong ones
    KF_LADDER,  // all, with the right ones from the slowest to the fastest
    KF_HISTORY, // oldest first; none, unless they are three or more revisions of one file
} kf_row_order;

typedef struct {
    const kf_row *at[KF_MAX_BUILDS];
    int count;
} kf_row_list;

kf_row_list kf_rows_in(const kf_result *result, kf_row_order order);

#endif
