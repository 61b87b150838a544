#include "fuzz/worker/ask.h"

#include "reference/reference.h"
#include "runner/call.h"

enum { MEMORY_CHECK_EVERY = KF_LONGEST_SCRIPT / 2 };
static const double SECONDS_OF_SETTING_UP = 0.1;

bool kf_put_to(kf_fuzz_job *job, int who, kf_stage stage, uint64_t number, bool opens) {
    kf_ledger *ledger = &job->ledgers[who];
    ledger->history[ledger->calls++ % KF_LONGEST_SCRIPT] = number * KF_STAGES + stage;
    kf_count_up(&ledger->puzzles[stage], 1);
    if (!kf_answers_rightly(who, opens)) {
        return false;
    }
    if (ledger->calls % MEMORY_CHECK_EVERY == 0) {
        kf_check_memory(); // while the history still has the call that leaked
    }
    return true;
}

void kf_hold_to_reference(const kf_puzzle *puzzle, bool opens) {
    if (kf_reference(&puzzle->key, &puzzle->lock) != opens) {
        kf_give_up(kf_format("no verdict: keyfit's quick oracle disagrees with its reference, "
                             "which is a bug in keyfit"));
    }
}

double kf_charge_for(int who, double seconds) {
    static bool has_set_up[KF_MAX_PLUGINS];
    if (seconds > SECONDS_OF_SETTING_UP && !has_set_up[who]) {
        has_set_up[who] = true;
        return 0;
    }
    return seconds;
}
