# mcl's own CMakeLists.txt fails under Ninja, so its few sources are built here.
set(mcl "${CRYPTOSWEEP_MCL}")

function(cryptosweep_mcl target field_bits scalar_bits)
  add_library(${target} STATIC "${mcl}/src/fp.cpp")
  target_include_directories(${target} SYSTEM PUBLIC "${mcl}/include")
  target_compile_definitions(${target} PUBLIC MCL_FP_BIT=${field_bits} MCL_FR_BIT=${scalar_bits})
  target_compile_options(${target} PRIVATE -w)
endfunction()

cryptosweep_mcl(cryptosweep_mcl 384 256)
# Wide numbers would slow the usual curves down, so the larger ones have a build of their own. Whatever links it is
# compiled into other namespaces, and one program can then hold both.
cryptosweep_mcl(cryptosweep_mcl_wide 448 448)
target_compile_definitions(cryptosweep_mcl_wide PUBLIC MCL_MSM=0 mcl=mcl_wide pairing=pairing_wide)
# Its C interface is in both builds, and is never called.
target_compile_options(cryptosweep_mcl_wide PRIVATE "-DMCL_DLL_API=__attribute__((weak))" -DMCL_CXX_API= -DMCL_DLL_VAR=)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(assembly "${mcl}/src/asm/bint-x64-amd64.S" "${mcl}/src/asm/x86-64.S")
  target_sources(cryptosweep_mcl PRIVATE "${mcl}/src/msm_avx.cpp" ${assembly})
  target_compile_definitions(cryptosweep_mcl PUBLIC MCL_USE_LLVM=1)
  set_source_files_properties(${assembly} PROPERTIES LANGUAGE C COMPILE_OPTIONS "-xassembler-with-cpp;-Wa,--noexecstack")
  # mcl uses these only where the CPU has them.
  set_source_files_properties("${mcl}/src/msm_avx.cpp" PROPERTIES COMPILE_OPTIONS "-mavx512f;-mavx512ifma")

  target_sources(cryptosweep_mcl_wide PRIVATE "${mcl}/src/asm/bint-x64-amd64.S")
  # These have C linkage, which no namespace tells apart.
  target_compile_definitions(cryptosweep_mcl_wide PUBLIC mclb_enable_fast=mclb_wide_enable_fast)
  foreach(words RANGE 1 9)
    foreach(name IN ITEMS mulUnit mulUnitAdd mul sqr mul_slow sqr_slow)
      target_compile_definitions(cryptosweep_mcl_wide PRIVATE
        $<$<COMPILE_LANGUAGE:CXX>:mclb_${name}${words}=mclb_wide_${name}${words}>)
    endforeach()
  endforeach()
else()
  target_compile_definitions(cryptosweep_mcl PUBLIC MCL_BINT_ASM=0 MCL_MSM=0)
  target_compile_definitions(cryptosweep_mcl_wide PUBLIC MCL_BINT_ASM=0)
endif()
