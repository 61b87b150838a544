#include "bench.h"

#include "draw.h"
#include "files.h"
#include "measure.h"
#include "places.h"
#include "puzzles.h"
#include "reference.h"
#include "write.h"

int kf_worst(const char *name, const kf_climb_options *options) {
    static kf_measurement m;
    kf_build build = kf_build_named(name);
    if (build.is_floor) {
        kf_die("the read floor costs the same on every puzzle");
    }
    m = (kf_measurement){.processes = 4, .timeout = options->timeout, .climb = *options};
    kf_builds_add(&m.builds, &build);
    m.pool_count =
        kf_make_pools(&(kf_pool_choice){NULL, -1, options->largest, KF_POOL_SIZE}, m.pools);
    kf_note("searching for %g s", options->seconds);
    if (!kf_measure(&m)) {
        return KF_EXIT_WRONG;
    }
    kf_progress_clear();
    const kf_row *row = &m.rows[0];
    double cost = kf_estimate_of(&row->worst.nanoseconds).value;
    printf("The slowest puzzle found for %s takes %s, timed again in fresh processes:\n"
           "%s its mean over the six families, and %s the read floor.\n"
           "One puzzle repeated flatters the branch predictor, so a first call costs more.\n\n",
           build.label, kf_duration(cost).text,
           kf_times(cost / kf_estimate_of(&row->geomean.nanoseconds).value).text,
           kf_times(kf_estimate_of(&row->worst.over_floor).value).text);
    kf_draw(stdout, &row->summit.puzzle, kf_wants_colour(stdout));
    putchar('\n');
    kf_write_literals(stdout, &row->summit.puzzle, "[]");
    kf_call call = kf_call_of(&row->summit.puzzle);
    kf_text path = kf_save_script(KF_WORST_FOLDER, build.name, &(kf_script){&call, 1, 1});
    if (path.text[0]) {
        printf("\nSaved as %s. `bench` starts from it for its worst column.\n",
               kf_word_to_paste(kf_short_path(path.text).text).text);
    }
    return KF_EXIT_OK;
}
