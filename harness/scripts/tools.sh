# shellcheck shell=bash
# Sourced by the other scripts. Sets `root`, and finds their tools.
root=$(dirname "$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")")

# need ENVIRONMENT TOOL…: under ./run, fetches that pixi environment; then exits unless every tool
# is on PATH.
need() {
    local bin tool missing=()
    if [[ -n ${KEYFIT_RUN-} && $1 != default ]]; then
        bin=$("$root/harness/scripts/fetch-env" "$1") || exit 2
        PATH=${PATH%%:*}:$bin:$PATH # the default environment stays first
    fi
    for tool in "${@:2}"; do
        command -v "$tool" >/dev/null || missing+=("$tool")
    done
    if ((${#missing[@]})); then
        echo "keyfit: not on PATH: ${missing[*]}. Use ./run in place of just: it fetches them." >&2
        exit 2
    fi
}
