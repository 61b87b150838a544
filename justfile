# Each recipe hands over to ./run, which finds or fetches the tools. So the two do the same.
set positional-arguments

export KEYFIT_RUN := "just"
run := "exec " + quote(justfile_directory() / "run")

[private, no-exit-message]
list:
    @{{ run }} list

# Fuzz every implementation against the reference
[no-cd, no-exit-message]
fuzz *args:
    @{{ run }} fuzz "$@"

# Print timing tables at 20×20
[no-cd, no-exit-message]
bench *args:
    @{{ run }} bench "$@"

# Run the tests; arguments go to ctest, as in `-R fuzz`
[no-cd, no-exit-message]
test *args:
    @{{ run }} test "$@"

# Is B faster than A? As in `compare sieve my_idea`
[no-cd, no-exit-message]
compare *args:
    @{{ run }} compare "$@"

# Count where the work goes; with a second build, what changed
[no-cd, no-exit-message]
profile *args:
    @{{ run }} profile "$@"

# Search for the puzzle on which an implementation is slowest
[no-cd, no-exit-message]
worst *args:
    @{{ run }} worst "$@"

# Run every pair of one size, as in `exhaust 3 4`
[no-cd, no-exit-message]
exhaust *args:
    @{{ run }} exhaust "$@"

# Find the smallest puzzle that your own solution gets wrong
[no-cd, no-exit-message]
check *args:
    @{{ run }} check "$@"

# Check solutions, then time them against each other
[no-cd, no-exit-message]
race *args:
    @{{ run }} race "$@"

# Print true or false for each puzzle
[no-cd, no-exit-message]
solve *args:
    @{{ run }} solve "$@"

# Write random puzzles
[no-cd, no-exit-message]
gen *args:
    @{{ run }} gen "$@"

# Build and run the keyfit command
[no-cd, no-exit-message]
keyfit *args:
    @{{ run }} keyfit "$@"

# Install the command, the library and its header under PREFIX
[no-cd, no-exit-message]
install *args:
    @{{ run }} install "$@"

# Build an archive that runs wherever it is unpacked
[no-cd, no-exit-message]
package *args:
    @{{ run }} package "$@"

# Check the AVX-512 and NEON files without their CPUs; `--exhaust` does more
[no-cd, no-exit-message]
emulate *args:
    @{{ run }} emulate "$@"

# Build the suite for AArch64, and check its commands under qemu
[no-cd, no-exit-message]
emulate-arm *args:
    @{{ run }} emulate-arm "$@"

# Measure the fuzzer against the planted faults, into results/
[no-cd, no-exit-message]
scorecard *args:
    @{{ run }} scorecard "$@"

# Measure the fuzzer's coverage of impl/, into results/
[no-cd, no-exit-message]
coverage *args:
    @{{ run }} coverage "$@"

# Measure how often compare is right, into results/
[no-cd, no-exit-message]
calibrate *args:
    @{{ run }} calibrate "$@"

# Measure the times in results/ again; `results all` does the rest too
[no-cd, no-exit-message]
results *args:
    @{{ run }} results "$@"

# Write the page and charts in results/ from its data
[no-cd, no-exit-message]
page *args:
    @{{ run }} page "$@"

# Fuzz the puzzle reader for a minute; arguments go to libFuzzer
[no-cd, no-exit-message]
fuzz-reader *args:
    @{{ run }} fuzz-reader "$@"

# Run the commands with keyfit itself under ASan and UBSan
[no-cd, no-exit-message]
sanitise *args:
    @{{ run }} sanitise "$@"

# Check formatting, warnings and static analysis; `--fix` reformats
[no-cd, no-exit-message]
lint *args:
    @{{ run }} lint "$@"
