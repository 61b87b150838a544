// Tools that only some commands need are fetched on first use, when a recipe starts keyfit.
#ifndef KF_FETCH_H
#define KF_FETCH_H

#include "base/text.h"

// Only a checkout fetches, and only on x86-64. And may this process, which needs ./run as well?
bool kf_run_would_fetch(void);
bool kf_may_fetch(void);

// Finds the program in one of pixi.toml's environments, which is fetched if need be. Its path is
// interned; NULL if it cannot be had.
const char *kf_fetch(const char *environment, const char *program);

#endif
