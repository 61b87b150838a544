#!/usr/bin/env bash
# What emulation cannot show of parity_avx512: the code that other compilers make, and its cost.
set -euo pipefail
# shellcheck source=tests/support.sh
source tests/support.sh
# shellcheck source=tests/emulated/cpu.sh
source tests/emulated/cpu.sh
export KEYFIT_SAVE_DIR=$work
if ! cpu_has_icelake; then
    echo "This CPU lacks the AVX-512 of Ice Lake and Zen 4."
    exit 77
fi

# Parities let 80 placements of a key of 2×2 squares pass, and few of those may be verified. So it
# takes fewer instructions than the slowest puzzle on record.
instructions() {
    build/bin/keyfit profile parity_avx512 --puzzles "$1" --json |
        sed -E 's/.*"instructions": ([0-9]+).*/\1/'
}
test "$(instructions tests/squares.json)" -lt "$(instructions results/worst/parity_avx512-*)"

# Users build the library with their own compilers, and old ones have faults in these instructions.
expect 0 ' agrees' build/bin/keyfit fuzz parity_avx512:gcc --runs 20000 --seed 1
if ! hash clang-14 2>/dev/null; then
    echo "The rest needs clang-14, which is not on PATH."
    exit 77
fi
expect 0 ' agrees' build/bin/keyfit fuzz parity_avx512:clang-14 --runs 20000 --seed 1
