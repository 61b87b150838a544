#!/usr/bin/env bash
# What `emulate-arm` checks on AArch64. It shows no time, since an emulator's mean nothing.
set -euo pipefail
# shellcheck source=tests/support.sh
source tests/support.sh
export KEYFIT_SAVE_DIR=$work

[[ $(uname -m) == aarch64 ]]
just keyfit --version

just fuzz --runs 5000 --seed 1 >"$work/fuzzed"
for source in impl/*_neon.c; do
    expect 0 '' grep "^  $(basename "$source" .c) .* agrees$" "$work/fuzzed"
done
echo "fuzz: $(grep -c ' agrees$' "$work/fuzzed") builds agree on 5,000 puzzles."

expect 1 'three_turns says false; the rule says true' \
    just fuzz fuzz/faults/three_turns.c --runs 20000 --seed 1
cat >"$work/clobbers.c" <<'C'
__asm__(".text; .globl kf_clobbers; kf_clobbers: mov x19, 0; b kf_shadow_neon");
C
expect 1 'clobbers breaks the calling convention: it changes x19.' \
    just fuzz "$work/clobbers.c" --runs 300
echo "fuzz: a planted fault and a clobbered register are caught."

expect 0 '"verdict"' just compare skyline shadow_neon --family planted --json
echo "compare: it gives a verdict."

just bench skyline shadow_neon kf_opens --family planted --markdown >"$work/timed"
for part in '^| shadow_neon | .*s ±' '^| read_floor | .*s ±' '^kf_opens runs shadow_neon' \
    '^CPU: ARM Neoverse-N1'; do
    expect 0 '' grep "$part" "$work/timed"
done
echo "bench: it has rows for shadow_neon and the read floor, and names the CPU."
