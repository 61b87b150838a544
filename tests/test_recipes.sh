#!/usr/bin/env bash
# `just` and ./run: which tools they pick, their help, what they refuse, and how they end.
# shellcheck disable=SC2016 # the stand-ins expand their own variables
set -euo pipefail
# shellcheck source=tests/support.sh
source tests/support.sh
need default just
unset KEYFIT_RUN CC

# A tool that is also on PATH would hide an environment that cannot be fetched.
features=$(sed -n 's/^\[feature\.\(.*\)\.dependencies\]$/\1/p' pixi.toml | sort)
[[ $features == "$(sed -n '/^\[environments\]/,$s/ = .*//p' pixi.toml | sort)" ]]

# With no lock file, a tool stays as it is only if its version is exact.
expect 1 '' grep -v '^[a-z0-9_-]* = "==[0-9.]*"' <(sed -n '/dependencies\]$/,/^$/p' pixi.toml | grep ' = ')

# A clone by Git for Windows has the same bytes as any other.
if git rev-parse --git-dir >/dev/null 2>&1; then
    for crlf in true false; do
        git -c core.autocrlf=$crlf checkout-index --all --prefix="$work/crlf-$crlf/"
    done
    diff -rq "$work/crlf-true" "$work/crlf-false"
fi

# The dev container's user is the image's, and is not root.
user=$(sed -n 's/^USER //p' .devcontainer/Dockerfile)
[[ -n $user && $user != root ]]
grep -q "\"remoteUser\": \"$user\"" .devcontainer/devcontainer.json

expect 2 'dev container' env OSTYPE=msys ./run fuzz
expect 2 'no recipe is named "fuz"' ./run fuz
listed=$(./run)
for recipe in $(just --summary); do
    expect 0 'Usage: ' just "$recipe" --help
    [[ $listed == *" $recipe "* ]]
done

# Through just, an exit status and an argument arrive as they are.
expect 2 'cannot read a $b; c' just solve 'a $b; c'

# The probe passes the tools that built these tests, but not with a hyperfine that is too old.
mkdir "$work/old"
printf '#!/bin/sh\necho hyperfine 1.12.0\n' >"$work/old/hyperfine"
chmod +x "$work/old/hyperfine"
probe() {
    CC=clang CXX=clang++ cmake -S harness/cmake/probe -B "$work/probe" -G Ninja
}
expect 0 'Build files' probe
PATH=$work/old:$PATH expect 1 'keyfit needs hyperfine 1.13' probe

# keyfit takes the C++ driver that its build was configured with, whatever that is named.
mkdir -p "$work/built/bin"
cp build/bin/keyfit "$work/built/bin"
touch "$work/built/CMakeCache.txt"
printf '%s\n' "$root" "$work/clang-19" "$work/clang++-19" >"$work/built/checkout.txt"
printf '#!/bin/sh\n: >"$0.ran"; exit 1\n' >"$work/clang++-19"
chmod +x "$work/clang++-19"
expect 2 '' env -u CXX PATH=/no/such "$work/built/bin/keyfit" check tests/solutions/right.cpp
[[ -f $work/clang++-19.ran ]]

# The rest runs in a checkout whose tools are stand-ins, which note their calls in $calls.
calls=$work/calls
stand_in() {
    mkdir -p "${1%/*}"
    printf '#!/bin/bash\necho "%s $*" >>%q\n%s\n' "${1##*/}" "$calls" "${2-}" >"$1"
    chmod +x "$1"
}
new_checkout() {
    checkout=$work/${1:-checkout}
    cd "$root"
    rm -rf "$checkout" "$calls"
    mkdir -p "$checkout"/{harness,bench,cli,fuzz,include,reference}
    cp run justfile pixi.toml "$checkout"
    cp -r harness/{debian,scripts} "$checkout/harness"
    stand_in "$checkout/build/bin/keyfit" 'echo "started by $KEYFIT_RUN"'
    cd "$checkout"
}
count() {
    grep -c -e "$1" "$calls" || true
}
for tool in clang ninja hyperfine; do
    stand_in "$work/path/$tool"
done
stand_in "$work/path/cmake" "echo \"CXX=\$CXX\" >>${calls@Q}"'
[[ $2 != */probe || -z ${INCOMPLETE-} ]]'
stand_in "$work/path/pixi" '[[ $1 != --version ]] || exec echo pixi 9.0.0
mkdir -p .pixi/envs/default/bin && cp "${0%/*}"/{clang,cmake,ninja} .pixi/envs/default/bin'
stand_in "$work/path/uname" '[[ $1 == -m ]] && echo "${MACHINE:-x86_64}" || echo Linux'
PATH=$work/path:$PATH

# Complete tools on PATH are used. Going from just to ./run and back configures nothing again.
new_checkout
expect 0 'started by just' just fuzz
expect 0 'started by ./run' ./run fuzz
expect 0 'started by just' just fuzz
[[ $(count 'pixi install') == 0 && $(count 'cmake.*probe') == 1 && $(count KEYFIT_SUITE) == 1 ]]

# Otherwise they are fetched, and from then on the checkout's own win.
new_checkout
INCOMPLETE=1 expect 0 'Fetching the default tools' just fuzz
expect 0 'started by ./run' ./run fuzz
[[ $(count 'pixi install') == 1 && $(count 'cmake.*probe') == 1 && $(count KEYFIT_SUITE) == 1 ]]
[[ $(<build/configured) == *"/.pixi/envs/default/bin/clang" ]]

# The C++ driver lies beside $CC, and has its version.
for pair in clang-19:clang++-19 "$work/clang/bin/clang:$work/clang/bin/clang++"; do
    new_checkout
    stand_in "$work/path/clang-19"
    stand_in "$work/clang/bin/clang"
    CC=${pair%:*} expect 0 started just fuzz
    [[ $(grep '^CXX=' "$calls" | sort -u) == "CXX=${pair#*:}" ]]
done

# A stock machine has no pixi, no curl and perhaps a conda that does not work.
mkdir "$work/stock"
for tool in awk bash cat chmod cp df dirname flock head mkdir readlink rm sort uname; do
    ln -s "$(command -v $tool)" "$work/stock"
done
fetch_on_stock() {
    new_checkout
    PATH=$work/stock expect "$1" "$2" harness/scripts/fetch-env default
}
fetch_on_stock 2 'needs curl or wget'
stand_in "$work/stock/wget" "echo 'mkdir -p \"\$PIXI_HOME/bin\"; cp $work/path/* \"\$PIXI_HOME/bin\"'"
fetch_on_stock 0 'Fetching the default tools'
for status in 127 0; do
    stand_in "$work/stock/conda" "exit $status"
    fetch_on_stock 0 'conda did not install it'
done

# On Arm nothing is fetched: the tools on PATH are used, or the line that installs them is given.
new_checkout
MACHINE=aarch64 INCOMPLETE=1 expect 2 'lacks what build/probe.log names' just fuzz
MACHINE=aarch64 CC=clang-0 expect 2 'lacks clang-0. ' just fuzz
MACHINE=aarch64 CC=clang-0 expect 2 $'\n  sudo apt install clang cmake ' just fuzz
MACHINE=aarch64 expect 0 'started by just' just fuzz
[[ $(count pixi) == 0 ]]

for character in '"' "\\" ';' '['; do
    new_checkout "a${character}b"
    expect 2 "the path of this checkout holds '$character'" just fuzz
done

# `results` measures a commit, and nothing else. What it writes itself is no change.
commit() {
    git add -A
    git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm "$1"
}
new_checkout
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE # which a hook would point at the real clone
mkdir results
printf '%s\n' before '<!-- headline: x -->' 1 '<!-- end of headline -->' after >README.md
printf '%s\n' /build/ mine.c >.gitignore
stand_in build/tools/keyfit-dev
expect 2 'needs a git clone' ./run results bench
git init -q
git config status.showUntrackedFiles no
commit first
sed -i 's/^1$/2/' README.md
touch results/new
expect 0 'Measuring bench' ./run results bench
grep -q started results/bench.json
echo kept >results/bench.json
commit second
for change in 'touch new.c' 'echo >> justfile' 'echo >>justfile; git add justfile' 'rm pixi.toml' \
    'sed -i s/before/x/ README.md' 'sed -i s/after/x/ README.md'; do
    eval "$change"
    expect 2 " ${change##* }" ./run results bench
    git clean -qfd
    git reset -q --hard
done
mkdir -p impl && touch impl/mine.c
expect 2 impl/mine.c ./run results bench
rm impl/mine.c
echo broken >.git/index
expect 2 'cannot tell' ./run results bench
rm .git/index && git reset -q
stand_in build/bin/keyfit '[[ $1 != bench ]] || echo >>../../justfile'
expect 2 'M justfile' ./run results bench
commit third
stand_in build/bin/keyfit '[[ $1 != bench ]] || git checkout -q HEAD~'
expect 2 'another commit' ./run results bench
[[ $(<results/bench.json) == kept ]]

# Root may write anywhere, unless it gives up that right.
as_a_user() {
    if ((EUID == 0)); then
        setpriv --bounding-set=-dac_override --inh-caps=-dac_override "$@"
    else
        "$@"
    fi
}
new_checkout
chmod -R a-w .
expect 2 'cannot be written to' as_a_user just fuzz
chmod -R u+w .
expect 0 started just fuzz
chmod -R a-w .
expect 0 started as_a_user just fuzz
chmod -R u+w .
touch -d '1 hour' cli/main.c
chmod -R a-w .
expect 2 'needs building' as_a_user just fuzz
chmod -R u+w .

# until_true COMMAND…
until_true() {
    for _ in {1..3000}; do
        "$@" && return
        sleep 0.02
    done
    return 1
}
gone() {
    [[ $(cut -d ' ' -f 3 "/proc/$1/stat" 2>/dev/null || echo Z) == Z ]]
}

# Ending ./run ends what it started, be that a build, a recipe or keyfit.
for stuck in harness/scripts/build harness/scripts/test build/bin/keyfit; do
    for signal in TERM KILL; do
        new_checkout
        stand_in $stuck 'sleep 0.2; echo $$ >pid; exec sleep 100'
        ./run "$([[ $stuck == */test ]] && echo test || echo fuzz)" 2>/dev/null &
        until_true test -s pid
        kill -"$signal" $!
        wait $! 2>/dev/null || true
        until_true gone "$(<pid)"
    done
done
