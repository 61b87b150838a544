# An install stands alone: it carries its implementations ready built, the sources that a user's
# file is built against, and the shared libraries that came with the toolchain.
install(TARGETS command RUNTIME_DEPENDENCY_SET carried RUNTIME DESTINATION bin)
install(TARGETS plain sanitised timer loop counted RUNTIME_DEPENDENCY_SET carried RUNTIME DESTINATION libexec/keyfit)
get_filename_component(toolchain_libraries "${jansson_LIBRARY}" DIRECTORY)
install(CODE [[
  if(POLICY CMP0207) # or it warns of the doubled slash in GLib's search path
    cmake_policy(SET CMP0207 NEW)
  endif()
]])
install(RUNTIME_DEPENDENCY_SET carried
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|util)\\.so"
  DIRECTORIES "${toolchain_libraries}"
  LIBRARY DESTINATION libexec/keyfit/lib)

install(DIRECTORY include impl reference DESTINATION share/keyfit FILES_MATCHING PATTERN "*.[ch]")
install(DIRECTORY bench/floor DESTINATION share/keyfit/bench)
install(DIRECTORY check/drivers DESTINATION share/keyfit/check PATTERN __pycache__ EXCLUDE)
install(DIRECTORY harness/plugin/adapter DESTINATION share/keyfit/harness/plugin
  FILES_MATCHING PATTERN "*.inc" PATTERN "*.cc")
install(DIRECTORY results/worst DESTINATION share/keyfit/results OPTIONAL)
install(FILES harness/puzzle/invalid.c DESTINATION share/keyfit/harness/puzzle)
install(DIRECTORY harness/plugin/linked DESTINATION share/keyfit/harness/plugin)
install(FILES CHANGELOG.md LICENSE README.md README.ko.md DESTINATION share/doc/keyfit OPTIONAL)
install(DIRECTORY docs DESTINATION share/doc/keyfit)

# conda-forge's clang writes its own folder into every search path, and CMake's INSTALL_RPATH would
# leave that in.
install(CODE [[
  set(top "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
  file(RPATH_SET FILE "${top}/bin/keyfit" NEW_RPATH "$ORIGIN/../libexec/keyfit/lib")
  foreach(worker keyfit-plain keyfit-sanitised keyfit-timer keyfit-loop keyfit-counted)
    file(RPATH_SET FILE "${top}/libexec/keyfit/${worker}" NEW_RPATH "$ORIGIN/lib")
  endforeach()
  file(REMOVE_RECURSE "${top}/libexec/keyfit/plugins")
  execute_process(COMMAND "$<TARGET_FILE:dev>" prebuild "${top}/libexec/keyfit/plugins"
    COMMAND_ERROR_IS_FATAL ANY)
  file(GLOB plugins "${top}/libexec/keyfit/plugins/*.so")
  foreach(plugin IN LISTS plugins)
    file(RPATH_REMOVE FILE "${plugin}")
  endforeach()
]])

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/package")
set(CPACK_PACKAGE_FILE_NAME "keyfit-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
