# The sources of a folder. Only files named for an instruction set are compiled with it,
# so one binary runs on login and compute nodes alike.
function(cryptosweep_sources folder result)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  foreach(source IN LISTS sources)
    if(source MATCHES "_avx(2|512)\\.cpp$" AND NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
      list(REMOVE_ITEM sources "${source}")
    elseif(source MATCHES "_avx2\\.cpp$")
      set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma;-maes")
    elseif(source MATCHES "_avx512\\.cpp$")
      set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS
        "-mavx512f;-mavx512bw;-mavx512dq;-mavx512vl;-mfma;-maes;-mvaes")
    endif()
  endforeach()
  set(${result} "${sources}" PARENT_SCOPE)
endfunction()
