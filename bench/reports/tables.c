#include "bench/reports/tables.h"

const kf_view kf_ranking_table = {
    .lines = KF_RANKING,
    .fits = true,
    .columns = {{KF_RANKING_TITLE, .title = "build"},
                {KF_TIME_WITH_INTERVAL, .scope = KF_OVERALL},
                {KF_TIME, .scope = KF_SEARCHED},
                {KF_TIME, .scope = KF_WORST},
                {KF_SPEED_UP, KF_OVERALL, .title = "speed-up"},
                {KF_WHOLE_TIME_A_PUZZLE, .title = "hyperfine"}},
};

const kf_view kf_family_table = {
    .lines = KF_RANKING,
    .fits = true,
    .columns = {{KF_LABEL, .title = "by family"}, {KF_TIME, .scope = KF_EACH_FAMILY}},
};

const kf_view kf_all_times_table = {
    "Time per puzzle, by Google Benchmark",
    .lines = KF_LADDER,
    .columns = {{KF_TITLE, .title = "build"},
                {KF_TIME_WITH_INTERVAL, .scope = KF_EACH_FAMILY},
                {KF_TIME_WITH_INTERVAL, .scope = KF_OVERALL},
                {KF_TIME_WITH_INTERVAL, .scope = KF_SEARCHED},
                {KF_TIME_WITH_INTERVAL, .scope = KF_WORST}},
};

const kf_view kf_speed_up_table = {
    "Speed-up over {baseline}",
    .lines = KF_LADDER,
    .columns = {{KF_LABEL, .title = "build"},
                {KF_SPEED_UP, .scope = KF_EACH_FAMILY},
                {KF_SPEED_UP, .scope = KF_OVERALL},
                {KF_SPEED_UP, .scope = KF_SEARCHED}},
};

const kf_view kf_floor_table = {
    "Time over the read floor",
    .lines = KF_LADDER,
    .columns = {{KF_LABEL, .title = "build"},
                {KF_OVER_FLOOR, .scope = KF_OVERALL},
                {KF_OVER_FLOOR, .scope = KF_SEARCHED},
                {KF_MOST_OVER_FLOOR, .title = "slowest family"},
                {KF_OVER_FLOOR, .scope = KF_WORST}},
};

const kf_view kf_process_table = {
    "Whole processes, by hyperfine",
    .lines = KF_LADDER,
    .columns = {{KF_LABEL, .title = "build"},
                {KF_WHOLE_PUZZLES, .title = "puzzles"},
                {KF_WHOLE_TIME, .title = "time ± standard deviation"},
                {KF_WHOLE_TIME_A_PUZZLE, .title = "per puzzle"}},
};

const kf_view kf_pair_table = {
    .by_scope = true,
    .fits = true,
    .columns = {{KF_SCOPE_TITLE, KF_OF_THE_LINE, .title = "family"},
                {KF_TIME_OF_A, KF_OF_THE_LINE, .title = "A"},
                {KF_TIME, KF_OF_THE_LINE, .title = "B"},
                {KF_RATIO, KF_OF_THE_LINE, .title = "B/A"},
                {KF_INTERVAL, KF_OF_THE_LINE, .title = "{confidence} interval"},
                {KF_DIRECTION, KF_OF_THE_LINE, .title = "B is"},
                {KF_PASSES_MARGIN, KF_OF_THE_LINE, .title = "margin"}},
};

const kf_view kf_against_a_table = {
    .lines = KF_RANKING,
    .fits = true,
    .columns = {{KF_TITLE, .title = "build"},
                {KF_TIME, .scope = KF_OVERALL},
                {KF_RATIO, KF_OVERALL, .title = "time/A"},
                {KF_INTERVAL, KF_OVERALL, .title = "{confidence} interval"},
                {KF_DIRECTION, KF_OVERALL, .title = "vs A"},
                {KF_PASSES_MARGIN, KF_OVERALL, .title = "margin"},
                {KF_TIME, .scope = KF_WORST}},
};

const kf_view kf_family_ratio_table = {
    .lines = KF_RANKING,
    .fits = true,
    .columns = {{KF_LABEL, .title = "time/A"},
                {KF_RATIO, .scope = KF_EACH_FAMILY},
                {KF_RATIO, .scope = KF_SEARCHED}},
};

const kf_view kf_trend_table = {
    "Commit by commit, each against the one above",
    .lines = KF_HISTORY,
    .fits = true,
    .columns = {{KF_REVISION, .title = "revision"},
                {KF_TIME, .scope = KF_OVERALL},
                {KF_RATIO, KF_STEP, .title = "ratio"},
                {KF_INTERVAL, KF_STEP, .title = "interval"},
                {KF_DIRECTION, KF_STEP, .title = "change"},
                {KF_SUBJECT, .title = "subject", .widest = 24}},
};

const kf_view kf_set_up_table = {
    .lines = KF_LADDER,
    .fits = true,
    .columns = {{KF_LABEL, .title = "build"},
                {KF_SET_UP, .title = "one-off set-up, not counted"},
                {KF_SHARE_OF_SET_UP, .title = "share of hyperfine's time"},
                {KF_UNSETTLED, .title = "its memory"}},
};

const kf_view kf_idea_table = {
    "The ideas",
    .lines = KF_LADDER,
    .columns = {{KF_LABEL, .title = "build"}, {KF_IDEA, .title = "idea"}},
};

const kf_view kf_build_table = {
    "The builds",
    .lines = KF_LADDER,
    .columns = {{KF_LABEL, .title = "build"},
                {KF_MET, .title = "different puzzles timed"},
                {KF_COMPILER, .title = "compiler"},
                {KF_COMMIT, .title = "commit"},
                {KF_FLAGS, .title = "flags"}},
};
