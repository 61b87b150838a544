# shellcheck shell=bash
# What the test scripts share. They run from the checkout's root, and may write in $work.
# shellcheck source=harness/scripts/tools.sh
source harness/scripts/tools.sh
work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR

# expect STATUS TEXT COMMAND…
expect() {
    local status=0 output
    output=$("${@:3}" 2>&1) || status=$?
    if [[ $status != "$1" || $output != *"$2"* ]]; then
        printf '%s\nexit status %s from: %s\nexpected %s and: %s\n' "$output" "$status" "${*:3}" "$1" "$2"
        exit 1
    fi
}

# Prints a new, empty folder. Its path is the same in every run of the test, so keyfit's cache
# serves the builds of its files again.
fresh_folder() {
    local folder=$root/build/cache/tests/${0##*/}
    rm -rf "$folder"
    mkdir -p "$folder"
    echo "$folder"
}
