/* keyfit: does this key open this lock?
 *
 * The key may be turned by quarter turns, never mirrored, and slid by whole cells to any position,
 * partly or wholly off the lock. It opens the lock if, at some placement, every hole of the lock
 * holds a bump of the key and no bump of the lock does. So a lock with no holes always opens.
 */
#ifndef KEYFIT_H
#define KEYFIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define KF_MIN_SIZE 3
#define KF_MAX_SIZE 20

typedef struct {
    int size;
    uint8_t cell[20][20]; /* [row][column], 0 (hole) or 1 (bump); cells outside size are 0 */
} kf_grid;

/* The fastest check that this CPU runs. It allocates nothing, writes to neither grid, and may be
 * called from many threads at once.
 *
 * It requires, and does not test, that:
 *   - 3 <= key->size <= lock->size <= 20;
 *   - every cell inside a grid's size is 0 or 1;
 *   - every cell outside it is 0, so start from a zeroed grid.
 * On other grids its behaviour is undefined: pass untrusted ones to kf_invalid first. */
bool kf_opens(const kf_grid *key, const kf_grid *lock);

/* NULL if the grids meet what kf_opens requires; else a static sentence that names the first
 * requirement that they break. */
const char *kf_invalid(const kf_grid *key, const kf_grid *lock);

/* The name of the implementation that kf_opens uses on this CPU. */
const char *kf_opens_name(void);

/* keyfit builds NAME.c with KF_ENTRY set to kf_NAME, so that a wrong signature does not compile. */
#ifdef KF_ENTRY
bool KF_ENTRY(const kf_grid *key, const kf_grid *lock);
#endif

#ifdef __cplusplus
}
#endif

#endif
