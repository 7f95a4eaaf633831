include(../common/peers.cmake)
peers_part(ddh cryptosweep_bigint)
cryptosweep_family(peers_ddh)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  # This only adds the code for IFMA. The library still asks the CPU when it runs.
  set(flags "--cfg=curve25519_dalek_backend=\"avx512\"")
endif()
peers_rust(curve25519-dalek ${flags})
