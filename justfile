set positional-arguments
set no-exit-message

root := quote(justfile_directory())
build := root / "scripts/build"
keyfit := build + " && exec " + root / "build/bin/keyfit"

# List the recipes
[private]
list:
    @{{ quote(just_executable()) }} --justfile {{ quote(justfile()) }} --list --unsorted

# Find the smallest puzzle that your own solution gets wrong
[no-cd]
check *args:
    @{{ keyfit }} check "$@"

# Check solutions, then time them against each other
[no-cd]
race *args:
    @{{ keyfit }} race "$@"

# Print true or false for each puzzle
[no-cd]
solve *args:
    @{{ keyfit }} solve "$@"

# Write random puzzles
[no-cd]
gen *args:
    @{{ keyfit }} gen "$@"

# Build and run the keyfit command
[no-cd]
keyfit *args:
    @{{ keyfit }} "$@"

# Run the tests; arguments go to ctest, as in `-R fuzz`
test *args:
    @{{ build }} tests && ctest --test-dir build --output-on-failure -j "$(nproc)" "$@"

# Check formatting, warnings and static analysis; `--fix` reformats
lint *args:
    @scripts/lint "$@"
