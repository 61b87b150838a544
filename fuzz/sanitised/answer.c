#include "fuzz/sanitised/answer.h"

#include "fuzz/job.h"
#include "fuzz/laws.h"
#include "puzzle/oracle.h"
#include "reference/reference.h"
#include "runner/worker.h"

enum { REFERENCE_EVERY = 31 };

static void check_with_reference(const kf_sketch *sketch, bool opens, int symmetry) {
    bool by_reference = kf_reference(&sketch->puzzle.key, &sketch->puzzle.lock);
    const char *broken = kf_broken_law(kf_reference, sketch, by_reference, symmetry);
    if (broken) {
        kf_record_failure(KF_BREAKS_LAW, broken);
    } else if (by_reference != opens) {
        kf_hold_to_reference(&sketch->puzzle, opens);
    }
}

bool kf_answer(const kf_sketch *sketch, const kf_bit_puzzle *bits) {
    static uint64_t answers;
    bool opens = kf_quick_answer(bits);
    if (answers % REFERENCE_EVERY == 0) {
        check_with_reference(sketch, opens, (int)(answers / REFERENCE_EVERY % KF_SYMMETRIES));
    }
    answers++;
    return opens;
}
