// The GPU check; run.sh builds and starts it. Usage: gpu-check PUBLISHED.csv [MOST_ATTRIBUTES]

#include <charconv>
#include <fstream>
#include <iostream>

#include "kernels/core/errors.hpp"
#include "kernels/ring/device_kernels.hpp"
#include "kernels/ring/gpu.hpp"
#include "tests/gpu/table_seven.hpp"

namespace {

using namespace cryptosweep;

void check(const std::vector<std::string_view>& arguments) {
  require(arguments.size() == 1 || arguments.size() == 2, "usage: gpu-check PUBLISHED.csv [MOST_ATTRIBUTES]");
  std::ifstream published{std::string(arguments[0])};
  require(published.is_open(), "cannot read ", arguments[0]);
  u64 max_attributes = kpabe::Circuit::max_attributes;
  if (arguments.size() == 2) {
    const char* end = arguments[1].data() + arguments[1].size();
    require(std::from_chars(arguments[1].data(), end, max_attributes).ptr == end, "not a number: ", arguments[1]);
  }
  const std::string gpu = ring::choose_gpu(0);
  for (u64 n = 32; n <= ring::device::max_n; n *= 2)
    for (const u32 bits : {31, 64, 132})
      for (const std::string& step : testing::engine_differences(ring::gpu_engine, testing::ring_below(n, bits, 12345)))
        throw std::runtime_error(concat(step, " differs from the CPU's at n=", n, " with ", bits, " bits"));
  std::cerr << gpu << ": every kernel agrees with the portable twin\n";
  testing::time_table_seven(ring::gpu_engine, published, max_attributes, std::cout);
}

int failed(const char* verdict, const std::exception& error, int status) {
  std::cerr << verdict << ": " << error.what() << '\n';
  return status;
}

}  // namespace

int main(int count, char** words) try {
  check({words + 1, words + count});
  return 0;
} catch (const Unavailable& error) {
  return failed("skipped", error, 77);
} catch (const BadInput& error) {
  return failed("gpu-check", error, 2);
} catch (const std::exception& error) {
  return failed("FAILED", error, 1);
}
