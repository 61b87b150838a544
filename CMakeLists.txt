cmake_minimum_required(VERSION 3.21)
project(keyfit VERSION 0.1.0 DESCRIPTION "The Lock and Key puzzle, checked fast" LANGUAGES C)

option(KEYFIT_SUITE "Also build the command, its workers and the tests (needs the toolchain)" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/library.cmake)
if(KEYFIT_SUITE)
  include(cmake/suite.cmake)
  include(cmake/tests.cmake)
  include(cmake/reader_fuzz.cmake)
  include(cmake/install.cmake)
endif()
