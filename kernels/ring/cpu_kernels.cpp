#include "kernels/ring/cpu_kernels.hpp"

#include "kernels/core/errors.hpp"

namespace cryptosweep::ring {

bool cpu_supports(Backend backend) {
#ifdef __x86_64__
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (backend == Backend::avx2) return avx2;
  if (backend == Backend::avx512)
    return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq");
#endif
  return backend == Backend::portable;
}

Backend fastest_cpu_backend() {
  for (const Backend backend : {Backend::avx512, Backend::avx2})
    if (cpu_supports(backend)) return backend;
  return Backend::portable;
}

const CpuKernels& cpu_kernels_for(Backend backend, u64 n) {
  require<Unavailable>(cpu_supports(backend), "this CPU cannot run the ", name_of(backend), " back end");
  require(backend == Backend::portable || n >= min_vector_n, "the vector back ends need n >= ", min_vector_n);
#ifdef __x86_64__
  if (backend != Backend::portable) return backend == Backend::avx512 ? cpu_kernels_avx512 : cpu_kernels_avx2;
#endif
  return cpu_kernels_portable;
}

}  // namespace cryptosweep::ring
