#include "plugin/counting.h"

#include "plugin/cache.h"
#include "plugin/places.h"

#include <glib.h>

static bool run_quietly(kf_step step, const char *flags, const char *file, kf_text *made) {
    kf_argv_split(&step.arguments, flags);
    kf_argv_add(&step.arguments, file);
    g_autofree char *messages = NULL;
    return kf_run_cached(step, made, &messages);
}

void kf_counting_flags(const kf_build *build, kf_argv *compiling, kf_argv *linking) {
    enum { FIRST_WITH_BRANCHES = 12 };
    const kf_compiler *compiler = &build->compiler;
    kf_text object;
    kf_text probe;
    if (!compiler->is_clang || compiler->major < FIRST_WITH_BRANCHES ||
        !run_quietly((kf_step){compiler, .name = "profile.o"}, "-fPIC -c",
                     kf_source_path("harness/plugin/linked/profile.c"), &object) ||
        !run_quietly((kf_step){compiler, .name = "profile.so"},
                     "-shared -Wl,-z,defs -fprofile-instr-generate", object.text, &probe)) {
        return;
    }
    kf_argv_split(compiling, "-fprofile-instr-generate -fcoverage-mapping");
    kf_argv_add(
        compiling,
        kf_format("-fcoverage-prefix-map=%s=" KF_RECORDED_ROOT "/", kf_source_path("")).text);
    kf_argv_add(linking, "-fprofile-instr-generate");
    kf_argv_add(linking, object.text);
}
