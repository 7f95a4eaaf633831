// Stands in for cuda/gpu.cu in a build without CUDA.

#include "kernels/core/errors.hpp"
#include "kernels/ring/gpu.hpp"

namespace cryptosweep::ring {

constexpr const char* absent = "needs a GPU, and this driver was built without CUDA";

std::string choose_gpu(u64) { throw Unavailable(absent); }
std::unique_ptr<Engine> gpu_engine(const Ring&) { throw Unavailable(absent); }

}  // namespace cryptosweep::ring
