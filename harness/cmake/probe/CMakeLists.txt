# Configures only if the tools on PATH can build the suite, run it and test it.
cmake_minimum_required(VERSION 3.21)
project(probe LANGUAGES C)
include(../dependencies.cmake)
kf_find_library(cmocka cmocka.h)

if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang" OR CMAKE_C_COMPILER_VERSION VERSION_LESS 14)
  kf_lacks("clang 14 or later")
endif()

execute_process(COMMAND hyperfine --version OUTPUT_VARIABLE hyperfine)
string(REGEX MATCH "[0-9.]+" hyperfine "${hyperfine}")
if(hyperfine VERSION_LESS 1.13)
  kf_lacks("hyperfine 1.13 or later")
endif()

include(CheckCXXSourceCompiles)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_REQUIRED_FLAGS -fsanitize=fuzzer,address,undefined)
set(CMAKE_REQUIRED_LIBRARIES
  benchmark::benchmark kf::glib-2.0 kf::jansson kf::cmocka)
check_cxx_source_compiles([[
  #include <benchmark/benchmark.h>
  #include <glib.h>
  static_assert(GLIB_CHECK_VERSION(2, 80, 0), "keyfit needs GLib 2.80 or later");
  #include <sanitizer/asan_interface.h>
  extern "C" int LLVMFuzzerTestOneInput(const char *, size_t) {
    return (int)benchmark::RunSpecifiedBenchmarks();
  }]] links)
if(NOT links)
  kf_lacks("clang's libFuzzer and sanitizers, GLib 2.80 or later, and libraries that link with them")
endif()
