#include "runner/worker/convention.h"

// In the assembly file of each architecture. It puts a mark in every register that a call must
// keep, and on the stack above the call, and looks for them afterwards. It returns:
//
//   bits 0 to 7   the byte that `check` returned
//   bit 8 + N     kept[N] was changed
//   bit 31        the upper halves are dirty
uint32_t kf_call_marked(const kf_grid *key, const kf_grid *lock, kf_check_fn *check, bool has_avx);

#ifdef __x86_64__
static const char *const kept[] = {"rbx",
                                   "rbp",
                                   "r12",
                                   "r13",
                                   "r14",
                                   "r15",
                                   "the stack pointer",
                                   "the stack above its return address",
                                   "the direction flag",
                                   "the x87 stack, as MMX code does without emms"};

static const char *name_of_controls(uint64_t changed) {
    return (uint32_t)changed ? "the control bits of MXCSR" : "the x87 control word";
}

static bool has_avx(void) {
    return __builtin_cpu_supports("avx");
}
#else
static const char *const kept[] = {"x19",
                                   "x20",
                                   "x21",
                                   "x22",
                                   "x23",
                                   "x24",
                                   "x25",
                                   "x26",
                                   "x27",
                                   "x28",
                                   "x29",
                                   "the low half of v8",
                                   "the low half of v9",
                                   "the low half of v10",
                                   "the low half of v11",
                                   "the low half of v12",
                                   "the low half of v13",
                                   "the low half of v14",
                                   "the low half of v15",
                                   "the stack pointer",
                                   "its caller's stack"};

static const char *name_of_controls(uint64_t changed) {
    (void)changed;
    return "FPCR";
}

static bool has_avx(void) {
    return false;
}
#endif

kf_return kf_checked_call(kf_check_fn *check, const kf_grid *key, const kf_grid *lock) {
    static uint64_t controls = UINT64_MAX; // they are slow to read
    if (controls == UINT64_MAX) {
        controls = kf_float_controls();
    }
    uint32_t bits = kf_call_marked(key, lock, check, has_avx());
    uint64_t left = kf_float_controls();
    if (left != controls) {
        kf_set_float_controls(controls);
    }
    kf_return result = {.byte = (uint8_t)bits, .dirty_uppers = bits >> 31};
    uint32_t changed = (bits & INT32_MAX) >> 8;
    if (changed) {
        result.breach = kept[__builtin_ctz(changed)];
    } else if (left != controls) {
        result.breach = name_of_controls(left ^ controls);
    }
    return result;
}
