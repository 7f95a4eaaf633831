add_compile_options($<$<CONFIG:Release>:-O2>)  # the time goes to mcl
cryptosweep_family(cryptosweep_io cryptosweep_pairing OpenSSL::SSL Threads::Threads)
if(NOT TARGET cryptosweep_bfe)
  return()
endif()

file(GLOB tls CONFIGURE_DEPENDS tls/*.cpp)
add_library(cryptosweep_tls STATIC ${tls})
target_link_libraries(cryptosweep_tls PUBLIC cryptosweep_io OpenSSL::SSL Threads::Threads)
target_link_libraries(cryptosweep_bfe PUBLIC cryptosweep_tls)

# The larger curves' libraries have namespaces of their own, so other programs can link them too.
cryptosweep_wider_builds(libraries)
foreach(library IN LISTS libraries)
  string(REPLACE "cryptosweep_" "cryptosweep::" alias ${library})
  add_library(${alias} ALIAS ${library})
  set_property(TARGET ${library} PROPERTY EXCLUDE_FROM_ALL)
endforeach()

cryptosweep_together(tls client context relay server socket tickets trace)
cryptosweep_together(schemes boneh_franklin broadcast constructions delegation filter hierarchy public_key secret_key
  timed_key)
cryptosweep_together(schemes boneh_boyen_goh delerablee identities identity_based identity_kems resumption_key rsa_prf
  tree_prf)
cryptosweep_together(experiments basic counts description group handshakes keys labels packets parameters timed)
cryptosweep_together(experiments addressees identity_schemes link resumption shares)
