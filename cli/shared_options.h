// Options that several commands take, so that each is worded and bounded once.
#ifndef KF_SHARED_OPTIONS_H
#define KF_SHARED_OPTIONS_H

#include "base/options.h"
#include "base/text.h"
#include "puzzle/family.h"

// The argument of --family: names parted by commas, where `searched` stands for four. NULL gives
// the headline families. Dies listing the known names.
kf_family_list kf_parse_families(const char *text);

static inline kf_option kf_families_option(const char **text) {
    return (kf_option){"--family", "F,…", "the families, or searched (default: the headline six)",
                       .text = text};
}

#define KF_BUILD_HELP                                                                              \
    "A build is SOURCE[@REVISION][:WORD]…: a name in impl/ or the path of a .c, .cpp, .o, .a or\n" \
    ".so file; then a git revision; then a compiler and flags. For example: sieve@HEAD~1:gcc:-O2"

static inline kf_option kf_only_option(const char **only) {
    return (kf_option){"--only", "A,B", "builds, parted by commas (default: all of impl/)",
                       .text = only};
}

static inline kf_option kf_timeout_option(double *seconds) {
    *seconds = 1;
    return (kf_option){
        "--timeout",       "S",         "seconds that one call may take (default: 1)",
        .number = seconds, .low = 0.01, .high = 3600};
}

static inline kf_option kf_size_option(int *size) {
    return (kf_option){"--size",
                       "N",
                       "the size of key and lock (default: 20)",
                       .integer = size,
                       .low = KF_MIN_SIZE,
                       .high = KF_MAX_SIZE};
}

// check and race: a solution in another language needs a far longer limit than an implementation.
static inline kf_option kf_solution_timeout_option(double *seconds) {
    return (kf_option){"--timeout",
                       "S",
                       "seconds that one call may take (default: 3 to 10, by size and speed)",
                       .number = seconds,
                       .low = 0.1,
                       .high = 3600};
}

static inline kf_option kf_json_option(bool *json) {
    return (kf_option){"--json", NULL, "print the result as JSON", .flag = json};
}

#endif
