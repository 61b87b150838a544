# The reader's own libFuzzer target. It has its own copy of the reader, built with sanitizers.
add_executable(fuzz_reader EXCLUDE_FROM_ALL
  fuzz/reader/target.c puzzle/read.c ${reader_sources} puzzle/grid.c puzzle/invalid.c)
set(reader_sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzz_reader PRIVATE ${reader_sanitizers} -O1)
target_link_options(fuzz_reader PRIVATE ${reader_sanitizers} LINKER:--wrap=read)
target_include_directories(fuzz_reader PRIVATE puzzle)
target_link_libraries(fuzz_reader PRIVATE kf_settings)

add_dependencies(tests fuzz_reader)
file(GLOB reader_seeds CONFIGURE_DEPENDS fuzz/reader/seeds/*)
list(JOIN reader_seeds "," reader_seeds)
add_test(NAME test_read_fuzz
  COMMAND fuzz_reader -seed=1 -runs=3000 -max_len=1024 "-seed_inputs=${reader_seeds}")
