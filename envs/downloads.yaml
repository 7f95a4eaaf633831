# The libraries that conda lacks. A build fetches each crate with cargo, checks its hash, and gives CMake its `folder` as
# CRYPTOSWEEP_<NAME>. It does so only for a driver whose inputs include the file `built_by`.
mcl:  # the pairing library, as its makers ship it to Rust users
  crate: mcl_rust@1.2.0
  sha256: 88499fcb43004fcd168d24b108c003a54d8f53d72f31bb3d1910df33138e59fb
  folder: mcl
  built_by: kernels/pairing/mcl.cmake
