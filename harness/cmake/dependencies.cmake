# What the suite needs beyond a C compiler. probe/ uses this too, to learn whether the tools on PATH
# will do.
enable_language(CXX)

function(kf_lacks what)
  message(FATAL_ERROR "keyfit needs ${what}.")
endfunction()

# Makes the target kf::NAME from a library and its header.
function(kf_find_library name header)
  find_library(${name}_LIBRARY ${name})
  find_path(${name}_INCLUDE ${header} PATH_SUFFIXES ${name})
  if(NOT ${name}_LIBRARY OR NOT ${name}_INCLUDE)
    kf_lacks(${name})
  endif()
  add_library(kf::${name} UNKNOWN IMPORTED)
  set_target_properties(kf::${name} PROPERTIES
    IMPORTED_LOCATION "${${name}_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${${name}_INCLUDE}")
endfunction()

kf_find_library(glib-2.0 glib.h)
get_filename_component(glib_folder "${glib-2.0_LIBRARY}" DIRECTORY) # it holds glibconfig.h
target_include_directories(kf::glib-2.0 INTERFACE "${glib_folder}/glib-2.0/include")
kf_find_library(jansson jansson.h)

find_package(benchmark 1.8 QUIET)
if(NOT benchmark_FOUND)
  kf_lacks("Google Benchmark 1.8 or later")
endif()
