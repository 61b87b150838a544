// Keeps the turn in a static counter, which an early return leaves where it was.
#include "keyfit.h"
#include "parts.h"

bool kf_turn_counter_kept(const kf_grid *key, const kf_grid *lock) {
    static int turn;
    rows bumps = bumps_of(key);
    rows holes = holes_of(lock);
    for (; turn < 4; turn++) {
        if (turn_fits(&bumps, &holes)) {
            return true; // Slip: the counter is not reset on this path.
        }
        bumps = turned(&bumps);
    }
    turn = 0;
    return false;
}
