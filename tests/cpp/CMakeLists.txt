if(NOT CRYPTOSWEEP_MCL)  # the tests cover every family
  return()
endif()
find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(cryptosweep-tests ${sources} ../gpu/comparison.cpp ../gpu/table_seven.cpp)
target_link_libraries(cryptosweep-tests PRIVATE
  cryptosweep_fife_experiments cryptosweep::fife cryptosweep::kpabe cryptosweep::fentec GTest::gtest_main)
target_compile_options(cryptosweep-tests PRIVATE -Og)

add_executable(second-party second_party.cpp)
target_link_libraries(second-party PRIVATE cryptosweep::fife)

# Never built here: tests/gpu is a project of its own. This gives clang-tidy its compile commands.
add_library(cryptosweep_gpu_check OBJECT EXCLUDE_FROM_ALL ../gpu/check.cpp ../gpu/plain_aes.cpp)
target_link_libraries(cryptosweep_gpu_check PRIVATE cryptosweep_core)
