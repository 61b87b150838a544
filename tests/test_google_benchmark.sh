#!/usr/bin/env bash
# bench with Google Benchmark's own flags: the library's console, its JSON, and its compare.py.
set -euo pipefail
# shellcheck source=tests/support.sh
source tests/support.sh
export KEYFIT_SAVE_DIR=$work
bench=(build/bin/keyfit bench --family 'planted,late_hole' --benchmark_min_time=2000x)

"${bench[@]}" skyline sieve --benchmark_filter=planted --benchmark_repetitions=9 \
    --benchmark_out="$work/x.json" >"$work/console" 2>/dev/null
[[ $(grep -c '^skyline/planted/20 .* ns .* 2000$' "$work/console") == 9 ]]
[[ $(grep -c late_hole "$work/console" || true) == 0 ]]
expect 0 $'sieve/planted/5\nsieve/late_hole/5\nsieve/planted/9' \
    "${bench[@]}" sieve --size 5,9 --benchmark_list_tests

# The library exits with 0 on some of these.
for flag in filter=nothing format=nonsense nonsense=1 out=/nowhere/x.json; do
    expect 2 'Google Benchmark ran nothing' "${bench[@]}" sieve "--benchmark_$flag"
done
expect 2 'expected it without --json' "${bench[@]}" sieve --json

# A wrong build gets no time, even if only the timed loop finds that out.
for calls in 0 9000; do
    printf '%s\n' '#include "keyfit.h"' 'bool kf_tires(const kf_grid *key, const kf_grid *lock) {' \
        "static int calls; return ++calls <= $calls && kf_opens(key, lock); }" >"$work/tires.c"
    KEYFIT_SAVE_DIR=$work/$calls expect 1 'tires says false' "${bench[@]}" "$work/tires.c" \
        --benchmark_repetitions=9
done

# Where conda-forge and Debian put it.
for compare in "${CMAKE_PREFIX_PATH-}/share/googlebenchmark/tools/compare.py" /usr/share/benchmark/compare.py; do
    if [[ -f $compare ]]; then
        python3 -c 'import scipy' 2>/dev/null || PATH=$(harness/scripts/fetch-env scipy):$PATH
        expect 0 'U Test, Repetitions: 9 vs 9' python3 "$compare" filters "$work/x.json" skyline sieve
        exit
    fi
done
echo "Google Benchmark's compare.py is not installed, so it was not tried."
