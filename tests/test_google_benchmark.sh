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
earlier=$(cksum <"$work/x.json")
for flag in filter=nothing 'filter=(' format=nonsense nonsense=1 repetitions=0; do
    expect 2 'Google Benchmark ran nothing' "${bench[@]}" sieve "--benchmark_$flag" \
        --benchmark_out="$work/x.json"
done
BENCHMARK_TIME_UNIT=nonsense expect 2 'Google Benchmark ran nothing' "${bench[@]}" sieve
expect 0 sieve/planted/20 "${bench[@]}" sieve --benchmark_list_tests --benchmark_out="$work/x.json"
expect 2 'expected it without --json' "${bench[@]}" sieve --json

# What cannot be written is an error.
expect 2 'No such file' "${bench[@]}" sieve --benchmark_out="$work/absent/x.json"
expect 2 '/dev/full: No space left' "${bench[@]}" sieve --benchmark_out=/dev/full
expect 2 'standard output: No space left' bash -c '"$@" >/dev/full' _ "${bench[@]}" sieve

# What a build prints stays out of the JSON, and the library's variables count.
printf '%s\n' '#include "keyfit.h"' '#include <stdio.h>' \
    '__attribute__((constructor)) static void greet(void) { puts("tables built"); }' \
    'bool kf_chatty(const kf_grid *key, const kf_grid *lock) { return kf_opens(key, lock); }' \
    >"$work/chatty.c"
touch "$work/linked.json"
ln -s linked.json "$work/link"
BENCHMARK_OUT=$work/link "${bench[@]}" "$work/chatty.c" --benchmark_format=json \
    >"$work/printed.json" 2>"$work/said"
grep -q 'tables built' "$work/said"
for file in printed linked; do
    expect 0 chatty/late_hole/20 python3 -m json.tool "$work/$file.json"
done

# A wrong build gets no time, even if only the timed loop finds that out.
for calls in 0 9000; do
    printf '%s\n' '#include "keyfit.h"' 'bool kf_tires(const kf_grid *key, const kf_grid *lock) {' \
        "static int calls; return ++calls <= $calls && kf_opens(key, lock); }" >"$work/tires.c"
    KEYFIT_SAVE_DIR=$work/$calls expect 1 'tires says false' "${bench[@]}" "$work/tires.c" \
        --benchmark_repetitions=9 --benchmark_out="$work/x.json"
done
[[ $(cksum <"$work/x.json") == "$earlier" ]] # only a whole run replaces it

# Where conda-forge and Debian put it.
for compare in "${CMAKE_PREFIX_PATH-}/share/googlebenchmark/tools/compare.py" /usr/share/benchmark/compare.py; do
    if [[ -f $compare ]]; then
        python3 -c 'import scipy' 2>/dev/null || PATH=$(harness/scripts/fetch-env scipy):$PATH
        expect 0 'U Test, Repetitions: 9 vs 9' python3 "$compare" filters "$work/x.json" skyline sieve
        exit
    fi
done
echo "Google Benchmark's compare.py is not installed, so it was not tried."
