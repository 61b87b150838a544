# The keyfit command and its workers. None of them is built from impl/: keyfit builds those files
# itself, when a command names them (host/plugin.h).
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

add_library(kf_settings INTERFACE)
target_compile_definitions(kf_settings INTERFACE _GNU_SOURCE KF_VERSION="${PROJECT_VERSION}")
target_compile_options(kf_settings INTERFACE -Wall -Wextra -Wshadow -Wconversion -gdwarf-4)
target_include_directories(kf_settings SYSTEM INTERFACE "${JANSSON_INCLUDE}")

# A folder's C files are one library. It sees the headers of the folders named after it and no
# others, so an include that points the wrong way does not compile.
function(kf_folder name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.c)
  list(FILTER sources EXCLUDE REGEX "main\\.c$")
  add_library(kf_${name} STATIC ${sources})
  target_include_directories(kf_${name} PUBLIC ${name})
  target_link_libraries(kf_${name} PUBLIC kf_settings ${ARGN})
endfunction()

function(kf_program target name folder)
  add_executable(${target} ${ARGN})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
  add_dependencies(tools ${target})
endfunction()

kf_folder(puzzle "${JANSSON_LIBRARY}")
kf_folder(reference kf_puzzle)
kf_folder(search kf_puzzle)
kf_folder(host kf_puzzle ${CMAKE_DL_LIBS} m)
target_include_directories(kf_host PRIVATE impl)
kf_folder(check kf_host kf_reference kf_search)
kf_folder(cli kf_check kf_host kf_reference kf_search)

add_custom_target(tools)
kf_program(command keyfit bin cli/main.c)
target_link_libraries(command PRIVATE kf_cli)

file(WRITE "${PROJECT_BINARY_DIR}/checkout.txt" "${PROJECT_SOURCE_DIR}\n${CMAKE_C_COMPILER}\n")
