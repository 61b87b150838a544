cmake_minimum_required(VERSION 3.21)
project(keyfit VERSION 0.1.0 DESCRIPTION "The Lock and Key puzzle, checked fast" LANGUAGES C)

option(KEYFIT_SUITE "Also build the command, its workers and the tests (needs the toolchain)" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(harness/cmake/library.cmake)
if(KEYFIT_SUITE)
  include(harness/cmake/suite.cmake)
  include(harness/cmake/tests.cmake)
  include(harness/cmake/reader_fuzz.cmake)
  include(harness/cmake/install.cmake)
endif()
