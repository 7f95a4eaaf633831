if(NOT CRYPTOSWEEP_MCL)  # the tests cover every family
  return()
endif()
find_package(GTest REQUIRED)
set(CMAKE_CXX_COMPILE_OPTIONS_PIE -fPIC)  # as the precompiled header has it, which GCC would otherwise not use

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(cryptosweep-tests ${sources} ../gpu/comparison.cpp ../gpu/simulated_runtime.cpp)
foreach(family fife kpabe fentec bfe fivegen)
  target_link_libraries(cryptosweep-tests PRIVATE cryptosweep_${family}_experiments)
endforeach()
target_link_libraries(cryptosweep-tests PRIVATE GTest::gtest_main)
target_compile_options(cryptosweep-tests PRIVATE -Og)

# The manual's examples are compiled as they stand there.
set(manual "${PROJECT_SOURCE_DIR}/docs/adding-a-scheme.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${manual}")
file(READ "${manual}" page)
foreach(example IN ITEMS scheme pad)
  string(REGEX MATCH "```cpp\n([^`]*)```(.*)" found "${page}")
  set(code "${CMAKE_MATCH_1}")
  set(page "${CMAKE_MATCH_2}")
  file(CONFIGURE OUTPUT manual_${example}.cpp CONTENT "@code@" @ONLY)
  target_sources(cryptosweep-tests PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/manual_${example}.cpp")
  # An example must include all that it needs.
  set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/manual_${example}.cpp" PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endforeach()
find_program(OPENSSL_PROGRAM openssl REQUIRED)
set_source_files_properties(tls_test.cpp PROPERTIES COMPILE_DEFINITIONS "OPENSSL_PROGRAM=\"${OPENSSL_PROGRAM}\"")

add_executable(cryptosweep-wide-tests bfe_test.cpp bfe_timed_test.cpp multiples_test.cpp oracle_batches_test.cpp
  pairings_test.cpp primitives_test.cpp released_bfe_test.cpp)
target_link_libraries(cryptosweep-wide-tests PRIVATE cryptosweep::bfe_wide GTest::gtest_main)
target_compile_options(cryptosweep-wide-tests PRIVATE -Og)
set_target_properties(cryptosweep-wide-tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # linted once is enough

add_executable(cryptosweep-widest-tests multiples_test.cpp oracle_batches_test.cpp pairings_test.cpp widest/bn638_test.cpp)
target_link_libraries(cryptosweep-widest-tests PRIVATE cryptosweep_pairing_widest cryptosweep_io GTest::gtest_main)
target_compile_options(cryptosweep-widest-tests PRIVATE -Og)

# BFE's own tests are slow on bn-638, so only the full suite builds them.
add_executable(cryptosweep-widest-bfe-tests EXCLUDE_FROM_ALL bfe_test.cpp bfe_timed_test.cpp)
target_link_libraries(cryptosweep-widest-bfe-tests PRIVATE cryptosweep_bfe_widest GTest::gtest_main)
target_compile_options(cryptosweep-widest-bfe-tests PRIVATE -Og)
set_target_properties(cryptosweep-widest-bfe-tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_executable(second-party second_party.cpp)
target_link_libraries(second-party PRIVATE cryptosweep::fife)

# The kpabe driver with a simulated GPU for backend=cuda, on which the GPU check is tested.
cryptosweep_driver(cryptosweep-kpabe-simulated kpabe)
target_sources(cryptosweep-kpabe-simulated PRIVATE ../gpu/simulated_gpu.cpp ../gpu/simulated_runtime.cpp)
target_compile_options(cryptosweep-kpabe-simulated PRIVATE -O2)

# Never built here: tests/gpu is a project of its own. This gives clang-tidy its compile commands.
add_library(cryptosweep_gpu_check OBJECT EXCLUDE_FROM_ALL ../gpu/check.cpp ../gpu/plain_aes.cpp)
target_link_libraries(cryptosweep_gpu_check PRIVATE cryptosweep_core)

# Likewise outside/, which a test builds against the installed package.
add_library(outside_project OBJECT EXCLUDE_FROM_ALL outside/gmp_first.cpp outside/pairing_first.cpp outside/wide.cpp)
target_link_libraries(outside_project PRIVATE cryptosweep::bfe cryptosweep::fentec)

foreach(program IN ITEMS cryptosweep-tests cryptosweep-wide-tests)
  target_compile_definitions(${program} PRIVATE
    "RELEASED_OBJECTS=\"${PROJECT_SOURCE_DIR}/tests/fixtures/format1/objects\"")
endforeach()

# The files of a group open the same namespaces.
cryptosweep_together(. bfe_test bfe_timed_test identity_test multiples_test oracle_batches_test pairings_test
  primitives_test released_bfe_test resumption_test)
cryptosweep_together(. abe_numbers_test abe_test digits_test fabeo_test paired_test released_fentec_paired_test showcases_test)
cryptosweep_together(. inner_product_test multi_input_test p256_test tables_test released_fentec_test)
cryptosweep_together(. bounded_test bristol_test controlled_test gvw_balanced_test one_key_test rekey_test
  released_fife_test set_systems_test)
cryptosweep_together(. circuit_file_test fivegen_test key_exchange_test mmap_test released_fivegen_test)
cryptosweep_together(. kpabe_attack_test kpabe_circuit_test kpabe_test released_kpabe_test sampler_test)
cryptosweep_together(. harness_test life_cycle_test mutation_test placement_test plan_fivegen_bfe_test sampling_test)
cryptosweep_together(. bigint_test counts_test lattice_estimate_test product_test random_test storage_test)
cryptosweep_together(. device_test ring_test)
cryptosweep_together(. garble_test universal_test)
cryptosweep_together(. policy_access_test policy_test)

cryptosweep_precompile("${CMAKE_CURRENT_SOURCE_DIR}" HEADERS <gtest/gtest.h> LIBRARIES GTest::gtest)
