# A library of ours is left out where an outside one that it needs is missing. These keep track of what that was.

# Gives what is missing for the libraries that follow, and remembers it for whatever links `target` later.
function(cryptosweep_note_needs target result)
  cryptosweep_not_found(missing ${ARGN})
  foreach(library IN LISTS ARGN)
    get_property(further GLOBAL PROPERTY "CRYPTOSWEEP_MISSING_FOR_${library}")
    list(APPEND missing ${further})
  endforeach()
  list(REMOVE_DUPLICATES missing)
  set_property(GLOBAL PROPERTY "CRYPTOSWEEP_MISSING_FOR_${target}" "${missing}")
  set(${result} "${missing}" PARENT_SCOPE)
endfunction()

# Stops unless the libraries that follow are all there.
function(cryptosweep_require subject)
  cryptosweep_note_needs("${subject}" missing ${ARGN})
  if(missing)
    list(JOIN missing " and " missing)
    message(FATAL_ERROR "${subject} needs ${missing}; see docs/library.md")
  endif()
endfunction()

if(NOT CRYPTOSWEEP_MCL)
  set_property(GLOBAL PROPERTY CRYPTOSWEEP_MISSING_FOR_cryptosweep_mcl "mcl's sources in CRYPTOSWEEP_MCL")
endif()
