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

# Each architecture also runs on the later GPUs of its generation, and the last is kept as PTX for newer ones.
function(cryptosweep_gpu_code target)
  set(oldest 70)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    set(oldest 75)
  endif()
  set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES "${oldest}-real;80-real;90")
  target_compile_features(${target} PRIVATE cuda_std_20)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fopenmp;-Wno-deprecated-gpu-targets>")
endfunction()
