# The sources of a folder. Only files named for an instruction set are compiled with it,
# so one binary runs on login and compute nodes alike.
function(cryptosweep_sources folder result)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  foreach(source IN LISTS sources)
    if(source MATCHES "_(avx2|avx512|ifma)\\.cpp$" AND NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
      list(REMOVE_ITEM sources "${source}")
    elseif(source MATCHES "_avx2\\.cpp$")
      set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma;-maes")
    elseif(source MATCHES "_avx512\\.cpp$")
      set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS
        "-mavx512f;-mavx512bw;-mavx512dq;-mavx512vl;-mfma;-maes;-mvaes")
    elseif(source MATCHES "_ifma\\.cpp$")
      set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS "-mavx512f;-mavx512ifma;-mbmi2")
    endif()
  endforeach()
  set(${result} "${sources}" PARENT_SCOPE)
endfunction()

# Those that this version of nvcc knows. Each also runs on the later GPUs of its generation. The PTX is 90's, because
# that of 120 would not serve a GPU numbered between them.
function(cryptosweep_gpu_architectures nvcc_version result)
  set(architectures 70-real 80-real 90)
  if(nvcc_version VERSION_GREATER_EQUAL 13)
    list(TRANSFORM architectures REPLACE 70 75)
  endif()
  if(nvcc_version VERSION_GREATER_EQUAL 12.8)
    list(APPEND architectures 100-real 120-real)
  endif()
  set(${result} "${architectures}" PARENT_SCOPE)
endfunction()

function(cryptosweep_gpu_code target)
  cryptosweep_gpu_architectures(${CMAKE_CUDA_COMPILER_VERSION} architectures)
  set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES "${architectures}")
  target_compile_features(${target} PRIVATE cuda_std_20)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fopenmp;-Wno-deprecated-gpu-targets>")
endfunction()
