# Someone else's project, which tests/python/toolchain/test_library.py builds against the installed package.
cmake_minimum_required(VERSION 3.25)
project(outside CXX)
find_package(cryptosweep REQUIRED COMPONENTS fentec bfe fife)

add_library(wide STATIC wide.cpp)
target_link_libraries(wide PRIVATE cryptosweep::bfe_wide)
add_executable(outside gmp_first.cpp pairing_first.cpp)
target_link_libraries(outside PRIVATE cryptosweep::fentec cryptosweep::bfe wide)

add_executable(second-party ../second_party.cpp)
target_link_libraries(second-party PRIVATE cryptosweep::fife)
