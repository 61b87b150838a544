# shellcheck shell=bash
# Sourced at the checkout's root, after harness/scripts/tools.sh. Runs checks built for AArch64 under qemu.

if [[ $(uname -m) == aarch64 ]]; then # there is nothing to emulate
    qemu='env' cross=gcc
else
    # conda-forge's names, or else Debian's.
    need emulate qemu-aarch64 aarch64-linux-gnu-gcc
    qemu=$(command -v qemu-execve-aarch64 || echo qemu-aarch64)
    cross=$(command -v aarch64-conda-linux-gnu-gcc || echo aarch64-linux-gnu-gcc)
fi

answers=(-std=gnu17 -O2 -Iinclude -Iharness tests/emulated/answers.c harness/search/*.c
    harness/puzzle/{grid,placement,family}.c)

# expect_answers FOLDER [--exhaust]: has the reference, built for this machine, answer the series.
expect_answers() {
    "${CC:-clang}" "${answers[@]}" -DKF_ENTRY=kf_reference reference/reference.c -o "$1/reference"
    "$1/reference" "${@:2}" >"$1/expected"
}

# check_answers FOLDER FUNCTION FILE [--exhaust]: FILE is a source or an archive for AArch64.
check_answers() {
    "$cross" -static "${answers[@]}" "-DKF_ENTRY=$2" "$3" -o "$1/$2"
    if ! "$qemu" "$1/$2" "${@:4}" | cmp "$1/expected" -; then
        echo "$2, under qemu, crashes or disagrees with the reference." >&2
        exit 1
    fi
    echo "$2, under qemu, agrees with the reference on $(wc -c <"$1/expected") puzzles."
}
