// Where keyfit's own files are, in a checkout's build folder or once installed. Both have bin/,
// lib/ and libexec/keyfit/ under one prefix, which is found from the running program. The paths are
// interned.
#ifndef KF_PLACES_H
#define KF_PLACES_H

#include "base/text.h"

bool kf_in_checkout(void);

// How the user should start a command that we suggest: "./run", "just" or "keyfit".
const char *kf_command_word(void);

// A file under the prefix, such as "bin/keyfit".
const char *kf_prefix_path(const char *relative);

// A worker program, or another file that lies with them.
#define KF_PLAIN_PROGRAM "keyfit-plain"
#define KF_SANITISED_PROGRAM "keyfit-sanitised"
const char *kf_worker_path(const char *name);

// A file that ships as source, by its path in the repository, such as "include/keyfit.h".
const char *kf_source_path(const char *relative);

// In the counts of branches those sources are recorded under this folder, so that an install can
// find its copies.
#define KF_RECORDED_ROOT "/keyfit-source"

// What can be rebuilt: build/cache in a checkout, else keyfit/ in the user's cache folder. If
// that cannot be written, it is a temporary folder.
const char *kf_cache_folder(void);

// A new, empty folder under the cache folder. It is removed when this process exits.
const char *kf_scratch_folder(void);

// What the user may want again, such as "fuzz/failures": under $KEYFIT_SAVE_DIR if that is set,
// else under the checkout, else under the user's cache folder.
const char *kf_save_path(const char *relative);

// The compilers that built a checkout; NULL once installed.
const char *kf_checkout_compiler(void);
const char *kf_checkout_cxx_compiler(void);

#endif
