// Families of random puzzles. docs/commands.md defines each.
#ifndef KF_FAMILY_H
#define KF_FAMILY_H

#include "puzzle/placement.h"
#include "puzzle/random.h"

typedef struct {
    const char *name;
    kf_puzzle (*draw)(kf_random *random, int key_size, int lock_size);
    bool equally_likely; // are all its puzzles of one size
} kf_family;

// The first KF_HEADLINE_FAMILIES make the headline figures.
enum { KF_HEADLINE_FAMILIES = 6, KF_FAMILIES = 8 };
extern const kf_family kf_families[KF_FAMILIES];

// Its index in kf_families, or -1.
int kf_family_named(const char *name);

// Each cell a bump with a chance of `permille` in 1,000.
kf_grid kf_random_grid(kf_random *random, int size, int permille);

// One cell of the grid, each as likely as the next.
uint8_t *kf_random_cell(kf_random *random, kf_grid *grid);

// One at which the key covers some of the lock, each as likely as the next.
kf_placement kf_random_placement(kf_random *random, int key_size, int lock_size);

#endif
