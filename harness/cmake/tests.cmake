# Each tests/test_NAME.c is a cmocka program, and each tests/test_NAME.sh a script. They run from
# the checkout's root.
find_library(CMOCKA_LIBRARY cmocka)
find_path(CMOCKA_INCLUDE cmocka.h)
add_custom_target(tests)
if(NOT CMOCKA_LIBRARY OR NOT CMOCKA_INCLUDE)
  add_custom_command(TARGET tests POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E echo "The tests need cmocka."
    COMMAND ${CMAKE_COMMAND} -E false)
  return()
endif()
enable_testing()

add_library(kf_test_support STATIC tests/support.c)
target_include_directories(kf_test_support SYSTEM PUBLIC "${CMOCKA_INCLUDE}")
target_link_libraries(kf_test_support PUBLIC kf_cli kf_tools keyfit kf::glib-2.0
  "${CMOCKA_LIBRARY}" pthread)

add_library(simulated_clock MODULE tests/simulated_clock.c)
target_link_libraries(simulated_clock PRIVATE kf_settings)
add_dependencies(tests simulated_clock)

# A file in build/tests/ that several tests use. It stands for a user's, so it has only these flags.
function(kf_fixture name)
  cmake_parse_arguments(arg "" "" "FLAGS;FROM" ${ARGN})
  file(GLOB headers include/*.h impl/*.h fuzz/faults/*.h)
  set(made "${PROJECT_BINARY_DIR}/tests/${name}")
  add_custom_command(OUTPUT "${made}" DEPENDS ${arg_FROM} ${headers}
    COMMAND "${CMAKE_C_COMPILER}" -O2 -w -fPIC -Iinclude ${arg_FLAGS} ${arg_FROM} -o "${made}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" VERBATIM)
  target_sources(tests PRIVATE "${made}")
endfunction()
kf_fixture(skyline.o FLAGS -c FROM impl/skyline.c)
kf_fixture(spenders.so FLAGS -shared -Wl,-Bsymbolic -D_GNU_SOURCE
  FROM tests/spenders.c $<TARGET_FILE:keyfit>)
kf_fixture(stand_in FLAGS -O1 FROM tests/solutions/c/stand_in.c check/drivers/serve.c)

file(GLOB test_files CONFIGURE_DEPENDS tests/test_*.c tests/test_*.sh)
foreach(file IN LISTS test_files)
  get_filename_component(name "${file}" NAME_WE)
  if(file MATCHES "\\.c$")
    add_executable(${name} "${file}")
    target_link_libraries(${name} PRIVATE kf_test_support)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    add_dependencies(tests ${name})
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  else()
    add_test(NAME ${name} COMMAND bash "${file}" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  endif()
  set_tests_properties(${name} PROPERTIES TIMEOUT 400 SKIP_RETURN_CODE 77)
endforeach()

# These start first, in this order. test_install fills the cache with all of impl/, so those beside
# it need none of that. Then come the longest and those that wait, so that none is left to the end.
set(cost 1000)
foreach(name install check_native check_forms check_kotlin check_verdicts check_time faults builds
    adapter compare limits verdicts processes check_processes stages fuzz avx512 libfuzzer command
    recipes bench cache profile worst race saved arm)
  math(EXPR cost "${cost} - 1")
  set_tests_properties(test_${name} PROPERTIES COST ${cost})
endforeach()
