// Takes the place of kernels/ring/cuda/gpu.cu, so that the whole GPU check can run without a GPU.

#include "kernels/ring/device_engine.hpp"
#include "kernels/ring/gpu.hpp"
#include "tests/gpu/simulated_runtime.hpp"

namespace cryptosweep::ring {
namespace {

thread_local StartedDevice<testing::SimulatedRuntime> started;

}  // namespace

std::string choose_gpu(u64) {
  started.restart();
  return std::string(testing::simulated_gpu_name);
}

std::unique_ptr<Engine> gpu_engine(const Ring& ring) { return started.engine(ring); }

}  // namespace cryptosweep::ring
