#pragma once

// CRYPTOSWEEP_HOST_DEVICE marks code that both the CPU and a GPU run. It is always inlined, so a copy that was compiled
// for one instruction set can never stand in for another.
#ifdef __CUDACC__
#define CRYPTOSWEEP_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define CRYPTOSWEEP_HOST_DEVICE inline __attribute__((always_inline))
#endif
