// Run under qemu: the checked call names each thing that AAPCS64 asks a function to keep.
#include "runner/worker/convention.h"

#include <stdio.h>
#include <string.h>

#define CASES(CASE)                                                                                \
    CASE(scratch, "mov x9, 0; movi v16.2d, 0; mov v8.d[1], xzr", "nothing")                        \
    CASE(first, "mov x19, 0", "x19")                                                               \
    CASE(half, "mov w28, w28", "x28")                                                              \
    CASE(frame, "mov x29, sp", "x29")                                                              \
    CASE(first_vector, "fmov d8, xzr", "the low half of v8")                                       \
    CASE(last_vector, "fmov d15, d14", "the low half of v15")                                      \
    CASE(pointer, "sub sp, sp, 16", "the stack pointer")                                           \
    CASE(near, "strb wzr, [sp]", "its caller's stack")                                             \
    CASE(far, "strb wzr, [sp, 255]", "its caller's stack")                                         \
    CASE(rounding, "mov x9, 1 << 22; msr fpcr, x9", "FPCR")

#define DEFINE(name, code, breach)                                                                 \
    kf_check_fn name;                                                                              \
    __asm__(".text; .balign 4; .globl " #name "; " #name ": " code "; mov w0, 0x301; ret");
CASES(DEFINE)

static int expect(kf_check_fn *check, const char *breach) {
    uint64_t controls = kf_float_controls();
    kf_return result = kf_checked_call(check, NULL, NULL);
    const char *seen = result.breach ? result.breach : "nothing";
    printf("expected %s; saw %s\n", breach, seen);
    return strcmp(seen, breach) != 0 || result.byte != 1 || kf_float_controls() != controls;
}

int main(void) {
    int wrong = 0;
#define TRY(name, code, breach) wrong += expect(name, breach);
    CASES(TRY)
    return wrong;
}
