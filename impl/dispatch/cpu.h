// Which instruction sets this CPU and its operating system run. It asks the CPU itself, so that
// libkeyfit.a needs nothing from any compiler's run-time library.
#ifndef KF_CPU_H
#define KF_CPU_H

#include <stdbool.h>

#ifdef __x86_64__
#include <cpuid.h>

// The x86-64 microarchitecture level: 3 has AVX2, 4 has AVX-512; 1 stands for anything less.
static inline int kf_x86_level(void) {
    enum { YMM_STATE = 0x06, ZMM_STATE = 0xe6 };
    const unsigned basic = bit_SSE3 | bit_SSSE3 | bit_FMA | bit_CMPXCHG16B | bit_SSE4_1 |
                           bit_SSE4_2 | bit_MOVBE | bit_POPCNT | bit_XSAVE | bit_OSXSAVE | bit_AVX |
                           bit_F16C;
    const unsigned avx2 = bit_BMI | bit_AVX2 | bit_BMI2;
    const unsigned avx512 =
        bit_AVX512F | bit_AVX512DQ | bit_AVX512CD | bit_AVX512BW | (unsigned)bit_AVX512VL;
    unsigned a = 0;
    unsigned b = 0;
    unsigned c = 0;
    unsigned d = 0;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & basic) != basic ||
        !__get_cpuid(0x80000001, &a, &b, &c, &d) || !(c & bit_LZCNT) ||
        !__get_cpuid_count(7, 0, &a, &b, &c, &d) || (b & avx2) != avx2) {
        return 1;
    }
    unsigned saved = 0; // the registers that the operating system saves on a switch
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if ((saved & YMM_STATE) != YMM_STATE) {
        return 1;
    }
    return (b & avx512) == avx512 && (saved & ZMM_STATE) == ZMM_STATE ? 4 : 3;
}

// Level 4, and what Ice Lake and Zen 4 add to it for bytes and bits.
static inline bool kf_cpu_has_icelake(void) {
    const unsigned added =
        bit_AVX512VBMI | bit_AVX512VBMI2 | bit_AVX512BITALG | bit_AVX512VPOPCNTDQ | bit_GFNI;
    unsigned a = 0;
    unsigned b = 0;
    unsigned c = 0;
    unsigned d = 0;
    return kf_x86_level() >= 4 && __get_cpuid_count(7, 0, &a, &b, &c, &d) && (c & added) == added;
}
#else
static inline int kf_x86_level(void) {
    return 0;
}

static inline bool kf_cpu_has_icelake(void) {
    return false;
}
#endif

static inline bool kf_cpu_has_neon(void) {
#ifdef __aarch64__
    return true;
#else
    return false;
#endif
}

#endif
