# Looks for the outside libraries, in our own build and for a project that uses the installed package. A missing one
# has no target, and matters only to a family that needs it.
find_package(OpenMP QUIET COMPONENTS CXX)
find_package(OpenSSL 3.5 QUIET COMPONENTS Crypto OPTIONAL_COMPONENTS SSL)
find_package(Threads QUIET)

# For a library that has no CMake package of its own. Its target's name cannot be a family's.
function(cryptosweep_import name header)
  string(TOUPPER ${name} prefix)
  find_library(${prefix}_LIBRARY ${name})
  find_path(${prefix}_INCLUDE_DIR ${header})
  if(${prefix}_LIBRARY AND ${prefix}_INCLUDE_DIR AND NOT TARGET cryptosweep::lib::${name})
    add_library(cryptosweep::lib::${name} UNKNOWN IMPORTED)
    set_target_properties(cryptosweep::lib::${name} PROPERTIES
      IMPORTED_LOCATION "${${prefix}_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${${prefix}_INCLUDE_DIR}")
  endif()
endfunction()

cryptosweep_import(flint flint/flint.h)
cryptosweep_import(gmp gmp.h)
cryptosweep_import(gmpxx gmpxx.h)

# Gives the names of those outside libraries, among the targets that follow, that were not found.
function(cryptosweep_not_found result)
  set(targets OpenMP::OpenMP_CXX OpenSSL::Crypto OpenSSL::SSL Threads::Threads
    cryptosweep::lib::flint cryptosweep::lib::gmp cryptosweep::lib::gmpxx)
  set(names "OpenMP" "OpenSSL 3.5" "OpenSSL 3.5" "threads" "FLINT" "GMP" "GMP's C++ library")
  set(missing "")
  foreach(target name IN ZIP_LISTS targets names)
    # An older OpenSSL that the user's project has found has targets too.
    if(target IN_LIST ARGN AND (NOT TARGET ${target} OR (target MATCHES "^OpenSSL" AND NOT OpenSSL_FOUND)))
      list(APPEND missing "${name}")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES missing)
  set(${result} "${missing}" PARENT_SCOPE)
endfunction()
