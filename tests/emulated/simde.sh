# shellcheck shell=bash
# Sourced at the checkout's root, after harness/scripts/tools.sh. Builds vector code for any CPU.

# on_simde FOLDER SOURCE…: sets `portable` to builds of those files on SIMDe's intrinsics, which it
# writes in FOLDER. Their names end in _simde, so keyfit builds them for the baseline CPU.
on_simde() {
    local folder=$1 headers=/usr/include/simde source name
    if has_own_tools || [[ ! -d $headers ]]; then
        headers=$(harness/scripts/fetch-env emulate)/../include/simde
    fi
    mkdir -p "$folder/include"
    ln -s "$headers" "$folder/include/simde"
    # Among the system's headers, SIMDe's are spared the compiler's warnings and its counters.
    export CPATH=$PWD/tests/emulated/simde C_INCLUDE_PATH=$folder/include
    portable=()
    for source in "${@:2}"; do
        name=$(basename "$source" .c)
        portable+=("$folder/${name}_simde.c")
        printf '#pragma GCC diagnostic ignored "-Wpsabi"\n#define kf_%s KF_ENTRY\n#include "%s.c"\n' \
            "$name" "$name" >"${portable[-1]}"
    done
}
