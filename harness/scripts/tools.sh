# shellcheck shell=bash
# Sourced by ./run and the other scripts. Sets `root`, and finds their tools.
root=$(readlink -f "${BASH_SOURCE[0]}")
root=${root%/harness/scripts/*}
own_tools=$root/.pixi/envs/default

die() {
    echo "keyfit: $*" >&2
    exit 2
}

# Has the checkout fetched a toolchain? Then that is the one that it uses.
has_own_tools() {
    [[ -f $own_tools/.fetched ]]
}

can_fetch() {
    [[ $(uname -m) == x86_64 ]]
}

# apt_line LIST: the command that installs a list of harness/debian/.
apt_line() {
    echo "sudo apt install $(paste -sd ' ' "$root/harness/debian/$1")"
}

# The clang that builds keyfit. $CC may name another on PATH.
c_compiler() {
    if ! has_own_tools && [[ ${CC-} =~ clang[^/]*$ ]]; then
        echo "$CC"
    else
        echo clang
    fi
}

# Its C++ driver: clang++-19 for clang-19, and /opt/clang/bin/clang++ for /opt/clang/bin/clang.
cxx_compiler() {
    local compiler
    compiler=$(c_compiler)
    echo "${compiler%clang*}clang++${compiler##*clang}"
}

can_write_in() {
    [[ -d $1 ]] || mkdir -p "$1" 2>/dev/null && [[ -w $1 ]]
}

# A tool that meets a full disk may say anything, so ask the disk after a failure.
die_if_full() {
    local free_kb
    free_kb=$(df --portability -k "$1" | awk 'NR == 2 { print $4 }')
    ((free_kb > 16 * 1024)) || die "the disk that holds $1 is full."
}

# need ENVIRONMENT TOOL…: puts the tools on PATH, from that environment of pixi.toml if need be. A
# checkout with its own toolchain always takes the pinned ones.
need() {
    local bin
    if has_own_tools || ! hash "${@:2}" 2>/dev/null; then
        bin=$("$root/harness/scripts/fetch-env" "$1") || exit 2
        PATH=$bin:$PATH
        if has_own_tools; then
            PATH=$own_tools/bin:$PATH
        fi
    fi
}
