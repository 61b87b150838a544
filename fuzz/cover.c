#include "cover.h"

#include "campaign.h"
#include "plugin.h"

#include <math.h>
#include <stdlib.h>

int kf_cover(uint64_t puzzles) {
    kf_impls impls = kf_select(NULL);
    kf_build(&impls, KF_COVERED);
    kf_campaign campaign = {.impls = &impls,
                            .mode = KF_STRUCTURED,
                            .seed = 1,
                            .most_puzzles = puzzles,
                            .seconds = INFINITY,
                            .timeout = 10,
                            .jobs = 1,
                            .quiet = true};
    kf_finding finding;
    if (kf_campaign_next(&campaign, &finding)) {
        kf_note("%s fails: run fuzz", finding.impl->label);
        return KF_EXIT_WRONG;
    }
    for (int who = 0; who < impls.count; who++) {
        printf("%s-0.so\n", impls.items[who].plugin.text);
    }
    free(impls.items);
    return KF_EXIT_OK;
}
