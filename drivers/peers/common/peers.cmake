# What the peers' CMakeLists.txt share. Configuring needs neither Rust nor Go; building takes them from the family's
# packages. Downloads and compiled dependencies lie beside the build folders, and serve them all.

add_compile_options($<$<CONFIG:Release>:-O2>)  # as for our own schemes

# The library peers_<part>, of this folder's <part>.cpp and the libraries that it needs.
function(peers_part part)
  if(NOT TARGET peers_${part})
    add_library(peers_${part} STATIC "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${part}.cpp")
    target_link_libraries(peers_${part} PUBLIC cryptosweep_harness ${ARGN})
  endif()
endfunction()

function(peers_version_in file pattern result)
  file(READ "${file}" text)
  if(NOT text MATCHES "${pattern}")
    message(FATAL_ERROR "${CMAKE_CURRENT_SOURCE_DIR}/${file} has no version that matches ${pattern}")
  endif()
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

# Links an adapter's archive into this folder's driver, and gives the records its versions.
function(peers_link archive library version language package)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  peers_version_in(family.yaml "::${package}=([0-9.]+)" language_version)
  file(CONFIGURE OUTPUT versions.cpp CONTENT [[
#include "drivers/harness/experiment.hpp"
const cryptosweep::harness::Library versions[] = {{"@library@", "@version@"}, {"@language@", "@language_version@"}};
]])
  target_sources(cryptosweep-${name} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/versions.cpp")
  peers_part(foreign)
  add_custom_target(${name}_adapter DEPENDS "${archive}")
  target_link_libraries(cryptosweep-${name} PRIVATE peers_foreign "${archive}" Threads::Threads ${CMAKE_DL_LIBS})
  add_dependencies(cryptosweep-${name} ${name}_adapter)
endfunction()

# Ninja goes by dates, which miss a file that was replaced with an older one. It does see a command change.
function(peers_hash result)
  file(GLOB sources ${ARGN})
  set(hashes "")
  foreach(source IN LISTS sources)
    file(SHA256 "${source}" hash)
    string(APPEND hashes "${hash}")
  endforeach()
  string(SHA256 hash "${hashes}")
  set(${result} "${hash}" PARENT_SCOPE)
endfunction()

# Builds this folder's crate around the crate `library`. Further arguments are flags for rustc.
function(peers_rust library)
  cmake_path(GET PROJECT_BINARY_DIR PARENT_PATH shared)
  peers_version_in(Cargo.lock "name = \"${library}\"\nversion = \"([^\"]+)\"" version)
  peers_hash(hash *.rs Cargo.* "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/rust/*")
  string(ASCII 31 separator)
  string(JOIN "${separator}" flags "-Clinker=${CMAKE_C_COMPILER}" ${ARGN})

  # The user's settings may name a mirror. Ours come later, and so outrank them.
  set(usual_home "$ENV{HOME}/.cargo")
  if(NOT "$ENV{CARGO_HOME}" STREQUAL "")
    set(usual_home "$ENV{CARGO_HOME}")
  endif()
  file(GLOB settings "${usual_home}/config.toml")
  list(APPEND settings profile.release.opt-level=3 "profile.release.lto='fat'" profile.release.codegen-units=1
    "profile.release.panic='abort'" profile.release.debug-assertions=false profile.release.overflow-checks=false)
  list(TRANSFORM settings PREPEND --config=)

  set(archive "${CMAKE_CURRENT_BINARY_DIR}/release/libadapter.a")
  add_custom_command(OUTPUT "${archive}" VERBATIM JOB_POOL console
    COMMAND "${CMAKE_COMMAND}" -E env "PEER_SOURCES_HASH=${hash}"
      "CARGO_HOME=${shared}/cargo/home" "CARGO_BUILD_BUILD_DIR=${shared}/cargo/build"
      "CARGO_ENCODED_RUSTFLAGS=${flags}" "RUSTC=${CRYPTOSWEEP_PACKAGES}/bin/rustc"
      "CC=${CMAKE_C_COMPILER}" "AR=${CMAKE_AR}"
      "${CRYPTOSWEEP_PACKAGES}/bin/cargo" build --release --locked ${settings}
      --manifest-path "${CMAKE_CURRENT_SOURCE_DIR}/Cargo.toml" --target-dir "${CMAKE_CURRENT_BINARY_DIR}")
  peers_link("${archive}" ${library} ${version} rust rust)
endfunction()

# Builds this folder's Go module around the module whose path ends in `library`.
function(peers_go library)
  cmake_path(GET PROJECT_BINARY_DIR PARENT_PATH shared)
  peers_version_in(go.mod "/${library} v([^ \n]+)" version)
  peers_hash(hash *.go go.* "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/go/*")

  # Go keeps its telemetry beside the user's settings, which may name a mirror. So it only reads those.
  set(settings "$ENV{HOME}/.config/go/env")
  if(NOT "$ENV{GOENV}" STREQUAL "")
    set(settings "$ENV{GOENV}")
  elseif(NOT "$ENV{XDG_CONFIG_HOME}" STREQUAL "")
    set(settings "$ENV{XDG_CONFIG_HOME}/go/env")
  endif()

  set(archive "${CMAKE_CURRENT_BINARY_DIR}/libadapter.a")
  add_custom_command(OUTPUT "${archive}" VERBATIM JOB_POOL console
    COMMAND "${CMAKE_COMMAND}" -E env --unset=GOROOT "PEER_SOURCES_HASH=${hash}"
      "GOENV=${settings}" "XDG_CONFIG_HOME=${shared}/go/config"
      "GOPATH=${shared}/go" "GOMODCACHE=${shared}/go/modules" "GOCACHE=${shared}/go/build"
      GOTOOLCHAIN=local GOWORK=off GOAMD64=v1 GOFLAGS=-modcacherw CGO_ENABLED=1 "CC=${CMAKE_C_COMPILER}"
      "${CRYPTOSWEEP_PACKAGES}/bin/go" build -C "${CMAKE_CURRENT_SOURCE_DIR}" -mod=readonly -trimpath -buildvcs=false
      -buildmode=c-archive "-ldflags=-extar=${CMAKE_AR}" -o "${archive}")
  peers_link("${archive}" ${library} ${version} go go-nocgo)
endfunction()
