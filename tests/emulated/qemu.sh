# shellcheck shell=bash
# Sourced at the checkout's root, after harness/scripts/tools.sh. Runs checks built for AArch64 under qemu.
# shellcheck source=tests/emulated/answers.sh
source tests/emulated/answers.sh

if [[ $(uname -m) == aarch64 ]]; then # there is nothing to emulate
    qemu='env' cross=gcc
else
    # conda-forge's names, or else Debian's.
    need emulate qemu-aarch64 aarch64-linux-gnu-gcc
    qemu=$(command -v qemu-execve-aarch64 || echo qemu-aarch64)
    cross=$(command -v aarch64-conda-linux-gnu-gcc || echo aarch64-linux-gnu-gcc)
fi

# check_under_qemu FOLDER FUNCTION FILE [--exhaust]: FILE is a source or an archive for AArch64.
check_under_qemu() {
    build_answers "$1" "$2" "$cross" -static "$3"
    check_answers "$1" "$2" "$qemu" 300000 "${@:4}"
}
