#!/usr/bin/env bash
# libkeyfit.a, cross-built for AArch64 as a user would build it, and run under qemu.
set -euo pipefail
# shellcheck source=tests/support.sh
source tests/support.sh
# shellcheck source=tests/emulated/qemu.sh
source tests/emulated/qemu.sh

# build_library FOLDER FLAGS NAME: with these flags, kf_opens must pick NAME.
build_library() {
    cmake -S . -B "$1" -G Ninja -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
        -DCMAKE_C_COMPILER="$cross" -DCMAKE_C_FLAGS="-Wall -Wextra -Werror $2" >/dev/null
    cmake --build "$1"
    "$cross" -static -Iinclude tests/emulated/name.c "$1/lib/libkeyfit.a" -o "$1/name"
    test "$("$qemu" "$1/name")" = "$3"
}

build_library "$work/scalar" -march=armv8-a+nosimd shadow_portable
build_library "$work/neon" "" shadow_neon
check_under_qemu "$work" kf_opens "$work/neon/lib/libkeyfit.a"
for library in neon scalar; do
    build_answers "$work" kf_shadow_portable "$cross" -static "$work/$library/lib/libkeyfit.a"
    check_answers "$work" kf_shadow_portable "$qemu" 20000
done

# The checked call, on functions that break the convention in each way.
"$cross" -static -O2 -Iinclude -Iharness tests/emulated/convention.c harness/runner/worker/convention.c \
    harness/runner/worker/convention_aarch64.S -o "$work/convention"
"$qemu" "$work/convention"
