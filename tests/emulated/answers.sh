# shellcheck shell=bash
# Sourced at the checkout's root, after harness/scripts/tools.sh. Holds a check to the rule's answers,
# without keyfit. The suite must have been built.

# build_answers FOLDER FUNCTION COMPILER ARGUMENT…: the arguments name a file that defines it.
build_answers() {
    local flags=(-std=gnu17 -O2 -Iinclude -Iharness)
    if [[ ! -x $1/puzzles ]]; then
        "$(c_compiler)" "${flags[@]}" tests/emulated/puzzles.c build/libkf_{search,puzzle,base}.a \
            -o "$1/puzzles"
    fi
    "$3" "${flags[@]}" "-DKF_ENTRY=$2" tests/emulated/answers.c "${@:4}" -o "$1/$2"
}

# check_answers FOLDER FUNCTION RUNNER COUNT [--exhaust]
check_answers() {
    local count
    if ! count=$("$1/puzzles" "${@:4}" | "$3" "$1/$2"); then
        echo "$2, emulated, crashes or disagrees with the rule." >&2
        exit 1
    fi
    echo "$2, emulated, agrees with the rule on $count puzzles."
}
