// A vector as 64 bytes, and what AVX-512 does with them from Ice Lake and Zen 4 on. The file that
// includes this one must define KF_NEEDS_ICELAKE.
//
// A constant vector is written as a formula in LANE, which the compiler works out. So LANE / 4 is
// 0 0 0 0 1 1 1 1 2 …, and `arranged(v, LANE / 4)` repeats each of the first 16 bytes four times.
#ifndef KF_BYTES_AVX512_H
#define KF_BYTES_AVX512_H

#include "bits.h"

#include <immintrin.h>

enum { LANES = 64 };
typedef uint8_t bytes __attribute__((vector_size(LANES)));
typedef uint32_t words __attribute__((vector_size(LANES)));

// 128 bytes, which one instruction can look up.
typedef struct {
    bytes half[2];
} pair;

// A static table cannot be written as a formula in LANE. There, LIST_64(F, 0, …) stands for
// F(0, …), F(1, …), and so on to F(63, …).
#define LIST_4(F, i, ...)                                                                          \
    F(i, __VA_ARGS__), F((i) + 1, __VA_ARGS__), F((i) + 2, __VA_ARGS__), F((i) + 3, __VA_ARGS__)
#define LIST_16(F, i, ...)                                                                         \
    LIST_4(F, i, __VA_ARGS__), LIST_4(F, (i) + 4, __VA_ARGS__), LIST_4(F, (i) + 8, __VA_ARGS__),   \
        LIST_4(F, (i) + 12, __VA_ARGS__)
#define LIST_64(F, i, ...)                                                                         \
    LIST_16(F, i, __VA_ARGS__), LIST_16(F, (i) + 16, __VA_ARGS__),                                 \
        LIST_16(F, (i) + 32, __VA_ARGS__), LIST_16(F, (i) + 48, __VA_ARGS__)

#define ITSELF(i, ...) (i)
static const bytes LANE = {LIST_64(ITSELF, 0, )};

// 255 in the lanes that are not 0. As a macro, this would crash gcc 12.
KF_INLINE bytes mask_of(bytes condition) {
    return (bytes)(condition != 0);
}

// `condition ? a : b`, lane by lane. Either of `a` and `b` may be a plain number.
#define WHERE(condition, a, b)                                                                     \
    ((mask_of((bytes)(condition)) & (a)) | (~mask_of((bytes)(condition)) & (b)))

// Hides from the compiler where a vector came from. clang would split a shuffle whose order it
// knows into several, and would turn an AND with a known mask into one more.
KF_INLINE bytes hidden(bytes v) {
#ifdef __AVX512F__ // and not emulated
    __asm__("" : "+v"(v));
#endif
    return v;
}

KF_INLINE bytes load_bytes(const void *from) {
    return (bytes)_mm512_loadu_si512(from);
}

KF_INLINE bytes all_bytes(int value) {
    return (bytes)_mm512_set1_epi8((char)value);
}

// table[index % 64]
KF_INLINE bytes lookup(bytes table, bytes index) {
    return (bytes)_mm512_permutexvar_epi8((__m512i)index, (__m512i)table);
}

// table[index % 128]
KF_INLINE bytes lookup_pair(pair table, bytes index) {
    return (bytes)_mm512_permutex2var_epi8((__m512i)table.half[0], (__m512i)index,
                                           (__m512i)table.half[1]);
}

// The same two, for a constant order.
KF_INLINE bytes arranged(bytes v, bytes order) {
    return lookup(v, hidden(order));
}

KF_INLINE bytes arranged_pair(pair v, bytes order) {
    return lookup_pair(v, hidden(order));
}

// Each 16 bytes are arranged on their own, which takes half as long.
KF_INLINE bytes arranged_in_sixteens(bytes v, bytes order) {
    return (bytes)_mm512_shuffle_epi8((__m512i)v, (__m512i)hidden(order));
}

// Lane `by` comes first. It is a constant, and a multiple of four.
#define ROTATED(v, by) ((bytes)_mm512_alignr_epi32((__m512i)(v), (__m512i)(v), (by) / 4))

// The bits of `a` where `mask` has a one, and those of `b` elsewhere.
KF_INLINE bytes blended(bytes mask, bytes a, bytes b) {
    return (bytes)_mm512_ternarylogic_epi32((__m512i)mask, (__m512i)a, (__m512i)b, 0xca);
}

// sum ^ (a & b). Compilers would reorder a chain of these, and then need more instructions.
KF_INLINE bytes xor_and(bytes sum, bytes a, bytes b) {
    return (bytes)_mm512_ternarylogic_epi32((__m512i)sum, (__m512i)a, (__m512i)b, 0x78);
}

KF_INLINE bytes least_of(bytes a, bytes b) {
    return (bytes)_mm512_min_epu8((__m512i)a, (__m512i)b);
}

// A set of lanes is a bit for each.
KF_INLINE uint64_t lanes_below(bytes a, bytes b) {
    return _mm512_cmplt_epu8_mask((__m512i)a, (__m512i)b);
}

KF_INLINE uint64_t lanes_sharing_bits(bytes a, bytes b) {
    return _mm512_test_epi8_mask((__m512i)a, (__m512i)b);
}

KF_INLINE bytes selected(uint64_t lanes, bytes v, bytes otherwise) {
    return (bytes)_mm512_mask_blend_epi8(lanes, (__m512i)otherwise, (__m512i)v);
}

// Those lanes of `v`, moved to the front. The lanes after them are as in `rest`.
KF_INLINE bytes compressed(uint64_t lanes, bytes v, bytes rest) {
    return (bytes)_mm512_mask_compress_epi8((__m512i)rest, lanes, (__m512i)v);
}

// Each count is in the first byte of its word.
KF_INLINE bytes leading_zeros(words w) {
    return (bytes)_mm512_lzcnt_epi32((__m512i)w);
}

// Shifts each word by the first of its bytes in `counts`, a constant. A count of 32 clears it.
KF_INLINE words shifted_left(bytes v, bytes counts) {
    return (words)_mm512_sllv_epi32((__m512i)v, (__m512i)hidden((bytes)((words)counts & 255)));
}

// Eight bytes are a block: a matrix of 8×8 bits, whose columns are counted from the top bit.
KF_INLINE bytes all_blocks(const uint8_t *block) {
    return (bytes)_mm512_set1_epi64((int64_t)load_cells(block, 8));
}

// Column i of each result is the parity of the bits that its byte of `v` shares with byte i of its
// block of `matrix`.
KF_INLINE bytes multiplied(bytes matrix, bytes v) {
    return (bytes)_mm512_gf2p8affine_epi64_epi8((__m512i)v, (__m512i)matrix, 0);
}

KF_INLINE bytes transposed_blocks(bytes v) {
    return multiplied(v, 128 >> LANE % 8);
}

KF_INLINE bytes mirrored_bits(bytes v) {
    return multiplied(1 << LANE % 8, v);
}

#endif
