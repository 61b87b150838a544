// Where a worker lays the grids for a call, so that a write or a stray read is seen.
#ifndef KF_GRIDS_H
#define KF_GRIDS_H

#include "runner/worker/failure.h"

typedef struct {
    const kf_grid *key, *lock;             // read-only, between inaccessible pages
    kf_grid *writable_key, *writable_lock; // the same memory
    kf_addresses at;
} kf_grids;

// As they were placed last.
extern kf_grids kf_own_grids;

// Puts the grids at those addresses, for the calls that follow. The caller writes their cells.
void kf_place_grids(kf_addresses at);

// The same for a call's addresses, with its puzzle written there.
void kf_present(const kf_call *call);

// The failure, if any, that it is to touch that address.
kf_failure kf_stray_access(const char *address, bool may_be_write);

#endif
