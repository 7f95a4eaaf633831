#include "kernels/bigint/ifma.hpp"

#include "kernels/core/errors.hpp"

namespace cryptosweep::bigint {

bool runs_on(Backend backend) {
#ifdef __x86_64__
  if (backend == Backend::avx512) return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512ifma");
#endif
  return backend == Backend::portable;
}

Backend fastest_backend() { return runs_on(Backend::avx512) ? Backend::avx512 : Backend::portable; }

#ifndef __x86_64__
IfmaProduct ifma_product(u64) { throw Unavailable("IFMA needs x86-64"); }
void ifma_dot(const u64*, const u64*, u64, u64, u128*) { throw Unavailable("IFMA needs x86-64"); }
IfmaLanes ifma_lanes(u64) { throw Unavailable("IFMA needs x86-64"); }
#endif

}  // namespace cryptosweep::bigint
