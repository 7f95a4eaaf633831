find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(cryptosweep-tests ${sources})
target_link_libraries(cryptosweep-tests PRIVATE cryptosweep_fife_experiments cryptosweep::fife GTest::gtest_main)
target_compile_options(cryptosweep-tests PRIVATE -O1)

add_executable(second-party second_party.cpp)
target_link_libraries(second-party PRIVATE cryptosweep::fife)
