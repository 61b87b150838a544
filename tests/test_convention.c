// The checked call, by itself and under the commands. test_arm.sh tries that of AArch64 by itself.
#include "base/array.h"
#include "tests/precompiled.h"

#include "plugin/compiler.h"
#include "runner/worker/convention.h"

#include <fenv.h>

#ifdef __x86_64__
#define X87 "the x87 stack, as MMX code does without emms"
#define CASES(CASE)                                                                                \
    CASE(scratch, "xor %r11, %r11; pcmpeqb %xmm15, %xmm15; divps %xmm0, %xmm0", "nothing")         \
    CASE(zeroes_rbx, "xor %ebx, %ebx", "rbx")                                                      \
    CASE(keeps_frame, "mov %rsp, %rbp", "rbp")                                                     \
    CASE(halves_r12, "mov %r12d, %r12d", "r12")                                                    \
    CASE(swaps, "xchg %r13, %r15", "r13")                                                          \
    CASE(counts_r14, "inc %r14b", "r14")                                                           \
    CASE(sets_r15, "mov $1, %r15", "r15")                                                          \
    CASE(pops_more, "pop %rcx; push %rcx; push %rcx", "the stack pointer")                         \
    CASE(writes_near, "movb $0, 8(%rsp)", "the stack above its return address")                    \
    CASE(writes_far, "movb $0, 263(%rsp)", "the stack above its return address")                   \
    CASE(goes_down, "std", "the direction flag")                                                   \
    CASE(flushes, "movl $0x9f80, -8(%rsp); ldmxcsr -8(%rsp)", "the control bits of MXCSR")         \
    CASE(reads_zero, "movl $0x1fc0, -8(%rsp); ldmxcsr -8(%rsp)", "the control bits of MXCSR")      \
    CASE(notes_all, "movl $0x1fbf, -8(%rsp); ldmxcsr -8(%rsp)", "nothing")                         \
    CASE(narrows, "movw $0x7f, -8(%rsp); fldcw -8(%rsp)", "the x87 control word")                  \
    CASE(ends_mmx, "pxor %mm0, %mm0; emms", "nothing")                                             \
    CASE(frees_x87, "fld1; ffree %st(0)", "nothing")                                               \
    CASE(uses_mmx, "pxor %mm0, %mm0", X87)                                                         \
    CASE(leaves_x87, "fld1", X87)                                                                  \
    CASE(hides_x87, "fld1; fincstp", X87)

#define DEFINE(name, code, breach)                                                                 \
    kf_check_fn name;                                                                              \
    __asm__(".text; .globl " #name "; " #name ": " code "; mov $0x301, %eax; ret");
CASES(DEFINE)

static void expect(kf_check_fn *check, const char *breach) {
    uint64_t controls = kf_float_controls();
    kf_return result = kf_checked_call(check, NULL, NULL);
    assert_string_equal(result.breach ? result.breach : "nothing", breach);
    assert_int_equal(result.byte, 1);
    assert_false(result.dirty_uppers);
    assert_int_equal(kf_float_controls(), controls);
    assert_int_equal(__builtin_ia32_readeflags_u64() & 0x400, 0);
    volatile long double two = 2;
    assert_true(two * two == 4);
}

TEST(each_breach_is_named_and_undone) {
#define TRY(name, code, breach) expect(name, breach);
    CASES(TRY)
}

// Assembly that calls a right check, and what may follow it.
#define CALL_SKYLINE "push %rax; call kf_skyline@PLT; pop %rcx"
#define CLOBBER "mov $1, %r13"
#define CLOBBERED "r13"
#define NEGATE "neg %al"
#define CONTROLS "the control bits"
#else
#define CALL_SKYLINE "str x30, [sp, -16]!; bl kf_skyline; ldr x30, [sp], 16"
#define CLOBBER "mov x21, 1"
#define CLOBBERED "x21"
#define NEGATE "neg w0, w0"
#define CONTROLS "FPCR"
#endif

static const char *assembly(const char *name, const char *code) {
    return precompile(name, kf_intern("__asm__(\".text; .globl kf_%s; kf_%s: %s; %s; ret\");", name,
                                      name, CALL_SKYLINE, code));
}

#define FUZZ(builds) "fuzz", "--only", builds, UNSHRUNK(300)

TEST(every_command_that_verifies_names_the_cause) {
    const char *clobbers = assembly("clobbers", CLOBBER);
    const char *masks = assembly("masks", NEGATE);
    const char *both = kf_intern("%s,%s", clobbers, masks);
    outcome results[3] = {keyfit(EXHAUST(both))};
    fresh_saves(); // or the next would only replay what this one found
    results[1] = keyfit(FUZZ(both));
    fresh_saves();
    results[2] = keyfit("compare", clobbers, masks, BRIEFLY);
    for (int i = 0; i < KF_COUNT(results); i++) {
        assert_status(results[i], 1);
        const char *report = i < 2 ? results[i].out : results[i].err;
        assert_has(report, "clobbers breaks the calling convention: it changes " CLOBBERED ".");
        assert_has(report, "masks breaks the calling convention: it returns 255,");
    }
    check_verdict(results[0], "masks", "BREAKS the calling convention");
}

#ifdef __aarch64__
TEST(fuzz_names_each_kept_register_of_aarch64) {
    g_autoptr(GString) builds = g_string_new(assembly("flushes", "mov x9, 1 << 24; msr fpcr, x9"));
    g_string_append_printf(builds, ",%s",
                           assembly("scratch", "mov x17, 0; movi v16.2d, 0; mov v8.d[1], xzr"));
    for (int x = 19; x <= 29; x++) {
        g_string_append_printf(builds, ",%s",
                               assembly(kf_intern("x%d", x), kf_intern("mov x%d, 0", x)));
    }
    for (int v = 8; v <= 15; v++) {
        g_string_append_printf(builds, ",%s",
                               assembly(kf_intern("v%d", v), kf_intern("fmov d%d, xzr", v)));
    }
    outcome result = keyfit(FUZZ(builds->str));
    static const char breaks[] = "breaks the calling convention: it changes";
    for (int x = 19; x <= 29; x++) {
        assert_has(result.out, kf_intern("x%d %s x%d.", x, breaks, x));
    }
    for (int v = 8; v <= 15; v++) {
        assert_has(result.out, kf_intern("v%d %s the low half of v%d.", v, breaks, v));
    }
    assert_has(result.out, kf_intern("flushes %s FPCR.", breaks));
    check_verdict(result, "scratch", "agrees");
}
#endif

TEST(no_neighbour_gains_or_suffers_by_a_rounding_mode) {
    static const char rounding[] = "volatile int i = 0x1ffffff; volatile float f = (float)i;"
                                   "if (f %s 0x1p25F) return !kf_skyline(key, lock);";
    const char *round_down = kf_intern("int fesetround(int); fesetround(%d);", FE_DOWNWARD);
    outcome result =
        keyfit(FUZZ(check_that("a_in_call", round_down)), loader_that("b_at_load", round_down),
               check_that("needs_down", kf_intern(rounding, "==")),
               check_that("needs_nearest", kf_intern(rounding, "<")));
    assert_has(result.out, "a_in_call breaks the calling convention: it changes " CONTROLS);
    check_verdict(result, "b_at_load", "agrees");
    check_verdict(result, "needs_down", "WRONG");
    check_verdict(result, "needs_nearest", "agrees");
}

TEST(dirty_upper_halves_get_one_note_and_no_blame) {
    if (!kf_isa_of("_avx2", "").runs) {
        skip_because("It needs x86-64 with AVX2.");
    }
    const char *dirty = assembly("dirty", "vpcmpeqd %ymm9, %ymm9, %ymm9");
    const char *tidy = assembly("tidy", "vpcmpeqd %ymm9, %ymm9, %ymm9; vzeroupper");
    const char *both = kf_intern("%s,%s", dirty, tidy);
    outcome results[] = {keyfit(EXHAUST(both), "--shard", "1/16"),
                         keyfit(FUZZ(both), "--jobs", "2"),
                         keyfit("bench", tidy, dirty, BRIEFLY, "--benchmark_list_tests")};
    for (int i = 0; i < KF_COUNT(results); i++) {
        assert_status(results[i], 0);
        assert_has(results[i].err, "dirty leaves the upper halves");
        assert_lacks(strstr(results[i].err, "upper halves") + 1, "upper halves");
        assert_lacks(results[i].err, "tidy leaves");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
#ifdef __x86_64__
        FRESH_TEST(each_breach_is_named_and_undone),
#else
        FRESH_TEST(fuzz_names_each_kept_register_of_aarch64),
#endif
        FRESH_TEST(every_command_that_verifies_names_the_cause),
        FRESH_TEST(no_neighbour_gains_or_suffers_by_a_rounding_mode),
        FRESH_TEST(dirty_upper_halves_get_one_note_and_no_blame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
