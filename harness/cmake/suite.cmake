# The keyfit command and its workers. None of them is built from impl/: keyfit builds those files
# itself, when a command names them (harness/plugin/plugin.h).
enable_language(CXX)
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_library(JANSSON_LIBRARY jansson)
find_path(JANSSON_INCLUDE jansson.h)
if(NOT JANSSON_LIBRARY OR NOT JANSSON_INCLUDE)
  message(FATAL_ERROR "jansson is missing. ./run fetches every tool that keyfit needs.")
endif()

find_package(benchmark 1.8 QUIET)
if(NOT benchmark_FOUND)
  message(FATAL_ERROR "Google Benchmark 1.8 or later is missing. ./run fetches every tool that keyfit needs.")
endif()

add_library(kf_settings INTERFACE)
target_compile_definitions(kf_settings INTERFACE _GNU_SOURCE KF_VERSION="${PROJECT_VERSION}")
target_compile_options(kf_settings INTERFACE -Wall -Wextra -Wshadow -Wconversion -gdwarf-4)
target_include_directories(kf_settings INTERFACE include)
target_include_directories(kf_settings SYSTEM INTERFACE "${JANSSON_INCLUDE}")

# A folder's C files are one library. It sees the headers of the folders named after it and no
# others, so an include that points the wrong way does not compile.
function(kf_folder folder)
  get_filename_component(name ${folder} NAME)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  foreach(subfolder IN LISTS kf_parts_of_${name})
    file(GLOB part CONFIGURE_DEPENDS ${folder}/${subfolder}/*.c)
    list(APPEND sources ${part})
  endforeach()
  list(FILTER sources EXCLUDE REGEX "main\\.c$")
  add_library(kf_${name} STATIC ${sources})
  target_include_directories(kf_${name} PUBLIC ${folder})
  target_link_libraries(kf_${name} PUBLIC kf_settings ${ARGN})
endfunction()

function(kf_program target name folder)
  add_executable(${target} ${ARGN})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
  add_dependencies(tools ${target})
endfunction()

set(kf_parts_of_puzzle read)
set(kf_parts_of_bench profile)
set(kf_parts_of_solutions hints languages process sources)
kf_folder(harness/base "${JANSSON_LIBRARY}" m)
kf_folder(harness/puzzle kf_base)
kf_folder(reference kf_puzzle)
kf_folder(harness/search kf_puzzle)
kf_folder(harness/plugin kf_search)
target_include_directories(kf_plugin PRIVATE impl)
kf_folder(harness/runner kf_plugin kf_reference ${CMAKE_DL_LIBS} pthread)
kf_folder(fuzz kf_runner)
kf_folder(bench kf_runner)
kf_folder(harness/solutions kf_runner)
kf_folder(cli kf_fuzz kf_bench kf_solutions)
kf_folder(cli/tools kf_fuzz kf_bench)

add_custom_target(tools)
kf_program(command keyfit bin cli/main.c)
target_link_libraries(command PRIVATE kf_cli)
kf_program(dev keyfit-dev tools cli/tools/main.c)
target_link_libraries(dev PRIVATE kf_tools)

# Only the implementations that these load are instrumented. They hold the sanitizers' run-time,
# with its part for C++, and export it.
file(GLOB fuzzer_sources CONFIGURE_DEPENDS fuzz/worker/*.c)
kf_program(fuzzer keyfit-fuzzer libexec/keyfit ${fuzzer_sources} harness/runner/worker/sanitizers.c)
target_link_libraries(fuzzer PRIVATE kf_fuzz)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer,address,undefined -rdynamic)
kf_program(replayer keyfit-replayer libexec/keyfit harness/runner/worker/main.c harness/runner/worker/sanitizers.c)
target_link_libraries(replayer PRIVATE kf_runner)
target_link_options(replayer PRIVATE -fsanitize=address,undefined -rdynamic LINKER:--no-as-needed)
set_target_properties(fuzzer replayer PROPERTIES LINKER_LANGUAGE CXX)

kf_program(timer keyfit-timer libexec/keyfit bench/worker/main.c bench/worker/yardstick.c
  bench/worker/shim.cc)
# Unoptimised, the yardstick would measure memory and not the adders.
set_source_files_properties(bench/worker/yardstick.c PROPERTIES COMPILE_OPTIONS -O2)
target_link_libraries(timer PRIVATE kf_bench benchmark::benchmark)

kf_program(counted keyfit-counted libexec/keyfit bench/profile/main.c)
target_link_libraries(counted PRIVATE kf_runner)

file(WRITE "${PROJECT_BINARY_DIR}/checkout.txt" "${PROJECT_SOURCE_DIR}\n${CMAKE_C_COMPILER}\n")
