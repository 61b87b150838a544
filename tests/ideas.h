// Dropping small implementations into a folder that stands for impl/.
#ifndef KF_TEST_IDEAS_H
#define KF_TEST_IDEAS_H

#include "support.h"

#include <stdlib.h>

// An empty impl/ and no saved failures, for the commands that follow.
static inline kf_text fresh_impl_folder(void) {
    kf_text folder = kf_scratch_folder();
    setenv("KEYFIT_IMPL_DIR", folder.text, 1);
    fresh_saves();
    return folder;
}

// A check that runs `statements`, and then answers rightly.
static inline kf_text drop_idea(const char *folder, const char *name, const char *statements) {
    kf_text source = kf_format("// The idea of %s.\n#include \"keyfit.h\"\n"
                               "#include <stdio.h>\n#include <stdlib.h>\n"
                               "bool kf_%s(const kf_grid *key, const kf_grid *lock) {\n"
                               "    %s\n    return kf_opens(key, lock);\n}\n",
                               name, name, statements);
    return write_file(folder, kf_format("%s.c", name).text, source.text);
}

// A right check whose constructor runs `statements`.
static inline kf_text drop_loader(const char *folder, const char *name, const char *statements) {
    return drop_idea(folder, name,
                     kf_format("return kf_opens(key, lock); }\n"
                               "__attribute__((constructor)) static void load(void) { %s }\n"
                               "bool rest(const kf_grid *key, const kf_grid *lock) {",
                               statements)
                         .text);
}

// The line of a table that starts with this name.
static inline kf_text row_of(const char *output, const char *name) {
    const char *row = strstr(output, kf_format("\n  %s ", name).text);
    return row ? kf_format("%.*s", (int)strcspn(row + 1, "\n"), row + 1)
               : kf_format("%s", "no row");
}

#endif
