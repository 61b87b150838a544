#!/usr/bin/env bash
# The AVX-512 files on any x86-64 CPU: when kf_opens picks one, and their answers, by emulation.
set -euo pipefail
# shellcheck source=tests/support.sh
source tests/support.sh
# shellcheck source=tests/emulated/answers.sh
source tests/emulated/answers.sh
# shellcheck source=tests/emulated/cpu.sh
source tests/emulated/cpu.sh
# shellcheck source=tests/emulated/simde.sh
source tests/emulated/simde.sh
export KEYFIT_SAVE_DIR=$work
if [[ $(uname -m) != x86_64 ]]; then
    echo "This test needs x86-64."
    exit 77
fi

picked=shadow_portable
if cpu_has_icelake; then
    picked=parity_avx512
elif cpu_has avx2; then
    picked=shadow_avx2
fi
"$(c_compiler)" -Iinclude tests/emulated/name.c build/lib/libkeyfit.a -o "$work/name"
expect 0 "$picked" "$work/name"

# A made-up CPU has everything but what the arguments hide: bits of leaf 7 of cpuid, in ebx and in
# ecx, and of the registers that the operating system saves.
cat >"$work/picks.c" <<'C'
#include <cpuid.h>
#include <stdio.h>
#include <stdlib.h>
unsigned leaf_7_b, leaf_7_c, saved_state;
#define __get_cpuid(leaf, a, b, c, d) (*(c) = ~0U)
#define __get_cpuid_count(leaf, subleaf, a, b, c, d) (*(b) = leaf_7_b, *(c) = leaf_7_c, 1)
__asm__(".macro xgetbv\n mov saved_state(%rip), %eax\n .endm");
#include "impl/dispatch/opens.c"
int main(int argc, char **argv) {
    leaf_7_b = ~strtoul(argv[1], NULL, 0);
    leaf_7_c = ~strtoul(argv[2], NULL, 0);
    saved_state = ~strtoul(argv[3], NULL, 0);
    return puts(kf_opens_name()) < 0;
}
C
"$(c_compiler)" -I. -Iinclude "$work/picks.c" build/lib/libkeyfit.a -o "$work/picks"
expect 0 parity_avx512 "$work/picks" 0 0 0
for bit in 16 17 28 30 31; do # F, DQ, CD, BW and VL
    expect 0 shadow_avx2 "$work/picks" $((1 << bit)) 0 0
done
for bit in 1 6 8 12 14; do # VBMI, VBMI2, GFNI, BITALG and VPOPCNTDQ
    expect 0 shadow_avx2 "$work/picks" 0 $((1 << bit)) 0
done
for bit in 5 6 7; do # the masks, the upper halves of zmm0 to zmm15, and zmm16 to zmm31
    expect 0 shadow_avx2 "$work/picks" 0 0 $((1 << bit))
done
expect 0 shadow_portable "$work/picks" $((1 << 5)) 0 0 # AVX2

# A short run of `fuzz` brings the sanitizers and every address. A longer one would go mostly on
# repeating one puzzle, so its timed builds get many more of the fuzzer's puzzles from outside.
on_simde "$(fresh_folder)" impl/*_avx512.c
build/bin/keyfit fuzz "${portable[@]}" --runs 6000 --seed 1 >"$work/fuzzed"
for source in "${portable[@]}"; do
    name=$(basename "$source" .c)
    expect 0 '' grep "^  $name .* agrees$" "$work/fuzzed"
    # shellcheck disable=SC2012 # the newest is wanted, and these names are plain
    timed=$(ls -t "$PWD/build/cache/plugins/$name".*.timed.so | sed -n 1p)
    build_answers "$work" "kf_$name" "$(c_compiler)" "$timed"
    check_answers "$work" "kf_$name" env 60000
done
