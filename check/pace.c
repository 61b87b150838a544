#include "check/pace.h"

#include "puzzle/placement.h"

#include <math.h>

// The usual solution tries N² placements, at N² cells each.
#define USUAL_EXPONENT 4.0
#define STEEPEST_EXPONENT 12.0
#define NOISE_SECONDS 0.005

void kf_pace_add(kf_pace *pace, int size, double seconds) {
    pace->second_slowest[size] =
        fmax(pace->second_slowest[size], fmin(pace->slowest[size], seconds));
    pace->slowest[size] = fmax(pace->slowest[size], seconds);
}

// The largest timed size that is at most `size`, or 0.
static int timed_up_to(const kf_pace *pace, int size) {
    while (size > 0 && pace->timed[size] == 0) {
        size--;
    }
    return kf_max(size, 0);
}

static double exponent_between(const kf_pace *pace, int low, int high) {
    if (!low || pace->timed[high] < NOISE_SECONDS) {
        return USUAL_EXPONENT;
    }
    double exponent = log(pace->timed[high] / pace->timed[low]) / log((double)high / low);
    return fmin(fmax(exponent, 0), STEEPEST_EXPONENT);
}

// Between the timed sizes on either side, or else the last two.
static double exponent_at(const kf_pace *pace, int size) {
    int below = timed_up_to(pace, size);
    int above = size;
    while (above <= KF_MAX_SIZE && pace->timed[above] == 0) {
        above++;
    }
    if (above > below && above <= KF_MAX_SIZE) {
        return exponent_between(pace, below, above);
    }
    return exponent_between(pace, timed_up_to(pace, below - 1), below);
}

double kf_pace_predicted(const kf_pace *pace, int size) {
    int below = timed_up_to(pace, size);
    return below ? pace->timed[below] * pow((double)size / below, exponent_at(pace, size)) : 0;
}

double kf_pace_expected(const kf_pace *pace, int size) {
    double exponent = exponent_at(pace, size);
    double expected = kf_pace_predicted(pace, size);
    // Other puzzles may suit it worse. Far smaller ones would magnify their noise, so they count
    // only if nothing nearer is known.
    bool known = false;
    for (int other = size; other >= KF_MIN_SIZE; other--) {
        bool is_far_smaller = 4 * other < 3 * size;
        if (known && is_far_smaller) {
            break;
        }
        double growth = pow((double)size / other, fmin(exponent, USUAL_EXPONENT));
        expected = fmax(expected, pace->second_slowest[other] * growth);
        known |= pace->second_slowest[other] > 0 || pace->timed[other] > 0;
    }
    return expected;
}

// As a share of one turn's placements; 1 if none fits.
static double share_of_turn(const kf_puzzle *puzzle, int turn) {
    int first = 1 - puzzle->key.size;
    int span = puzzle->lock.size - first;
    for (int i = 0; i < span * span; i++) {
        if (kf_misfits(puzzle, (kf_placement){turn, first + i / span, first + i % span}) == 0) {
            return (double)i / (span * span);
        }
    }
    return 1;
}

// The share of the placements that a solution tries before one fits, in the usual order of turn,
// row and column. It is the mean over turning before and after sliding, and both ways round.
static double share_of_placements(const kf_puzzle *puzzle) {
    static const int orders[4][4] = {{0, 1, 2, 3}, {1, 2, 3, 0}, {0, 3, 2, 1}, {3, 2, 1, 0}};
    double shares[4];
    for (int turn = 0; turn < 4; turn++) {
        shares[turn] = share_of_turn(puzzle, turn);
    }
    double total = 0;
    for (int order = 0; order < 4; order++) {
        for (int i = 0; i < 4; i++) {
            double share = shares[orders[order][i]];
            total += share;
            if (share < 1) {
                break; // it fits in this turn
            }
        }
    }
    return total / (4 * 4); // four orders, of four turns
}

double kf_pace_estimate(const kf_pace *pace, const kf_puzzle *puzzle) {
    double expected = kf_pace_expected(pace, puzzle->lock.size);
    if (expected < 10 * NOISE_SECONDS) {
        return expected; // a closer estimate would cost more than the call
    }
    double fixed = pace->small_key_share > 0 ? fmin(pace->small_key_share, 1) : 1;
    double area = pow((double)puzzle->key.size / puzzle->lock.size, 2);
    return expected * (fixed + (1 - fixed) * area) * fmax(0.1, share_of_placements(puzzle));
}
