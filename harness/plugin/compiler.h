// Compilers, and the flags that keyfit gives them.
#ifndef KF_COMPILER_H
#define KF_COMPILER_H

#include "base/spawn.h"

// A build comes in two flavours: for timing, and with sanitizers.
typedef enum { KF_TIMED, KF_SANITISED, KF_FLAVOURS } kf_flavour;

typedef enum { KF_NO_LANGUAGE, KF_C, KF_CXX, KF_OBJECT, KF_SHARED_OBJECT } kf_language_kind;

// By the ending of the file's name. An archive counts as an object.
kf_language_kind kf_language_of(const char *path);

static inline bool kf_is_source(kf_language_kind language) {
    return language == KF_C || language == KF_CXX;
}

typedef struct {
    const char *path;
    char version[48];     // "clang 22.1.6"
    const char *identity; // tells it from any other compiler, or release
    bool is_clang;
    int major;
} kf_compiler;

// By name on PATH, or by path. Under a recipe a missing gcc is fetched. False if there is no such
// program, or it is neither gcc nor clang.
bool kf_find_compiler(const char *name, kf_compiler *compiler);

// The checkout's compiler, or once installed the first of $CC, clang, cc and gcc that is on PATH.
// Dies if there is none.
const kf_compiler *kf_default_compiler(void);

// Each command asks the compiler what it is, and what it makes of each source's headers. That takes
// longer than most commands of the tests do, so they set $KEYFIT_HEADERS_DIGEST, which stands for
// both answers in every key.
bool kf_has_digest_of_headers(void);

// A key for the cache, of a command and all that changes what it means: the compiler, its
// environment and the CPU.
GChecksum *kf_key_of_command(const kf_compiler *compiler, GStrv arguments);

const char *kf_flavour_name(kf_flavour flavour);

// Those that every compiler gets for this flavour, as text.
const char *kf_flavour_flags(kf_flavour flavour);

// Those, and the ones that only some compilers know. A program has no use for the counters that
// libFuzzer follows, so they come only with `for_fuzzer`.
const char *kf_flags_of_compiler(const kf_compiler *compiler, kf_flavour flavour, bool for_fuzzer);

typedef struct {
    const char *suffix, *title, *flags;
    const char *extensions; // flags that add those of its instructions to any -march
    bool builds, runs;      // with this machine's compiler; on this CPU
} kf_isa;

// The instruction set that a file asks for: by defining KF_NEEDS_ICELAKE in its source, which may
// be "", or else by the end of its name.
kf_isa kf_isa_of(const char *name, const char *source);

// Dies, naming the cause, if the compiler does not know a flag or this CPU cannot run what it asks.
// Flags that have passed are remembered in the cache.
void kf_vet_flags(const kf_compiler *compiler, GStrv flags, kf_language_kind language);

#endif
