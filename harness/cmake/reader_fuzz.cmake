# The reader's own libFuzzer target. It has its own copy of the reader, built with sanitizers.
set(reader_sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
file(GLOB reader_sources CONFIGURE_DEPENDS harness/paste/*.c)
list(FILTER reader_sources EXCLUDE REGEX "/puzzles\\.c$")
add_library(fuzzed_reader STATIC EXCLUDE_FROM_ALL
  ${reader_sources} harness/puzzle/grid.c harness/puzzle/invalid.c harness/base/encoding.c)
# Comparison tracing costs several times what it finds: the seeds already hold the reader's words.
target_compile_options(fuzzed_reader PUBLIC
  ${reader_sanitizers} -fno-sanitize-coverage=trace-cmp -O1)
target_link_libraries(fuzzed_reader PUBLIC kf_base kf::glib-2.0)
# Or lint would go through these files twice.
set_target_properties(fuzzed_reader PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_executable(fuzz_reader EXCLUDE_FROM_ALL tests/fuzz_reader/target.c)
target_link_libraries(fuzz_reader PRIVATE fuzzed_reader)
target_link_options(fuzz_reader PRIVATE ${reader_sanitizers} LINKER:--wrap=read)

add_dependencies(tests fuzz_reader)
file(GLOB reader_seeds CONFIGURE_DEPENDS tests/fuzz_reader/seeds/*)
list(JOIN reader_seeds "," reader_seeds)
add_test(NAME test_read_fuzz
  COMMAND fuzz_reader -seed=1 -runs=1000 -max_len=1024 "-seed_inputs=${reader_seeds}")
