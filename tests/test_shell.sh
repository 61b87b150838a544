#!/usr/bin/env bash
# keyfit among other processes: the manual's lines for GNU parallel and git bisect, and closed pipes.
set -euo pipefail
# shellcheck source=tests/support.sh
source tests/support.sh
need packaging parallel jq
export KEYFIT_SAVE_DIR=$work/saves PARALLEL_HOME=$work/parallel
keyfit=$root/build/bin/keyfit

# The manual's own lines, made brief, pass a right file and fail a wrong one.
mapfile -t lines < <(sed -n '/^parallel .*just /,/[^\\]$/p' docs/fuzzing.md | sed -z 's/\\\n//g' |
    sed -n 's/3 4/3 3/; s/--seconds [0-9]*/skyline --runs 100 --shrink-seconds 0/; s/{1\.\.[0-9]*}/1 2/; s|{}/8|{}/2|; /^parallel/p')
((${#lines[@]} == 2))
ideas=$(fresh_folder)
mkdir "$ideas/right" "$ideas/wrong"
cp impl/skyline.c "$ideas/right"
printf '#include "keyfit.h"\nbool kf_skyline(const kf_grid *k, const kf_grid *l) { return k != l; }' \
    >"$ideas/wrong/skyline.c"
for line in "${lines[@]}"; do
    line=${line//just/\"\$1\"}
    KEYFIT_IMPL_DIR=$ideas/right bash -c "$line" _ "$keyfit" >/dev/null
    status=0
    KEYFIT_IMPL_DIR=$ideas/wrong bash -c "$line" _ "$keyfit" >"$work/said" 2>&1 || status=$?
    ((status > 0))
    grep -q 'skyline says true' "$work/said"
done

# bisect skips a commit on which the gate exits 2.
recipe=$(sed -n '/^git bisect run /{s///p;q}' docs/optimising.md)
mkdir "$work/bin"
for pair in 0:0 1:1 2:125; do
    printf '#!/bin/sh\nexit %s\n' "${pair%:*}" >"$work/bin/just"
    chmod +x "$work/bin/just"
    PATH=$work/bin:$PATH expect "${pair#*:}" '' bash -c "$recipe"
done
