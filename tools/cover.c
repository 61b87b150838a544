#include "cover.h"

#include "campaign.h"
#include "plugin.h"

#include <math.h>
#include <stdlib.h>

int kf_cover(uint64_t puzzles) {
    kf_builds builds = kf_select(NULL);
    kf_make_plugins(&builds, KF_COVERED);
    kf_campaign campaign = {.builds = &builds,
                            .mode = KF_STRUCTURED,
                            .seed = 1,
                            .most_puzzles = puzzles,
                            .seconds = INFINITY,
                            .timeout = 10,
                            .jobs = 1,
                            .quiet = true};
    kf_finding finding;
    if (kf_campaign_next(&campaign, &finding)) {
        kf_note("%s fails: run fuzz", finding.build->label);
        return KF_EXIT_WRONG;
    }
    for (int who = 0; who < builds.count; who++) {
        printf("%s-0.so\n", builds.items[who].plugin.text);
    }
    free(builds.items);
    return KF_EXIT_OK;
}
