include(instruction_sets.cmake)
include(compile_time.cmake)

cryptosweep_sources("${CMAKE_CURRENT_SOURCE_DIR}/core" sources)
add_library(cryptosweep_core STATIC ${sources})
target_compile_features(cryptosweep_core PUBLIC cxx_std_20)
target_include_directories(cryptosweep_core PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
target_link_libraries(cryptosweep_core PUBLIC OpenMP::OpenMP_CXX OpenSSL::Crypto)

function(cryptosweep_library name sources)
  cryptosweep_note_needs(cryptosweep_${name} missing ${ARGN})
  if(NOT missing)
    add_library(cryptosweep_${name} STATIC ${sources})
    target_link_libraries(cryptosweep_${name} PUBLIC cryptosweep_core ${ARGN})
  endif()
endfunction()

# A folder is a library.
function(cryptosweep_kernel name)
  cryptosweep_sources("${CMAKE_CURRENT_SOURCE_DIR}/${name}" sources)
  cryptosweep_library(${name} "${sources}" ${ARGN})
endfunction()

cryptosweep_kernel(io)
cryptosweep_kernel(random)
cryptosweep_kernel(policy)
cryptosweep_kernel(vectors cryptosweep_io)
cryptosweep_kernel(garble cryptosweep_io cryptosweep_random)
cryptosweep_kernel(lattice)

# These branch on the kind of each gate. Most gates are an XOR, which takes less time than a jump through a table.
file(GLOB gate_loops garble/*_gates_*.cpp)
set_property(SOURCE ${gate_loops} APPEND PROPERTY COMPILE_OPTIONS -fno-jump-tables)

# The lattice schemes need only the ring's engine, and not its word-sized primes or FLINT.
cryptosweep_sources("${CMAKE_CURRENT_SOURCE_DIR}/ring" words)
set(engine ${words})
list(FILTER words INCLUDE REGEX "/word_[^/]*$")
list(REMOVE_ITEM engine ${words})
cryptosweep_library(ring_engine "${engine}" cryptosweep_random)
cryptosweep_library(ring "${words}" cryptosweep_ring_engine cryptosweep::lib::flint cryptosweep::lib::gmp)

cryptosweep_kernel(bigint cryptosweep_random cryptosweep::lib::flint cryptosweep::lib::gmpxx cryptosweep::lib::gmp)
cryptosweep_kernel(product cryptosweep_bigint cryptosweep_ring)
cryptosweep_kernel(lanes cryptosweep::lib::gmpxx cryptosweep::lib::gmp)
cryptosweep_kernel(groups cryptosweep_bigint cryptosweep_lanes)
if(CRYPTOSWEEP_MCL)
  include(pairing/mcl.cmake)
endif()
cryptosweep_kernel(pairing cryptosweep_groups cryptosweep_mcl)
if(TARGET cryptosweep_pairing)
  get_target_property(sources cryptosweep_pairing SOURCES)
  cryptosweep_library(pairing_wide "${sources}" cryptosweep_groups cryptosweep_mcl_wide)
  cryptosweep_sources("${CMAKE_CURRENT_SOURCE_DIR}/pairing/bn638" bn638)
  cryptosweep_library(bn638 "${bn638}" cryptosweep::lib::gmp)
  target_compile_definitions(cryptosweep_bn638 INTERFACE CRYPTOSWEEP_WIDEST_CURVES)
  cryptosweep_library(pairing_widest "${sources}" cryptosweep_groups cryptosweep_bn638)
  set_target_properties(cryptosweep_pairing_wide cryptosweep_pairing_widest PROPERTIES
    EXPORT_COMPILE_COMMANDS OFF)  # linted once is enough
endif()

# A program that links this gets the GPU engine in place of ring/gpu_absent.cpp.
if(CRYPTOSWEEP_CUDA)
  add_library(cryptosweep_cuda OBJECT ring/cuda/gpu.cu)
  cryptosweep_gpu_code(cryptosweep_cuda)
  target_include_directories(cryptosweep_cuda PRIVATE "${PROJECT_SOURCE_DIR}")
endif()

# The vector kernels stay apart, so that their inner loops are compiled as they were tuned.
foreach(name IN ITEMS io policy bigint product lanes groups pairing)
  cryptosweep_together(${name})
endforeach()
cryptosweep_together(garble bristol builder circuit made_up universal valiant)
# point.cpp instantiates whole classes, some of whose members the other files instantiate.
cryptosweep_together(pairing/bn638 encoding field integer miller multiples products split tower)
cryptosweep_precompile("${CMAKE_CURRENT_SOURCE_DIR}")
