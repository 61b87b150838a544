#!/usr/bin/env bash
# The AVX-512 files on any x86-64 CPU: when kf_opens picks one, and their answers, by emulation.
set -euo pipefail
# shellcheck source=tests/support.sh
source tests/support.sh
# shellcheck source=tests/emulated/simde.sh
source tests/emulated/simde.sh
export KEYFIT_SAVE_DIR=$work
if [[ $(uname -m) != x86_64 ]]; then
    echo "This test needs x86-64."
    exit 77
fi

# Each bit that parity_avx512 needs is hidden from kf_opens in turn.
cat >"$work/picks.c" <<'C'
#include <cpuid.h>
#include <stdio.h>
#include <stdlib.h>
static unsigned hidden_b, hidden_c;
#define __get_cpuid_count(leaf, subleaf, a, b, c, d)                                               \
    (__get_cpuid_count(leaf, subleaf, a, b, c, d) && (*(b) &= ~hidden_b, *(c) &= ~hidden_c, 1))
#include "impl/dispatch/opens.c"
int main(int argc, char **argv) {
    hidden_b = strtoul(argv[1], NULL, 0);
    hidden_c = strtoul(argv[2], NULL, 0);
    return puts(kf_opens_name()) < 0;
}
C
"$(c_compiler)" -I. -Iinclude "$work/picks.c" build/lib/libkeyfit.a -o "$work/picks"
has() {
    local flag
    for flag; do
        grep -qw "$flag" /proc/cpuinfo || return
    done
}
lesser=skyline
if has avx2; then
    lesser=shadow_avx2
fi
best=$lesser
if has avx512{f,dq,cd,bw,vl,vbmi,_vbmi2,_bitalg,_vpopcntdq} gfni; then
    best=parity_avx512
fi
expect 0 "$best" "$work/picks" 0 0
for bit in 16 17 28 30 31; do # F, DQ, CD, BW and VL
    expect 0 "$lesser" "$work/picks" $((1 << bit)) 0
done
for bit in 1 6 8 12 14; do # VBMI, VBMI2, GFNI, BITALG and VPOPCNTDQ
    expect 0 "$lesser" "$work/picks" 0 $((1 << bit))
done

# Users build the library with their own compilers, and old ones have faults in these instructions.
for compiler in gcc clang-14; do
    if [[ $best == parity_avx512 ]] && hash "$compiler" 2>/dev/null; then
        expect 0 ' agrees' build/bin/keyfit fuzz "parity_avx512:$compiler" --runs 20000 --seed 1
    fi
done

# Parities let 80 placements of a key of 2×2 squares pass, and few of those may be verified. So it
# takes fewer instructions than the slowest puzzle on record.
instructions() {
    build/bin/keyfit profile parity_avx512 --puzzles "$1" --json |
        sed -E 's/.*"instructions": ([0-9]+).*/\1/'
}
if [[ $best == parity_avx512 ]]; then
    test "$(instructions tests/squares.json)" -lt "$(instructions results/worst/parity_avx512-*)"
fi

on_simde "$work" impl/*_avx512.c
build/bin/keyfit fuzz "${portable[@]}" --runs 60000 --seed 1 >"$work/fuzzed"
for source in impl/*_avx512.c; do
    expect 0 '' grep "^  $(basename "$source" .c)_simde .* agrees$" "$work/fuzzed"
done
