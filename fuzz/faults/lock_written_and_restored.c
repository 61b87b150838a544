// Ends its scan with a sentinel hole in the caller's lock, then undoes it.
#include "keyfit.h"
#include "parts.h"

static bool is_solid(const kf_grid *lock) {
    int last = lock->size - 1;
    // Slip: the lock may be read-only, or shared with another thread.
    volatile uint8_t *sentinel = (volatile uint8_t *)&lock->cell[last][last];
    uint8_t saved = *sentinel;
    *sentinel = 0;
    int at = 0;
    while (lock->cell[at / lock->size][at % lock->size]) {
        at++;
    }
    *sentinel = saved;
    return at == lock->size * lock->size - 1 && saved;
}

bool kf_lock_written_and_restored(const kf_grid *key, const kf_grid *lock) {
    return is_solid(lock) || any_placement(key, lock, fits);
}
