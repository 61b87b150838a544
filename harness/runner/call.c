#include "runner/call.h"

#include "base/array.h"
#include "runner/convention.h"

__attribute__((noinline)) void kf_fill_stack(kf_filling with) {
    // Not by memset, which the sanitizers' run-time would check byte by byte.
    typedef uint8_t block __attribute__((vector_size(16)));
    volatile block below[512];
    for (int i = 0; i < KF_COUNT(below); i++) {
        below[i] = (block){0} + kf_filling_byte(with);
    }
}

// Out of line, so that its text does not lie between the caller and the stack that is filled.
__attribute__((noinline)) static void record_breach(kf_return result) {
    kf_text detail = result.breach ? kf_format("changes %s", result.breach)
                                   : kf_format("returns %d, where a bool is 0 or 1", result.byte);
    kf_record_failure(KF_BREAKS_CONVENTION, detail.text);
}

bool kf_ask(int who, bool *answer) {
    kf_filling filling = kf_own_grids.at.filling;
    if (filling != KF_AS_LEFT) {
        kf_fill_stack(filling);
    }
    kf_enter(who);
    kf_return result = kf_checked_call(kf_checks[who], kf_own_grids.key, kf_own_grids.lock);
    kf_leave(who, 1);
    if (result.dirty_uppers) {
        kf_own_pulse->seen.dirty_uppers = true;
    }
    if (result.breach || result.byte > 1) {
        record_breach(result);
        return false;
    }
    *answer = result.byte;
    return true;
}

bool kf_answers_rightly(int who, bool opens) {
    bool answer = false;
    if (!kf_ask(who, &answer)) {
        return false;
    }
    if (answer != opens && !kf_own_pulse->plugins[who].is_floor) {
        kf_record_answer(answer);
        return false;
    }
    return true;
}
