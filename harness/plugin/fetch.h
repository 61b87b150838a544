// Tools that only some commands need are fetched on first use, when keyfit is started by ./run.
#ifndef KF_FETCH_H
#define KF_FETCH_H

#include "text.h"

bool kf_may_fetch(void);

// Finds the program in one of pixi.toml's environments, which is fetched if need be.
bool kf_fetch(const char *environment, const char *program, kf_text *path);

#endif
