add_compile_options($<$<CONFIG:Release>:-O2>)  # the time goes to mcl
cryptosweep_family(cryptosweep_io cryptosweep_pairing OpenSSL::SSL Threads::Threads)
if(NOT TARGET cryptosweep_bfe)
  return()
endif()

file(GLOB tls CONFIGURE_DEPENDS tls/*.cpp)
add_library(cryptosweep_tls STATIC ${tls})
target_link_libraries(cryptosweep_tls PUBLIC cryptosweep_io OpenSSL::SSL Threads::Threads)
target_link_libraries(cryptosweep_bfe PUBLIC cryptosweep_tls)

# The same sources again for the larger curves, in the namespace bfe_wide.
get_target_property(schemes cryptosweep_bfe SOURCES)
add_library(cryptosweep_bfe_wide STATIC ${schemes})
add_library(cryptosweep::bfe_wide ALIAS cryptosweep_bfe_wide)
target_link_libraries(cryptosweep_bfe_wide PUBLIC cryptosweep_io cryptosweep_pairing_wide cryptosweep_tls)
set_target_properties(cryptosweep_bfe_wide PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # linted once is enough
if(CRYPTOSWEEP_DRIVERS)
  get_target_property(experiments cryptosweep_bfe_experiments SOURCES)
  add_library(cryptosweep_bfe_wide_experiments OBJECT ${experiments})
  target_link_libraries(cryptosweep_bfe_wide_experiments PUBLIC cryptosweep_bfe_wide cryptosweep_harness)
  target_compile_definitions(cryptosweep_bfe_wide_experiments PRIVATE bfe=bfe_wide)
  set_target_properties(cryptosweep_bfe_wide_experiments PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(cryptosweep-bfe PRIVATE cryptosweep_bfe_wide_experiments)
endif()

cryptosweep_together(tls client context relay server socket trace)
cryptosweep_together(schemes boneh_franklin broadcast constructions delegation filter hierarchy public_key secret_key
  timed_key)
cryptosweep_together(experiments basic counts description group handshakes keys labels packets parameters timed)
