#include "plugin/counting.h"

#include "plugin/cache.h"
#include "plugin/places.h"

#include <stdlib.h>
#include <string.h>

static bool has_profile_flags(const kf_build *build) {
    for (int i = 0; i < build->flags.count; i++) {
        const char *flag = build->flags.words[i];
        if (kf_starts_with(flag, "-f") && (strstr(flag, "profile") || strstr(flag, "-fcoverage"))) {
            return true;
        }
    }
    return false;
}

static bool run_quietly(const kf_build *build, kf_step step, const char *flags, const char *file,
                        kf_text *made) {
    kf_argv_add(&step.command, build->compiler.path.text);
    kf_argv_split(&step.command, flags);
    kf_argv_add(&step.command, file);
    char *messages = NULL;
    bool ran = kf_run_cached(step, made, &messages);
    free(messages);
    return ran;
}

void kf_counting_flags(const kf_build *build, kf_argv *compiling, kf_argv *linking) {
    enum { FIRST_WITH_BRANCHES = 12 };
    kf_text object;
    kf_text probe;
    if (!build->compiler.is_clang || build->compiler.major < FIRST_WITH_BRANCHES ||
        has_profile_flags(build) ||
        !run_quietly(build, (kf_step){.name = "profile.o", .searched = &(kf_argv){0}}, "-fPIC -c",
                     kf_source_path("harness/plugin/linked/profile.c").text, &object) ||
        !run_quietly(build, (kf_step){.name = "profile.so"},
                     "-shared -Wl,-z,defs -fprofile-instr-generate", object.text, &probe)) {
        return;
    }
    kf_argv_split(compiling, "-fprofile-instr-generate -fcoverage-mapping");
    kf_argv_add(
        compiling,
        kf_format("-fcoverage-prefix-map=%s=" KF_RECORDED_ROOT "/", kf_source_path("").text).text);
    kf_argv_add(linking, "-fprofile-instr-generate");
    kf_argv_add(linking, object.text);
}
