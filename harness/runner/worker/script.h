// A script is the calls that one process makes of one build, in order.
#ifndef KF_SCRIPT_H
#define KF_SCRIPT_H

#include "base/console.h"
#include "puzzle/grid.h"
#include "puzzle/random.h"

// What a local, or a block from malloc, holds if it is read before it is written.
typedef enum { KF_PATTERN, KF_ZEROS, KF_ONES, KF_AS_LEFT, KF_FILLINGS } kf_filling;

// Where the grids lie, and what lies in unset memory. A grid's type allows any multiple of 4,
// modulo 64.
enum { KF_LAST_ADDRESS = 60 }; // also a mask: its bits make the multiples of 4 below 64
typedef struct {
    uint8_t key, lock;
    bool same;       // one grid is both; the puzzle's two are then equal
    uint8_t filling; // a kf_filling
} kf_addresses;

typedef struct {
    kf_puzzle puzzle;
    kf_addresses at;
    bool opens;     // by the rule
    uint64_t times; // in a row
    bool varied;    // on another puzzle each time: see kf_variation
} kf_call;

typedef struct {
    kf_call *calls; // to be freed
    int count, room;
} kf_script;

enum { KF_LONGEST_SCRIPT = 1 << 17, KF_MOST_LOADED = 2 * KF_LONGEST_SCRIPT };

// Those of one stretch of calls: any two, with the edge of an inaccessible page favoured. The first
// stretch has the plainest, so that a table which a first call makes is filled with the pattern.
kf_addresses kf_addresses_from(uint64_t seed, uint64_t stretch);

// The same for a long series of cheap calls. Filling costs more than a fast check does, so in most
// stretches memory is left as it is.
enum { KF_STRETCH = 64 };
kf_addresses kf_addresses_in_series(uint64_t seed, uint64_t number);

// So many steps bring each grid to every address, and bring every filling.
enum { KF_ADDRESS_STEPS = 16 };
kf_addresses kf_addresses_at_step(int step);

// One call at the plainest addresses, with the reference's answer.
kf_call kf_call_of(const kf_puzzle *puzzle);

// The cheapest call, that many times. It stands for calls of which only the number is known.
kf_call kf_filler(uint64_t times);

// The call that a varied one makes that time, from 0. None comes twice in 2^18.
kf_call kf_variation(const kf_call *call, uint64_t time);

void kf_script_add(kf_script *script, kf_call call);
kf_script kf_script_copy(const kf_call *calls, int count);
uint64_t kf_total_calls(const kf_script *script);

#endif
