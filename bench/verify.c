#include "verify.h"

#include "generate.h"

#include <stdlib.h>

static const double SECONDS_A_POOL = 3;
static const double SECONDS_FOR_ALL_SIZES = 1;
enum { PUZZLES_OF_ALL_SIZES = 4000 };

static const kf_script *all_sizes(void) {
    static kf_script script;
    for (kf_random random = {1}; script.count < PUZZLES_OF_ALL_SIZES;) {
        kf_sketch sketch = kf_generate(&random);
        kf_call call = kf_call_of(&sketch.puzzle);
        call.at = kf_addresses_from((uint64_t)script.count / 16);
        kf_script_add(&script, call);
    }
    return &script;
}

bool kf_verify_pools(kf_build *build, const kf_pool *pools, int count, double timeout,
                     kf_pace *paces) {
    kf_judge judge = kf_bench_judge(timeout);
    kf_plugin plugin = {build, KF_TIMED, 0};
    bool right = kf_verify(plugin, false, all_sizes(), SECONDS_FOR_ALL_SIZES, &judge, NULL);
    for (int i = 0; right && i < count && !kf_interrupted(); i++) {
        kf_script script = {0};
        for (int j = 0; j < pools[i].count; j++) {
            kf_script_add(&script,
                          (kf_call){pools[i].puzzles[j], .opens = pools[i].opens[j], .times = 1});
        }
        right = kf_verify(plugin, false, &script, SECONDS_A_POOL, &judge, &paces[i]);
        free(script.calls);
    }
    if (right && kf_interrupted()) {
        exit(KF_EXIT_INTERRUPTED);
    }
    return right;
}
