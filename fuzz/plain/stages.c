// The plain worker's schedule. In each round the timed build gets:
//
//   1. the puzzles that libFuzzer has just given the sanitised one
//   2. a share of the sweep and of the bulk stage: four to one, until the sweep is whole
//   3. libFuzzer's notable puzzles again, at every address
//   4. now and then, long runs
//
// The first rounds are small, so that a short run is mostly libFuzzer's. Its part doubles from one
// puzzle to 256, and the share grows as FIRST_SHARES says, until it is 72 times that.
#include "fuzz/plain/stages.h"

#include "fuzz/answer.h"
#include "fuzz/series.h"
#include "puzzle/family.h"
#include "runner/worker/call.h"

#include <unistd.h>

static const uint64_t FIRST_SHARES[] = {0, 0, 0, 0, 1, 4, 16, 64, 256, 1024, 4096, 16384};
enum { FULL_SHARE = 72 * KF_FULL_ROUND };

// Runs of 2^8 calls come in each round from this one on. Runs of 2^16 take far longer, so they come
// ever more rarely: in these rounds, and then once in every LONGEST_GAP.
enum { FIRST_LONG_RUNS = 10, LONGEST_GAP = 128 };
static const uint64_t FIRST_LONGEST_RUNS[] = {10, 11, 14, 23, 50, 131};

// A prime, so that the sample meets every position in a group of puzzles.
enum { REFERENCE_EVERY = 1021 };

static kf_fuzz_job *job;
static kf_puzzle_series sweep, bulk;

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static void hold_to_reference(bool opens) {
    kf_assert_oracle_agrees(&(kf_puzzle){*kf_own_grids.key, *kf_own_grids.lock}, opens);
}

static void place_key(const kf_bit_puzzle *puzzle, kf_addresses at) {
    kf_place_grids(at);
    kf_write_cells(&puzzle->key, KF_BUMP, kf_own_grids.writable_key);
}

// The key is in place already.
static void play_lock(const kf_bit_puzzle *puzzle, bool opens, uint32_t times) {
    kf_call_log *log = &job->logs[KF_TIMED];
    kf_logged_call *call = kf_logged(log, log->count++);
    call->puzzle = *puzzle;
    call->opens = opens;
    call->at = kf_own_grids.at;
    call->times = 0;
    kf_write_cells(&puzzle->holes, KF_HOLE, kf_own_grids.writable_lock);
    do {
        call->times++;
        if (!kf_answers_rightly(0, opens)) {
            hold_to_reference(opens);
            _exit(KF_EXIT_WRONG);
        }
    } while (call->times < times && !kf_is_told_to_stop());
}

static void play(const kf_bit_puzzle *puzzle, bool opens, kf_addresses at, uint32_t times) {
    place_key(puzzle, at);
    play_lock(puzzle, opens, times);
}

// Even when the time is up: the timed build misses none of them.
static void follow_libfuzzer(void) {
    while (job->puzzles[KF_LIBFUZZER] < job->sanitised) {
        const kf_logged_call *call =
            kf_logged(&job->logs[KF_SANITISED], job->puzzles[KF_LIBFUZZER]);
        kf_count_up(&job->puzzles[KF_LIBFUZZER], 1);
        play(&call->puzzle, call->opens, call->at, 1);
    }
}

static void play_at_every_address(uint64_t most_calls) {
    while (job->readdressed < job->sanitised && most_calls >= KF_ADDRESS_STEPS &&
           !kf_is_told_to_stop()) {
        const kf_logged_call *call = kf_logged(&job->logs[KF_SANITISED], job->readdressed++);
        for (int step = 0; call->is_notable && step < KF_ADDRESS_STEPS; step++, most_calls--) {
            play(&call->puzzle, call->opens, kf_addresses_at_step(step), 1);
        }
    }
}

// The jobs deal out the groups of a series among them.
static uint64_t number_in_series(uint64_t own_number, uint64_t group_size) {
    uint64_t group = own_number / group_size * (uint64_t)job->plan.jobs + (uint64_t)job->index;
    return group * group_size + own_number % group_size;
}

static uint64_t left_of_sweep(void) {
    int placements = (KF_PLACEMENTS - job->index + job->plan.jobs - 1) / job->plan.jobs;
    return KF_SWEEP_GROUP * (uint64_t)placements - job->puzzles[KF_SWEEP];
}

// Goes on with that stage for so many puzzles. Each group of them shares a key.
static void play_series(kf_stage stage, kf_puzzle_series *series, uint64_t count) {
    uint64_t group = stage == KF_SWEEP ? KF_SWEEP_GROUP : KF_BULK_GROUP;
    uint64_t seed = kf_series_seed(job);
    uint64_t first = job->puzzles[stage];
    for (uint64_t number = first; number < first + count && !kf_is_told_to_stop(); number++) {
        if (stage == KF_SWEEP) {
            kf_make_sweep_puzzle(series, number_in_series(number, group));
        } else {
            kf_make_bulk_puzzle(series, number_in_series(number, group));
        }
        kf_count_up(&job->puzzles[stage], 1);
        kf_count_up(&job->opened, series->opens);
        if (number == first || number % group == 0) {
            place_key(&series->puzzle, kf_addresses_in_series(seed, number));
        }
        play_lock(&series->puzzle, series->opens, 1);
        if (number % REFERENCE_EVERY == 1) {
            hold_to_reference(series->opens);
        }
    }
}

static void repeat(kf_bit_puzzle puzzle, uint32_t times) {
    if (!kf_is_told_to_stop()) {
        play(&puzzle, kf_quick_answer(&puzzle), (kf_addresses){.filling = KF_AS_LEFT}, times);
    }
}

// The key lies wholly on the lock, so every cell of it counts. It has a hole and a bump.
static kf_bit_puzzle planted_inside(kf_random *random, int key_size, int lock_size) {
    kf_bit_grid key = kf_random_bits(random, key_size, 500);
    key.row[1] = (key.row[1] | 2) & ~UINT32_C(1);
    kf_placement at;
    at.turn = kf_below(random, 4);
    at.down = kf_between(random, 0, lock_size - key_size);
    at.right = kf_between(random, 0, lock_size - key_size);
    return (kf_bit_puzzle){key, kf_bits_placed(&key, lock_size, at)};
}

static kf_bit_puzzle of_any_size(kf_random *random, int largest) {
    int lock_size = kf_between(random, KF_MIN_SIZE, largest);
    int key_size = kf_percent(random, 50) ? lock_size : kf_between(random, KF_MIN_SIZE, lock_size);
    return planted_inside(random, key_size, lock_size);
}

static kf_bit_grid inverted(kf_bit_grid grid) {
    for (int row = 0; row < grid.size; row++) {
        grid.row[row] ^= kf_row_mask(grid.size);
    }
    return grid;
}

// Some puzzles stamp the cells that the repeated one does not, and it is asked until all those
// stamps have come due. That holds whatever the counter's period, if it is no longer than this.
static void bring_cells_back(kf_random *random, uint32_t distance, int largest) {
    kf_bit_puzzle repeated = of_any_size(random, largest);
    if (kf_percent(random, 25)) {
        kf_flip_any_bit(random, &repeated.holes);
    }
    repeat(of_any_size(random, KF_MAX_SIZE), 1);
    repeat((kf_bit_puzzle){inverted(repeated.key), inverted(repeated.holes)}, 1);
    repeat(planted_inside(random, repeated.key.size, repeated.holes.size), 1);
    repeat(repeated, distance);
}

// A large puzzle meets its own stamps, such as those of the placements that it has tried. The one
// in between is mostly the smallest, which overwrites the fewest.
static void bring_puzzle_back(kf_random *random, uint32_t distance, int largest) {
    int lock_size = kf_between(random, KF_MAX_SIZE - 4, KF_MAX_SIZE);
    kf_bit_puzzle returning =
        planted_inside(random, kf_between(random, KF_MIN_SIZE, lock_size), lock_size);
    int size_between = kf_percent(random, 75) ? KF_MIN_SIZE : largest;
    repeat(returning, 1);
    repeat(of_any_size(random, size_between), distance - 1);
    repeat(returning, 1);
}

// For counters that wrap. A check may stamp its scratch space with the number of the call, to save
// clearing it, and when that number comes round again, old stamps pass for new. So the stamps must
// be left alone for `distance` calls, and one puzzle is repeated in between. A slow build never
// gets to the later rounds, so those can afford to repeat a larger one.
static void play_long_runs(uint64_t round, uint32_t distance) {
    kf_random random = {kf_series_seed(job) + number_in_series(round, 1)};
    int largest = (int)least(round / 2, KF_MAX_SIZE);
    bring_cells_back(&random, distance, largest);
    bring_puzzle_back(&random, distance, largest);
    bring_puzzle_back(&random, distance - 1, largest); // for a counter that skips 0
}

static bool has_longest_runs(uint64_t round) {
    uint64_t latest = 0;
    for (int i = 0; i < KF_COUNT(FIRST_LONGEST_RUNS) && FIRST_LONGEST_RUNS[i] <= round; i++) {
        latest = FIRST_LONGEST_RUNS[i];
    }
    return (round - latest) % LONGEST_GAP == 0;
}

static void play_own_stages(uint64_t round) {
    uint64_t share = round < KF_COUNT(FIRST_SHARES) ? FIRST_SHARES[round] : FULL_SHARE;
    uint64_t puzzles = least(share, kf_puzzles_left(job));
    uint64_t four_fifths = puzzles - puzzles / 5;
    uint64_t of_sweep = least(four_fifths, left_of_sweep());
    play_series(KF_SWEEP, &sweep, of_sweep);
    play_series(KF_BULK, &bulk, puzzles - of_sweep);
    play_at_every_address(job->is_last_round ? UINT64_MAX : share);
    if (round >= FIRST_LONG_RUNS && kf_puzzles_left(job) > 0) {
        play_long_runs(round, 1 << 8);
        if (has_longest_runs(round)) {
            play_long_runs(round, 1 << 16);
        }
    }
}

// A table is made in a round or two, but memory that keeps growing does so in each.
typedef struct {
    long mb;    // after the latest round
    int rounds; // in which it rose
} growth;

static void follow_growth(growth *memory) {
    long now = kf_memory_mb(getpid());
    memory->rounds += now > memory->mb;
    memory->mb = now;
}

// A short run may end before it has reached the limit. What took more calls than these to come by
// is growing too slowly to chase.
static bool is_worth_chasing(growth memory) {
    enum { FEWEST_ROUNDS = 5, MOST_CALLS = 1 << 20 };
    return memory.rounds >= FEWEST_ROUNDS && kf_own_pulse->plugins->calls <= MOST_CALLS &&
           memory.mb > KF_GROWTH_TO_SUSPECT_MB;
}

void kf_play_stages(kf_fuzz_job *own_job) {
    job = own_job;
    job->logs[KF_TIMED].first = job->logs[KF_TIMED].count;
    sweep.seed = kf_series_seed(job);
    bulk.seed = ~kf_series_seed(job);
    growth memory = {0};
    for (bool is_last = false; !is_last;) {
        kf_await_baton(job, KF_TIMED);
        follow_libfuzzer();
        if (job->plan.mode == KF_ALL_STAGES) {
            play_own_stages(job->rounds++);
        }
        follow_growth(&memory);
        is_last = job->is_last_round;
        if (!is_last) {
            kf_pass_baton(job, KF_SANITISED);
        }
    }
    if (is_worth_chasing(memory)) {
        kf_fail(KF_GROWS, "");
    }
}
