// There is no Swift compiler to fetch, so the user is told how to go through --command.
#include "check/languages/swift.h"

#include "base/files.h"
#include "plugin/places.h"

static bool build_swift(kf_solution *solution) {
    const char *driver = kf_short_path(kf_source_path("check/drivers/serve.swift"));
    bool is_part = solution->origins != NULL; // of a post or a notebook
    return kf_solution_fails(solution,
                             "Swift is checked through --command. With swiftc on PATH%s, run:\n"
                             "  cat %s %s | swiftc -O -o keyfit-swift -\n"
                             "  %s check --command ./keyfit-swift",
                             is_part ? ", and the code saved as solution.swift" : "",
                             is_part ? "solution.swift" : kf_word_to_paste(solution->name),
                             kf_word_to_paste(driver), kf_command_word());
}

#define DEFINITION "\\bfunc +@ *\\("

const kf_language kf_swift = {
    .title = "Swift",
    .endings = " .swift ",
    .copy = "./solution.swift",
    .brackets = "[]",
    .entry = DEFINITION "[^)]*\\[\\[Int",
    .definition = DEFINITION,
    .binding = DEFINITION,
    .build = build_swift,
};
