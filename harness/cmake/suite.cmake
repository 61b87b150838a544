# The keyfit command and its workers. None of them is built from impl/: keyfit builds those files
# itself, when a command names them (harness/plugin/plugin.h).
enable_language(ASM)
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include("${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake")

add_library(kf_settings INTERFACE)
target_compile_definitions(kf_settings INTERFACE _GNU_SOURCE KF_VERSION="${PROJECT_VERSION}"
  GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_80 GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_80)
target_compile_options(kf_settings INTERFACE -Wall -Wextra -Wshadow -Wconversion -gdwarf-4)
target_include_directories(kf_settings INTERFACE include harness .)
# Only keyfit itself is linked with GLib, so a worker that came to need it would not link.
target_include_directories(kf_settings SYSTEM INTERFACE
  $<TARGET_PROPERTY:kf::glib-2.0,INTERFACE_INCLUDE_DIRECTORIES>)

# The C files of some folders, apart from a program's main.c or target.c, as one library.
function(kf_library name)
  cmake_parse_arguments(arg "" "" "FOLDERS;USES" ${ARGN})
  list(TRANSFORM arg_FOLDERS APPEND /*.c)
  file(GLOB sources CONFIGURE_DEPENDS ${arg_FOLDERS})
  list(FILTER sources EXCLUDE REGEX "/(main|target)\\.c$")
  add_library(kf_${name} STATIC ${sources})
  target_link_libraries(kf_${name} PUBLIC kf_settings ${arg_USES})
endfunction()

function(kf_program target name folder)
  add_executable(${target} ${ARGN})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
  add_dependencies(tools ${target})
endfunction()

kf_library(reference FOLDERS reference)
kf_library(base FOLDERS harness/base USES kf::jansson m)
kf_library(puzzle FOLDERS harness/puzzle USES kf_base)
kf_library(paste FOLDERS harness/paste USES kf_puzzle kf_reference)
kf_library(search FOLDERS harness/search USES kf_puzzle)
kf_library(plugin FOLDERS harness/plugin harness/plugin/adapter USES kf_puzzle ${CMAKE_DL_LIBS})
kf_library(runner FOLDERS harness/runner harness/runner/worker
  USES kf_plugin kf_paste kf_search kf_reference pthread)
target_sources(kf_runner PRIVATE
  harness/runner/worker/convention_x86_64.S harness/runner/worker/convention_aarch64.S)
kf_library(check FOLDERS check check/hints check/languages check/process check/sources
  USES kf_plugin kf_paste kf_search kf_reference)
kf_library(fuzz FOLDERS fuzz fuzz/plain USES kf_runner)
kf_library(bench FOLDERS bench bench/profile bench/reports bench/result bench/timer
  USES kf_runner)
kf_library(cli FOLDERS cli USES kf_fuzz kf_bench kf_check)
kf_library(tools FOLDERS cli/tools USES kf_fuzz kf_bench)

add_custom_target(tools)
kf_program(command keyfit bin cli/main.c)
target_link_libraries(command PRIVATE kf_cli kf::glib-2.0)
# Or CMake would pad the search path with an empty entry, which stands for the current folder.
set_target_properties(command PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "${glib_folder}")
kf_program(dev keyfit-dev tools cli/tools/main.c)
target_link_libraries(dev PRIVATE kf_tools kf::glib-2.0)

kf_program(plain keyfit-plain libexec/keyfit cli/plain/main.c cli/plain/heap.c)
target_link_libraries(plain PRIVATE kf_fuzz kf_bench)

# Only the implementations that it loads are instrumented. It holds the sanitizers' run-time, with
# its part for C++, and exports that.
file(GLOB sanitised_sources CONFIGURE_DEPENDS fuzz/sanitised/*.c)
kf_program(sanitised keyfit-sanitised libexec/keyfit fuzz/target.c ${sanitised_sources})
target_link_libraries(sanitised PRIVATE kf_fuzz)
target_link_options(sanitised PRIVATE -fsanitize=fuzzer,address,undefined -rdynamic)
set_target_properties(sanitised PROPERTIES LINKER_LANGUAGE CXX)

kf_program(timer keyfit-timer libexec/keyfit bench/worker/main.c bench/shim.cc bench/worker/timed_loop.c)
target_link_libraries(timer PRIVATE kf_bench benchmark::benchmark)

kf_program(loop keyfit-loop libexec/keyfit bench/loop/main.c)
target_link_libraries(loop PRIVATE kf_plugin)

kf_program(counted keyfit-counted libexec/keyfit
  bench/profile/worker/main.c bench/profile/worker/traps.c)
target_link_libraries(counted PRIVATE kf_runner)

# keyfit compiles it itself. It is here so that the linter finds the C++ library.
add_library(empty_solution OBJECT EXCLUDE_FROM_ALL harness/plugin/adapter/empty_solution.cc)

file(WRITE "${PROJECT_BINARY_DIR}/checkout.txt"
  "${PROJECT_SOURCE_DIR}\n${CMAKE_C_COMPILER}\n${CMAKE_CXX_COMPILER}\n")
