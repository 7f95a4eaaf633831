cmake_minimum_required(VERSION 3.25)
project(cryptosweep LANGUAGES C CXX)

option(CRYPTOSWEEP_DRIVERS "Build the drivers, which need MPI; the scheme libraries do not" ${PROJECT_IS_TOP_LEVEL})
option(CRYPTOSWEEP_TESTS "Build the C++ tests" ${PROJECT_IS_TOP_LEVEL})
option(CRYPTOSWEEP_CUDA "Also build the GPU kernels, and the drivers that use them" OFF)
set(CRYPTOSWEEP_STATIC_LIBCRYPTO "" CACHE FILEPATH "The libcrypto.a of the GPU drivers")
set(CRYPTOSWEEP_FAMILIES "" CACHE STRING "Folders of families beyond those in drivers/")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")
if(CRYPTOSWEEP_CUDA)
  # Each also runs on the later GPUs of its generation, and the last is kept as PTX for newer ones.
  set(CMAKE_CUDA_ARCHITECTURES 70-real 80-real 90 CACHE STRING "")
  set(CMAKE_CUDA_FLAGS_INIT -Wno-deprecated-gpu-targets)
  enable_language(CUDA)
endif()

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
