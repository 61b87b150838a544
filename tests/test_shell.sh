#!/usr/bin/env bash
# keyfit among other processes: the manual's lines for GNU parallel, closed pipes, and kills.
set -euo pipefail
# shellcheck source=harness/scripts/tools.sh
source harness/scripts/tools.sh
need packaging parallel jq
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
export KEYFIT_SAVE_DIR=$work/saves PARALLEL_HOME=$work/parallel
keyfit=$root/build/bin/keyfit

# A tool that is also on PATH would hide an environment that cannot be fetched.
features=$(sed -n 's/^\[feature\.\(.*\)\.dependencies\]$/\1/p' pixi.toml | sort)
[[ $features == "$(sed -n '/^\[environments\]/,$s/ = .*//p' pixi.toml | sort)" ]]

[[ $(OSTYPE=msys ./run fuzz 2>&1 || echo "status $?") == *"WSL 2"*"dev container"*"status 2" ]]

# The manual's own lines, made brief, pass a right file and fail a wrong one.
mapfile -t lines < <(sed -n '/^parallel .*run/,/[^\\]$/p' docs/fuzzing.md | sed -z 's/\\\n//g' |
    sed -n 's/3 4/3 3/; s/--seconds [0-9]*/--seconds 0.2/; s/{1\.\.[0-9]*}/1 2/; s|{}/8|{}/2|; /^parallel/p')
((${#lines[@]} == 2))
mkdir "$work/right" "$work/wrong"
cp impl/skyline.c "$work/right"
printf '#include "keyfit.h"\nbool kf_skyline(const kf_grid *k, const kf_grid *l) { return k != l; }' \
    >"$work/wrong/skyline.c"
for line in "${lines[@]}"; do
    line=${line//.\/run/\"\$1\"}
    KEYFIT_IMPL_DIR=$work/right bash -c "$line" _ "$keyfit" >/dev/null
    status=0
    KEYFIT_IMPL_DIR=$work/wrong bash -c "$line" _ "$keyfit" >"$work/said" 2>&1 || status=$?
    ((status > 0))
    grep -q 'skyline says true' "$work/said"
done

# until_true COMMAND…
until_true() {
    for _ in {1..600}; do
        "$@" && return
        sleep 0.1
    done
    return 1
}
gone() {
    [[ ! -e /proc/$1 || $(cut -d ' ' -f 3 "/proc/$1/stat") == Z ]]
}

# A program of our own gives the scratch folders a place that no other test uses.
cat >"$work/scratch.c" <<'C'
#include "scratch.h"
#include <signal.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    kf_scratch_in(argv[1]);
    return argc > 2 ? raise(atoi(argv[2])) : 0;
}
C
clang -Iharness/base "$work/scratch.c" build/libkf_base.a -lm -o "$work/scratch"
("$work/scratch" "$work/parent" "$(kill -l PIPE)" || true) 2>/dev/null
[[ -z $(ls "$work/parent") ]]
("$work/scratch" "$work/parent" "$(kill -l KILL)" || true) 2>/dev/null
[[ -n $(ls "$work/parent") ]]
"$work/scratch" "$work/parent"
[[ -z $(ls "$work/parent") ]]

# Ending ./run ends what it started, be that a build, a recipe or keyfit. These stand for them.
mkdir -p "$work/checkout/"{harness/scripts,build/bin,.pixi/envs/default/bin}
cp run "$work/checkout"
cd "$work/checkout"
for stuck in harness/scripts/build .pixi/envs/default/bin/just build/bin/keyfit; do
    for signal in TERM KILL; do
        for program in harness/scripts/{fetch-env,build}; do
            printf '#!/bin/sh\n' >"$program"
        done
        printf '#!/bin/sh\necho $$ >pid\nexec sleep 100\n' >$stuck
        chmod +x harness/scripts/* $stuck
        rm -f pid
        ./run "$([[ $stuck == *just ]] && echo test || echo fuzz)" &
        until_true test -s pid
        sleep 0.1
        kill -"$signal" $!
        wait $! 2>/dev/null || true
        until_true gone "$(<pid)"
    done
done
