# mcl's own CMakeLists.txt fails under Ninja, so its few sources are built here.
set(mcl "${CRYPTOSWEEP_MCL}")

# mcl is compiled as it comes. All other code sees copies of its headers, which follow width.hpp and leave the name
# mpz_class to GMP.
set(mcl_headers "${PROJECT_BINARY_DIR}/mcl")
file(GLOB headers RELATIVE "${mcl}/include" "${mcl}/include/mcl/*.h*" "${mcl}/include/cybozu/*.hpp")
if(NOT "mcl/bn.hpp" IN_LIST headers)
  message(FATAL_ERROR "CRYPTOSWEEP_MCL is ${mcl}, which has no include/mcl/bn.hpp")
endif()
foreach(header IN LISTS headers)
  file(READ "${mcl}/include/${header}" text)
  if(header MATCHES "^mcl/.*\\.hpp$")
    string(REPLACE "namespace mcl {" "namespace CRYPTOSWEEP_BY_WIDTH(mcl) {" text "${text}")
    string(REPLACE "typedef mcl::Vint mpz_class;" "" text "${text}")
    string(REPLACE "mpz_class" "mcl::Vint" text "${text}")
    string(PREPEND text "#include \"kernels/pairing/width.hpp\"\n")
  endif()
  file(CONFIGURE OUTPUT "${mcl_headers}/${header}" CONTENT "@text@" @ONLY)
endforeach()

function(cryptosweep_mcl target field_bits scalar_bits)
  add_library(${target} STATIC "${mcl}/src/fp.cpp")
  target_include_directories(${target} SYSTEM PRIVATE "${mcl}/include" INTERFACE "$<BUILD_INTERFACE:${mcl_headers}>")
  target_link_libraries(${target} INTERFACE cryptosweep_core)
  target_compile_definitions(${target} PRIVATE MCL_FP_BIT=${field_bits} MCL_FR_BIT=${scalar_bits})
  target_compile_options(${target} PRIVATE -w)
  set_target_properties(${target} PROPERTIES
    CRYPTOSWEEP_HEADERS "${mcl_headers}/mcl;${mcl_headers}/cybozu" CRYPTOSWEEP_LICENCE "${mcl}/COPYRIGHT")
endfunction()

cryptosweep_mcl(cryptosweep_mcl 384 256)
cryptosweep_mcl(cryptosweep_mcl_wide 448 448)
target_compile_definitions(cryptosweep_mcl_wide PRIVATE MCL_MSM=0 mcl=mcl_wide INTERFACE CRYPTOSWEEP_WIDE_CURVES)
# Its C interface is in both builds, and is never called.
target_compile_options(cryptosweep_mcl_wide PRIVATE "-DMCL_DLL_API=__attribute__((weak))" -DMCL_CXX_API= -DMCL_DLL_VAR=)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(assembly "${mcl}/src/asm/bint-x64-amd64.S" "${mcl}/src/asm/x86-64.S")
  target_sources(cryptosweep_mcl PRIVATE "${mcl}/src/msm_avx.cpp" ${assembly})
  target_compile_definitions(cryptosweep_mcl PRIVATE MCL_USE_LLVM=1)
  set_source_files_properties(${assembly} PROPERTIES LANGUAGE C COMPILE_OPTIONS "-xassembler-with-cpp;-Wa,--noexecstack")
  # mcl uses these only where the CPU has them.
  set_source_files_properties("${mcl}/src/msm_avx.cpp" PROPERTIES COMPILE_OPTIONS "-mavx512f;-mavx512ifma")

  target_sources(cryptosweep_mcl_wide PRIVATE "${mcl}/src/asm/bint-x64-amd64.S")
  # These have C linkage, which no namespace tells apart.
  target_compile_definitions(cryptosweep_mcl_wide PRIVATE mclb_enable_fast=mclb_wide_enable_fast)
  foreach(words RANGE 1 9)
    foreach(name IN ITEMS mulUnit mulUnitAdd mul sqr mul_slow sqr_slow)
      target_compile_definitions(cryptosweep_mcl_wide PRIVATE
        $<$<COMPILE_LANGUAGE:CXX>:mclb_${name}${words}=mclb_wide_${name}${words}>)
    endforeach()
  endforeach()
else()
  target_compile_definitions(cryptosweep_mcl PRIVATE MCL_BINT_ASM=0 MCL_MSM=0)
  target_compile_definitions(cryptosweep_mcl_wide PRIVATE MCL_BINT_ASM=0)
endif()
