// Found in place of the compiler's header: SIMDe's portable intrinsics under their real names, and
// those that impl/ uses and SIMDe 0.8 lacks or is slow at.
#ifndef KF_IMMINTRIN_H
#define KF_IMMINTRIN_H

#define SIMDE_NO_NATIVE
#define SIMDE_NO_INLINE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#include <simde/x86/gfni.h>

// Each is a loop over lanes, which would take long to compile again for every call.
#define KF_EMULATED static __attribute__((noinline, unused))

// NOLINTBEGIN(bugprone-reserved-identifier): these are Intel's names.
typedef simde__mmask16 __mmask16;

typedef union {
    __m512i all;
    uint8_t byte[64];
    uint32_t word[16];
    uint64_t block[8];
} kf_lanes;

KF_EMULATED __m512i _mm512_alignr_epi32(__m512i high, __m512i low, int count) {
    kf_lanes both[2] = {{low}, {high}};
    kf_lanes result;
    for (int i = 0; i < 16; i++) {
        int from = i + count % 16;
        result.word[i] = both[from / 16].word[from % 16];
    }
    return result.all;
}

KF_EMULATED __m512i _mm512_lzcnt_epi32(__m512i v) {
    kf_lanes result = {v};
    for (int i = 0; i < 16; i++) {
        result.word[i] = result.word[i] ? (uint32_t)__builtin_clz(result.word[i]) : 32;
    }
    return result.all;
}

KF_EMULATED __m512i _mm512_mask_compress_epi8(__m512i rest, uint64_t lanes, __m512i v) {
    kf_lanes from = {v};
    kf_lanes result = {rest};
    for (int to = 0; lanes; lanes &= lanes - 1) {
        result.byte[to++] = from.byte[__builtin_ctzll(lanes)];
    }
    return result.all;
}

static inline uint64_t _mm512_mask_testn_epi8_mask(uint64_t lanes, __m512i a, __m512i b) {
    return lanes & ~_mm512_test_epi8_mask(a, b);
}

// SIMDe's own shifts by 64 for a count of 0, which UBSan rightly stops.
#undef _mm512_multishift_epi64_epi8
KF_EMULATED __m512i _mm512_multishift_epi64_epi8(__m512i counts, __m512i v) {
    kf_lanes from = {v};
    kf_lanes result = {counts};
    for (int i = 0; i < 64; i++) {
        uint64_t block = from.block[i / 8];
        int count = result.byte[i] % 64;
        result.byte[i] = (uint8_t)(block >> count | block << (64 - count) % 64);
    }
    return result.all;
}

// SIMDe's own lookups copy the whole table for each lane, which took most of an emulated call.
#undef _mm512_permutex2var_epi8
KF_EMULATED __m512i _mm512_permutex2var_epi8(__m512i low, __m512i index, __m512i high) {
    union {
        __m512i half[2];
        uint8_t byte[128];
    } table = {{low, high}};
    kf_lanes lanes = {index};
    kf_lanes result;
    for (int i = 0; i < 64; i++) {
        result.byte[i] = table.byte[lanes.byte[i] % 128];
    }
    return result.all;
}

#undef _mm512_permutexvar_epi8
KF_EMULATED __m512i _mm512_permutexvar_epi8(__m512i index, __m512i table) {
    return _mm512_permutex2var_epi8(table, index, table);
}

#undef _mm512_shuffle_epi8
KF_EMULATED __m512i _mm512_shuffle_epi8(__m512i table, __m512i index) {
    kf_lanes from = {table};
    kf_lanes lanes = {index};
    kf_lanes result;
    for (int i = 0; i < 64; i++) {
        result.byte[i] = lanes.byte[i] < 128 ? from.byte[i / 16 * 16 + lanes.byte[i] % 16] : 0;
    }
    return result.all;
}

KF_EMULATED __m512 _mm512_permutevar_ps(__m512 table, __m512i index) {
    kf_lanes from = {(__m512i)table};
    kf_lanes result = {index};
    for (uint32_t i = 0; i < 16; i++) {
        result.word[i] = from.word[i / 4 * 4 + result.word[i] % 4];
    }
    return (__m512)result.all;
}

static inline uint64_t _tzcnt_u64(uint64_t bits) {
    return bits ? (uint64_t)__builtin_ctzll(bits) : 64;
}

static inline void _mm256_zeroupper(void) {}
// NOLINTEND(bugprone-reserved-identifier)

#endif
