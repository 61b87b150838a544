set positional-arguments
set no-exit-message

root := quote(justfile_directory())
build := root / "harness/scripts/build"
keyfit := build + " && exec " + root / "build/bin/keyfit"

# List the recipes
[private]
list:
    @{{ quote(just_executable()) }} --justfile {{ quote(justfile()) }} --list --unsorted

# Fuzz every implementation against the reference
[no-cd]
fuzz *args:
    @{{ keyfit }} fuzz "$@"

# Run every pair of one size, as in `exhaust 3 4`
[no-cd]
exhaust *args:
    @{{ keyfit }} exhaust "$@"

# Print timing tables at 20×20
[no-cd]
bench *args:
    @{{ keyfit }} bench "$@"

# Is B faster than A? As in `compare sieve my_idea`
[no-cd]
compare *args:
    @{{ keyfit }} compare "$@"

# Search for the puzzle on which an implementation is slowest
[no-cd]
worst *args:
    @{{ keyfit }} worst "$@"

# Count where the work goes; with a second build, what changed
[no-cd]
profile *args:
    @{{ keyfit }} profile "$@"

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

# Install the command, the library and its header under PREFIX
[no-cd]
install *prefix:
    @{{ root }}/harness/scripts/install "$@"

# Build an archive that runs wherever it is unpacked
package:
    @harness/scripts/install --package

# Check the AVX-512 and NEON files without their CPUs; `--exhaust` does more
emulate *args:
    @harness/scripts/emulate "$@"

# Measure the fuzzer against the planted faults, into results/
[no-cd]
scorecard *args:
    @{{ build }} && exec {{ root }}/build/tools/keyfit-dev scorecard "$@"

# Measure the fuzzer's coverage of impl/, into results/
coverage *puzzles:
    @harness/scripts/coverage "$@"

# Measure how often compare is right, into results/
calibrate *names:
    @harness/scripts/calibrate "$@"

# Time everything again, into results/; or parts, as in `results bench exhaust`
results *parts:
    @harness/scripts/results "$@"

# Write the page and charts in results/ from its data
page:
    @harness/scripts/page

# Run the tests; arguments go to ctest, as in `-R fuzz`
test *args:
    @{{ build }} tests && ctest --test-dir build --output-on-failure -j "$(($(nproc) + 1))" "$@"

# Fuzz the puzzle reader for a minute; arguments go to libFuzzer
fuzz-reader *args:
    @{{ build }} fuzz_reader && mkdir -p build/reader-corpus
    @build/fuzz_reader -max_total_time=60 -artifact_prefix=build/ "$@" build/reader-corpus tests/fuzz_reader/seeds

# Check formatting, warnings and static analysis; `--fix` reformats
lint *args:
    @harness/scripts/lint "$@"
