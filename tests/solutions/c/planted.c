// Several faults in one build. $FAULT picks one.
#include "alias.c"
#include "align8.c"
#include "uninit.c"
#include "uninit_local.c"

#include <stdlib.h>
#include <string.h>

static int seen[7];
static bool found;

bool kf_planted(const kf_grid *key, const kf_grid *lock) {
    const char *fault = getenv("FAULT");
    bool opens = kf_opens(key, lock);
    if (!strcmp(fault, "overrun")) return opens + ((volatile int *)seen)[lock->size];
    if (!strcmp(fault, "alias")) return kf_alias(key, lock);
    if (!strcmp(fault, "align8")) return kf_align8(key, lock);
    if (!strcmp(fault, "uninit")) return kf_uninit(key, lock);
    if (!strcmp(fault, "uninit_local")) return kf_uninit_local(key, lock);
    if (!strcmp(fault, "address")) return opens != ((uintptr_t)key % 64 == 60 && (uintptr_t)lock % 64 == 36);
    if (!strcmp(fault, "one_grid")) return opens && !(key == lock && key->size > 4);
    if (!strcmp(fault, "state")) return found |= opens;
    if (!strcmp(fault, "exit")) exit(-1);
    return true;
}
