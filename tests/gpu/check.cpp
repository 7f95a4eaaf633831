// Compares a GPU with the CPU bit for bit, and names every step that differs. run.sh builds and starts it.

#include <iostream>

#include "kernels/core/errors.hpp"
#include "kernels/ring/device_kernels.hpp"
#include "kernels/ring/gpu.hpp"
#include "tests/gpu/comparison.hpp"

namespace {

using namespace cryptosweep;
using testing::ring_below;

/// Goes on after a difference, since the sizes at which a step fails are the first clue to the cause.
bool agrees() {
  const std::string gpu = ring::choose_gpu(0);
  std::cerr << "GPU: " << gpu << '\n';
  bool is_equal = true;
  const auto report = [&](const testing::Differences& steps, const ring::Ring& ring) {
    for (const std::string& step : steps)
      std::cerr << "FAILED: " << step << " differs from the CPU's at n=" << ring.n << " with " << ring.bits
                << " bits\n";
    is_equal &= steps.empty();
  };
  for (u64 n = 32; n <= ring::device::max_n; n *= 2)
    for (const u32 bits : {31, 64, 132}) {
      const ring::Ring ring = ring_below(n, bits, 12345);
      report(testing::engine_differences(ring::gpu_engine, ring), ring);
    }
  // The third row of table VII. Its ciphertext has more rows than can be on their way at once.
  const kpabe::Parameters parameters{{2048, 60}, ring_below(2048, 60, 12345), 8};
  report(testing::scheme_differences(ring::gpu_engine, parameters, ring::fastest_cpu_backend()), parameters.ring);
  if (is_equal) std::cerr << "Every kernel, encryption and the three evaluations agree with the CPU\n";
  return is_equal;
}

}  // namespace

int main() try { return agrees() ? 0 : 1; } catch (const Unavailable& error) {
  std::cerr << "skipped: " << error.what() << '\n';
  return 77;
} catch (const std::exception& error) {
  std::cerr << "FAILED: " << error.what() << '\n';
  return 1;
}
