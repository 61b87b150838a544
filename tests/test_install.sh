#!/usr/bin/env bash
# The package, unpacked away from the checkout, and the three ways to get the library.
set -euo pipefail
# shellcheck source=tests/support.sh
source tests/support.sh
need packaging pkg-config
hash gcc 2>/dev/null || need gcc gcc
gcc=$(command -v gcc)

cpack --config build/CPackConfig.cmake -B "$work/package" -D CPACK_COMPRESSION_LEVEL=1 >/dev/null
prefix="$work/a prefix"
mkdir "$prefix" "$work/home" "$work/folder" "$work/nothing"
tar -xf "$work"/package/keyfit-*.tar.gz -C "$prefix" --strip-components 1

# Nothing that it runs may be looked for in the checkout.
workers=$prefix/libexec/keyfit
needs=$(ldd "$prefix"/bin/* "$workers"/keyfit-* "$workers"/plugins/opens.*.so &&
    readelf --dynamic "$prefix"/bin/* "$workers"/keyfit-* "$workers"/plugins/*.so)
expect 1 '' grep -F -e "$root/" -e 'not found' <<<"$needs"

cd "$work/folder"
bare() {
    env -i HOME="$work/home" PATH="$work/nothing" KEYFIT_LONG_RUN=65536 "$prefix/bin/keyfit" "$@"
}
with_tools() {
    env -i HOME="$work/home" PATH="$PATH" "$prefix/bin/keyfit" "$@"
}
with_gcc() {
    env -i HOME="$work/home" PATH=/usr/bin:/bin CC="$gcc" "$prefix/bin/keyfit" "$@"
}
bare gen --family planted --count 2 >puzzles.jsonl
expect 0 $'true\ntrue' bare solve puzzles.jsonl
expect 0 agrees bare fuzz --runs 100
expect 0 'llvm-profdata is not on PATH' bare fuzz sieve --runs 300
expect 2 'sieve.h:' with_tools fuzz sieve --runs 4 --seed 1
# One that is too old names the profile that it cannot read, which differs for each build.
mkdir "$work/old"
# shellcheck disable=SC2016 # the stand-in expands it
printf '%s\n' '#!/bin/sh' 'echo "warning: $5: unsupported profile version" >&2' 'exit 1' \
    >"$work/old/llvm-profdata"
chmod +x "$work/old/llvm-profdata"
said=$(env -i HOME="$work/home" PATH="$work/old" "$prefix/bin/keyfit" fuzz sieve skyline --runs 300)
[[ $(grep -c 'llvm-profdata failed.*: unsupported profile version' <<<"$said") == 1 ]]
mkdir "$work/corpus"
expect 0 'MERGE-OUTER: successful' \
    with_tools fuzz sieve --libfuzzer -merge=1 "$work/corpus" "$work/home/.cache/keyfit/fuzz/corpus"
expect 0 kf_opens bare compare sieve kf_opens --size 3 --family late_hole --seconds 0.1
said=$(bare bench --only sieve --family late_hole --size 3 --processes 2 2>&1)
[[ $said == *'Time per puzzle'* && $said == *hyperfine* ]]
sed 's/kf_bitset_rows/kf_mine/; s/turn < 4/turn < 3/' "$root/impl/bitset_rows.c" >mine.c
expect 2 'profile needs valgrind' bare profile sieve
expect 2 'needs a git repository' with_tools fuzz sieve@HEAD
expect 0 agrees with_tools fuzz sieve:-O0 --runs 300
expect 2 'a C compiler is needed' bare fuzz --only mine.c
expect 1 "Run it again with: keyfit fuzz --only mine.c --replay $work/home/.cache/keyfit/" \
    with_tools fuzz --only mine.c --shrink-seconds 0
echo 'bool solution(const kf_grid *key, const kf_grid *lock) { return !kf_opens(key, lock); }' >"$work/a.c"
expect 1 'a.c: wrong' with_tools check "$work/a.c" --seconds 0.01
# With a file to build, one compiler builds both sides, down to what kf_opens calls. Its files of
# intrinsics take gcc seconds, and the library below has it compile them, so here they have stand-ins.
for name in parity_avx512 shadow_avx2 shadow_neon shadow_portable; do
    printf '%s\n' '#include "keyfit.h"' 'bool kf_skyline(const kf_grid *, const kf_grid *);' \
        "bool kf_$name(const kf_grid *key, const kf_grid *lock) { return kf_skyline(key, lock); }" \
        >"$prefix/share/keyfit/impl/$name.c"
done
expect 1 'mine says false' with_gcc compare kf_opens mine.c --size 3 --pool 16
built=$(readelf -p .comment "$work"/home/.cache/keyfit/plugins/opens.*.timed.so)
[[ $built == *GCC* && $built != *clang* ]]
printf '%s\n' '#include "keyfit.h"' 'bool kf_unset(const kf_grid *key, const kf_grid *lock) {' \
    'volatile int holes; for (int i = 0; i < 400; i++) holes += !lock->cell[i / 20][i % 20];' \
    'return holes >= 0 && kf_opens(key, lock); }' >"$work/unset.c"
expect 1 'unset says false' with_gcc fuzz "$work/unset.c" --shrink-seconds 0
[[ $(ls -A) == $'mine.c\npuzzles.jsonl' && $(ls -A "$work/home") == .cache ]]

# The library, with every C and C++ compiler on PATH.
cat >user.c <<'C'
#include <keyfit.h>
int main(void) {
    kf_grid key = {3, {{0, 0, 0}, {1, 0, 0}, {0, 1, 1}}};
    kf_grid lock = {3, {{1, 1, 1}, {1, 1, 0}, {1, 0, 1}}};
    if (kf_invalid(&key, &lock) || !kf_opens(&key, &lock)) return 1;
    lock.cell[0][0] = 0;
    return kf_opens(&key, &lock);
}
C
cp user.c user.cc
flags=()
eval "flags=($(PKG_CONFIG_PATH="$prefix/lib/pkgconfig" pkg-config --cflags --libs keyfit))"
mapfile -t compilers < <(type -aP gcc clang g++ clang++)
((${#compilers[@]} >= 2))
for compiler in "${compilers[@]}"; do
    source=user.c
    [[ $compiler != *++ ]] || source=user.cc
    "$compiler" -Wall -Wextra -pedantic -Werror "$source" "${flags[@]}" -o user
    ./user
done

# A repository of the working tree, so that what is not yet committed is tested too.
mkdir "$work/repository"
cp -r "$root"/{CMakeLists.txt,harness,impl,include} "$work/repository"
git -C "$work/repository" init --quiet --initial-branch main
git -C "$work/repository" add .
git -C "$work/repository" -c user.name=test -c user.email=test@example.com commit --quiet -m test
routes=('find_package(keyfit 0.1 REQUIRED)' "include(FetchContent)
FetchContent_Declare(keyfit GIT_REPOSITORY \"file://$work/repository\" GIT_TAG main)
FetchContent_MakeAvailable(keyfit)")
for route in "${routes[@]}"; do
    printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(user C)' "$route" \
        'add_executable(user user.c)' 'target_link_libraries(user keyfit::keyfit)' >CMakeLists.txt
    rm -rf out
    CC=$gcc CXX=false CMAKE_PREFIX_PATH=$prefix \
        expect 0 'Build files' cmake -S . -B out -G Ninja
    expect 0 '' cmake --build out
    out/user
done
