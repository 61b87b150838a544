#include "cover.h"

#include "campaign.h"
#include "plugin.h"

#include <math.h>
#include <stdlib.h>

int kf_cover(uint64_t puzzles) {
    kf_builds builds = kf_select(NULL, NULL, 0);
    kf_make_plugins(&builds, KF_WANT_COVERED);
    kf_campaign campaign = {.builds = builds,
                            .flavour = KF_COVERED,
                            .judge = {.timeout = 10},
                            .mode = KF_STRUCTURED,
                            .seed = 1,
                            .most_puzzles = puzzles,
                            .seconds = INFINITY,
                            .jobs = 1};
    if (kf_campaign_next(&campaign) >= 0) {
        kf_note("a worker failed: run fuzz");
        return KF_EXIT_WRONG;
    }
    for (int i = 0; i < builds.count; i++) {
        puts(builds.items[i].plugins[KF_COVERED][0]);
    }
    free(builds.items);
    return KF_EXIT_OK;
}
