# The GPU check's comparison. It needs nvcc, its host compiler and CMake, and none of the project's libraries.
cmake_minimum_required(VERSION 3.25.2)  # the first to know C++20 for nvcc
project(cryptosweep_gpu_check LANGUAGES CXX)
option(SIMULATED "Simulate the GPU on the CPU, which needs no nvcc" OFF)

get_filename_component(root "${PROJECT_SOURCE_DIR}/../.." ABSOLUTE)
include("${root}/kernels/instruction_sets.cmake")
find_package(OpenMP REQUIRED COMPONENTS CXX)

foreach(folder kernels/core kernels/io kernels/lattice kernels/policy kernels/random kernels/ring drivers/kpabe/schemes)
  cryptosweep_sources("${root}/${folder}" found)
  list(APPEND sources ${found})
endforeach()
# Left out: what needs a library or serves only files that do, and the stand-in for gpu.cu.
list(FILTER sources EXCLUDE REGEX "/(archive_label|arithmetic_[a-z]+|bristol_policy|openssl|moduli|search|gpu_absent|word_[a-z0-9_]+)\\.cpp$")

add_executable(gpu-check check.cpp comparison.cpp plain_aes.cpp ${sources})
target_include_directories(gpu-check PRIVATE "${root}")
target_link_libraries(gpu-check PRIVATE OpenMP::OpenMP_CXX)
target_compile_features(gpu-check PRIVATE cxx_std_20)
if(SIMULATED)
  target_sources(gpu-check PRIVATE simulated_gpu.cpp simulated_runtime.cpp)
else()
  enable_language(CUDA)
  target_sources(gpu-check PRIVATE "${root}/kernels/ring/cuda/gpu.cu")
  cryptosweep_gpu_code(gpu-check)
  # The architectures side by side, since this file is what the build waits for.
  target_compile_options(gpu-check PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--threads=0>")
endif()
