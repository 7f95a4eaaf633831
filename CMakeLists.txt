cmake_minimum_required(VERSION 3.25)
project(cryptosweep LANGUAGES C CXX)

option(CRYPTOSWEEP_DRIVERS "Build the drivers, which need MPI; the scheme libraries do not" ${PROJECT_IS_TOP_LEVEL})
option(CRYPTOSWEEP_TESTS "Build the C++ tests" ${PROJECT_IS_TOP_LEVEL})
set(CRYPTOSWEEP_FAMILIES "" CACHE STRING "Folders of families beyond those in drivers/")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra)

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(OpenSSL 3.5 REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)
find_library(FLINT_LIBRARY flint REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
find_path(FLINT_INCLUDE_DIR flint/flint.h REQUIRED)

add_subdirectory(kernels)
add_subdirectory(drivers)
if(CRYPTOSWEEP_TESTS AND EXISTS "${PROJECT_SOURCE_DIR}/tests")  # a package and an image have none
  add_subdirectory(tests/cpp)
endif()
