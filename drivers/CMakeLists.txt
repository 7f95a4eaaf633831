if(CRYPTOSWEEP_DRIVERS)
  cryptosweep_require("Every driver" cryptosweep::lib::flint cryptosweep::lib::gmp Threads::Threads)
  block()
    # Our linker cannot see what a site's MPI depends on, which FindMPI's trial program must not mind.
    string(APPEND CMAKE_EXE_LINKER_FLAGS " -Wl,--allow-shlib-undefined")
    find_package(MPI REQUIRED COMPONENTS C)
  endblock()
  find_package(nlohmann_json REQUIRED)
  file(GLOB sources CONFIGURE_DEPENDS harness/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(cryptosweep_harness STATIC ${sources})
  target_link_libraries(cryptosweep_harness
    PUBLIC cryptosweep_io cryptosweep_random cryptosweep_vectors cryptosweep::lib::flint cryptosweep::lib::gmp
    Threads::Threads ${CMAKE_DL_LIBS})
  cryptosweep_together(harness)
  target_compile_options(cryptosweep_harness PRIVATE $<$<CONFIG:Release>:-O2>)  # it only calls what is timed

  add_library(cryptosweep-mpi MODULE harness/mpi/transport.cpp)
  target_compile_features(cryptosweep-mpi PRIVATE cxx_std_20)
  target_include_directories(cryptosweep-mpi PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(cryptosweep-mpi PRIVATE MPI::MPI_C)
  target_compile_definitions(cryptosweep-mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  set_target_properties(cryptosweep-mpi PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

  file(GLOB sources CONFIGURE_DEPENDS harness/protocol/*.cpp)
  add_library(cryptosweep_protocol STATIC ${sources})
  target_link_libraries(cryptosweep_protocol PUBLIC cryptosweep_harness nlohmann_json::nlohmann_json)
  target_compile_definitions(cryptosweep_protocol PRIVATE
    CRYPTOSWEEP_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
  # Nothing here is timed, and the JSON library is slow to optimize.
  target_compile_options(cryptosweep_protocol PRIVATE -O1)

  add_library(cryptosweep_main OBJECT harness/main.cpp)
  target_link_libraries(cryptosweep_main PUBLIC cryptosweep_protocol)

  include(python/bridge.cmake)
endif()

function(cryptosweep_driver driver family)
  add_executable(${driver})
  target_link_libraries(${driver} PRIVATE cryptosweep_${family}_experiments cryptosweep_main)
  add_dependencies(${driver} cryptosweep-mpi)
  set_target_properties(${driver} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endfunction()

# Called by a family's CMakeLists.txt with the libraries that it needs, and GPU if it has that back end.
# schemes/*.cpp become the library cryptosweep::<family>, and experiments/*.cpp the driver cryptosweep-<family>.
# A family is left out where one of its libraries is missing, unless it was asked for by name.
function(cryptosweep_family)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  cmake_parse_arguments(has GPU "" "" ${ARGN})
  list(REMOVE_ITEM ARGN GPU)
  if(NOT name IN_LIST CRYPTOSWEEP_OWN_FAMILIES)  # others' schemes may use these without saying so
    list(APPEND ARGN cryptosweep::lib::flint cryptosweep::lib::gmp)
  endif()
  if(name IN_LIST CRYPTOSWEEP_COMPONENTS)
    cryptosweep_require(cryptosweep::${name} ${ARGN})
  endif()
  cryptosweep_note_needs(cryptosweep::${name} missing ${ARGN})
  if(missing)
    list(JOIN missing " and " missing)
    message(STATUS "cryptosweep::${name} is left out, because it needs ${missing}")
    return()
  endif()
  file(GLOB schemes CONFIGURE_DEPENDS schemes/*.cpp)
  if(schemes)
    add_library(cryptosweep_${name} STATIC ${schemes})
    target_link_libraries(cryptosweep_${name} PUBLIC cryptosweep_core ${ARGN})
  else()
    add_library(cryptosweep_${name} INTERFACE)
    target_link_libraries(cryptosweep_${name} INTERFACE cryptosweep_core ${ARGN})
  endif()
  add_library(cryptosweep::${name} ALIAS cryptosweep_${name})
  if(CRYPTOSWEEP_DRIVERS)
    file(GLOB experiments CONFIGURE_DEPENDS experiments/*.cpp)
    add_library(cryptosweep_${name}_experiments OBJECT ${experiments})
    target_link_libraries(cryptosweep_${name}_experiments PUBLIC cryptosweep_${name} cryptosweep_harness)
    cryptosweep_driver(cryptosweep-${name} ${name})
    if(CRYPTOSWEEP_CUDA AND has_GPU)
      # It needs nothing but the C library, so it can be carried to a GPU node.
      cryptosweep_driver(cryptosweep-${name}-cuda ${name})
      target_link_libraries(cryptosweep-${name}-cuda PRIVATE cryptosweep_cuda)
      target_link_options(cryptosweep-${name}-cuda PRIVATE -static-libstdc++ -static-libgcc
        "LINKER:--as-needed,--whole-archive,${CRYPTOSWEEP_STATIC_LIBCRYPTO},-l:libgomp.a,--no-whole-archive"
        "LINKER:--defsym=__gmpn_mul_n=cryptosweep_plain_product")
    endif()
  endif()
endfunction()

set(folders ${CRYPTOSWEEP_OWN_FAMILIES})
if(CRYPTOSWEEP_COMPONENTS)
  set(folders ${CRYPTOSWEEP_COMPONENTS})
  list(REMOVE_DUPLICATES folders)
endif()
foreach(name IN LISTS folders)
  if(NOT name IN_LIST CRYPTOSWEEP_OWN_FAMILIES)
    message(FATAL_ERROR "CRYPTOSWEEP_COMPONENTS has '${name}', and takes some of \"${CRYPTOSWEEP_OWN_FAMILIES}\"")
  endif()
endforeach()
list(TRANSFORM folders PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
foreach(folder IN LISTS folders CRYPTOSWEEP_FAMILIES)
  cmake_path(GET folder FILENAME name)
  add_subdirectory("${folder}" "${name}")
endforeach()
# Families from elsewhere see only the headers that they include.
foreach(folder IN LISTS CMAKE_CURRENT_SOURCE_DIR folders)
  cryptosweep_precompile("${folder}")
endforeach()
