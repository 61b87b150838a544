# libkeyfit.a: kf_opens and the implementations that it picks from. It needs only a C compiler.
add_library(keyfit STATIC
  impl/dispatch/opens.c impl/shadow_portable.c impl/skyline.c harness/puzzle/invalid.c)
add_library(keyfit::keyfit ALIAS keyfit)

include(CheckSymbolExists)
check_symbol_exists(__x86_64__ stddef.h KEYFIT_X86_64)
if(KEYFIT_X86_64)
  # kf_opens does not pick skyline_avx2, but programs may link to it by name.
  set(avx2_sources impl/shadow_avx2.c impl/skyline_avx2.c)
  target_sources(keyfit PRIVATE ${avx2_sources})
  set_source_files_properties(${avx2_sources} PROPERTIES COMPILE_OPTIONS -march=x86-64-v3)
  # Its constants are formulas, so it is optimised even for debugging.
  target_sources(keyfit PRIVATE impl/parity_avx512.c)
  set_source_files_properties(impl/parity_avx512.c PROPERTIES COMPILE_OPTIONS
    "-O3;-march=x86-64-v4;-mavx512vbmi;-mavx512vbmi2;-mavx512bitalg;-mavx512vpopcntdq;-mgfni")
endif()
# dispatch/opens.c asks the same: shadow_neon reads its lanes as little-endian bytes.
include(CheckCSourceCompiles)
check_c_source_compiles("int main(void) { return __AARCH64EL__ + __ARM_NEON; }" KEYFIT_NEON)
if(KEYFIT_NEON)
  target_sources(keyfit PRIVATE impl/shadow_neon.c)
endif()

target_include_directories(keyfit PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" $<INSTALL_INTERFACE:include>)
target_compile_options(keyfit PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3> -fno-semantic-interposition)
set_target_properties(keyfit PROPERTIES
  C_STANDARD 17 POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

include(CMakePackageConfigHelpers)
write_basic_package_version_file(keyfitConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(harness/cmake/keyfit.pc.in keyfit.pc @ONLY)
install(TARGETS keyfit EXPORT keyfit ARCHIVE DESTINATION lib)
install(FILES include/keyfit.h DESTINATION include)
install(EXPORT keyfit FILE keyfitConfig.cmake NAMESPACE keyfit:: DESTINATION lib/cmake/keyfit)
install(FILES "${PROJECT_BINARY_DIR}/keyfitConfigVersion.cmake" DESTINATION lib/cmake/keyfit)
install(FILES "${PROJECT_BINARY_DIR}/keyfit.pc" DESTINATION lib/pkgconfig)
