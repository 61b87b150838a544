// Solutions that were saved in CP949, or in any other legacy encoding. Which one is never guessed:
// their bytes are written as plain letters, so that a name is still a name.
#ifndef KF_SOURCES_LEGACY_H
#define KF_SOURCES_LEGACY_H

#include "check/languages/solution.h"

// If the source is not UTF-8, writes each such byte as, for example, _xB0.
void kf_spell_out_bytes(kf_solution *solution);

// If `shown` holds bytes that were so written, adds a line to `message` on how to mend the file.
void kf_explain_spelled_bytes(kf_text *message, const kf_solution *solution, const char *shown);

#endif
