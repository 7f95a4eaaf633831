add_compile_options($<$<CONFIG:Release>:-O2>)  # the time goes to the kernels, and these templates are slow to optimize
cryptosweep_family(cryptosweep_io cryptosweep_pairing cryptosweep_policy cryptosweep_ring_engine cryptosweep_vectors)
if(TARGET cryptosweep_fentec_experiments)
  target_link_libraries(cryptosweep_fentec_experiments PUBLIC cryptosweep_lattice)
  cryptosweep_wider_builds(libraries)
  foreach(library IN LISTS libraries)
    target_compile_definitions(${library} PUBLIC CRYPTOSWEEP_WIDER_FENTEC)
  endforeach()
endif()

# Those that pair, and those that do not, so that two cores share the work.
cryptosweep_together(schemes abe basis dmcfe encrypted_network fabeo fame fh_multi_ipe fhipe framingham gpsw network
  partial_hiding pk_fhipe quad sgp span_program vectors)
cryptosweep_together(schemes ddh decentralized_ddh fingerprint lwe_adaptive lwe_matrix lwe_selective paillier
  ring_coefficients ring_lwe slots wide_paillier)
cryptosweep_together(experiments abe clinic description digits dmcfe estimates fabeo function_hiding heatmap hospital
  labels mnist pairing_rate quadratic training)
cryptosweep_together(experiments ddh gaussian lwe multi_input paillier)
