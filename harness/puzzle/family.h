// Families of random puzzles. docs/commands.md defines each.
#ifndef KF_FAMILY_H
#define KF_FAMILY_H

#include "puzzle/bit_grid.h"
#include "puzzle/random.h"

typedef struct {
    const char *name;
    kf_bit_puzzle (*draw)(kf_random *random, int key_size, int lock_size);
    const char *description;
    bool is_searched; // one of the four that no count of cells decides
    bool always_opens;
} kf_family;

// The first KF_HEADLINE_FAMILIES make the headline figures.
enum { KF_SEARCHED_FAMILIES = 4, KF_HEADLINE_FAMILIES = 6, KF_FAMILIES = 8 };
extern const kf_family kf_families[KF_FAMILIES];

// Some of them, by their indexes, each at most once.
typedef struct {
    int count;
    int at[KF_FAMILIES];
} kf_family_list;

kf_family_list kf_headline_families(void);

// Its index in kf_families, or -1.
int kf_family_named(const char *name);

// Where the puzzles of `gen --seed` begin. The timer and `profile` take those of the usual seed.
enum { KF_USUAL_SEED = 1 };
kf_random kf_seed_family(int family, uint64_t seed);

// The family's next puzzle.
kf_puzzle kf_sample_puzzle(kf_random *random, int family, int key_size, int lock_size);

// Each cell is a bump, or each bit set, with a chance of `permille` in 1,000.
kf_grid kf_random_grid(kf_random *random, int size, int permille);
kf_bit_grid kf_random_bits(kf_random *random, int size, int permille);

// One cell of the grid, each as likely as the next.
uint8_t *kf_random_cell(kf_random *random, kf_grid *grid);
void kf_flip_any_bit(kf_random *random, kf_bit_grid *grid);

#endif
