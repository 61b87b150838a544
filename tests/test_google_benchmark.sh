#!/usr/bin/env bash
# bench with Google Benchmark's own flags: the library's console, its JSON, and its compare.py.
set -euo pipefail
# shellcheck source=tests/support.sh
source tests/support.sh
export KEYFIT_SAVE_DIR=$work
# Small families are listed at once, and a shared object is not compiled again by each command.
bench=(build/bin/keyfit bench --family 'sparse,late_hole' --size 3 --benchmark_min_time=2000x)
right=$work/ns150.so
cp build/tests/spenders.so "$right"

"${bench[@]}" skyline sieve --benchmark_filter=sparse --benchmark_repetitions=9 \
    --benchmark_out="$work/x.json" >"$work/console" 2>/dev/null
[[ $(grep -c '^skyline/sparse/3 .* ns .* 2000 puzzles repeat$' "$work/console") == 9 ]]
[[ $(grep -c late_hole "$work/console" || true) == 0 ]]
expect 0 $'ns150/sparse/4\nns150/late_hole/4\nns150/sparse/3' \
    build/bin/keyfit bench "$right" --family sparse,late_hole --size 4,3 --benchmark_list_tests

# The library exits with 0 on some of these.
earlier=$(cksum <"$work/x.json")
for flag in filter=nothing 'filter=(' format=nonsense nonsense=1 repetitions=0; do
    expect 2 'Google Benchmark ran nothing' "${bench[@]}" "$right" "--benchmark_$flag" \
        --benchmark_out="$work/x.json"
done
BENCHMARK_TIME_UNIT=nonsense expect 2 'Google Benchmark ran nothing' "${bench[@]}" "$right"
expect 0 ns150/sparse/3 "${bench[@]}" "$right" --benchmark_list_tests --benchmark_out="$work/x.json"
expect 2 'expected it without --json' "${bench[@]}" "$right" --json

# What cannot be written is an error.
expect 2 'No such file' "${bench[@]}" "$right" --benchmark_out="$work/absent/x.json"
expect 2 '/dev/full: No space left' "${bench[@]}" "$right" --benchmark_out=/dev/full
expect 2 'standard output: No space left' bash -c '"$@" >/dev/full' _ "${bench[@]}" "$right"

# What a build prints stays out of the JSON, and the library's variables count.
printf '%s\n' '#include "keyfit.h"' '#include <stdio.h>' 'bool kf_skyline(const kf_grid *, const kf_grid *);' \
    '__attribute__((constructor)) static void greet(void) { puts("tables built"); }' \
    'bool kf_chatty(const kf_grid *key, const kf_grid *lock) { return kf_skyline(key, lock); }' \
    >"$work/chatty.c"
touch "$work/linked.json"
ln -s linked.json "$work/link"
BENCHMARK_OUT=$work/link "${bench[@]}" "$work/chatty.c" --benchmark_format=json \
    >"$work/printed.json" 2>"$work/said"
grep -q 'tables built' "$work/said"
for file in printed linked; do
    expect 0 chatty/late_hole/3 python3 -m json.tool "$work/$file.json"
done

# A wrong build gets no time, even if only the timed loop finds that out.
for wrong in wrong_when_small tires; do
    cp "$right" "$work/$wrong.so"
    KEYFIT_SAVE_DIR=$work/$wrong expect 1 "$wrong says" "${bench[@]}" "$work/$wrong.so" \
        --benchmark_repetitions=9 --benchmark_out="$work/x.json"
done
[[ $(cksum <"$work/x.json") == "$earlier" ]] # only a whole run replaces it

# conda-forge puts it under the prefix of its tools, and Debian in a folder of its own.
compare=$own_tools/share/googlebenchmark/tools/compare.py
[[ -f $compare ]] || compare=/usr/share/benchmark/compare.py
[[ -f $compare ]] || die "Google Benchmark's compare.py is missing. On Debian it is in libbenchmark-tools."
python3 -c 'import importlib.util; exit(not importlib.util.find_spec("scipy"))' ||
    PATH=$(harness/scripts/fetch-env scipy):$PATH
expect 0 'U Test, Repetitions: 9 vs 9' python3 "$compare" filters "$work/x.json" skyline sieve
