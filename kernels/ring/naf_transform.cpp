#include "kernels/ring/naf_transform.hpp"

#include <array>
#include <numbers>

#include "kernels/ring/buffer.hpp"

namespace cryptosweep::ring {
namespace {

/// NafTwiddles::table. Long doubles make it correctly rounded.
std::shared_ptr<double> table_of_first_levels() {
  constexpr u64 rows = u64{3} * 5 * 5 * 5;
  constexpr std::array eighths{1, 9, 5, 13};  // of pi, in the z of nodes 4 to 7
  auto table = aligned_buffer<double>(4 * rows);
  for (u64 lane = 0; lane < 4; ++lane) {
    const long double angle = std::numbers::pi_v<long double> * eighths[lane] / 8;
    const std::array c{std::cos(angle), std::cos(2 * angle), std::cos(3 * angle)};
    for (u64 row = 0; row < rows; ++row) {
      const auto factor = [row](u64 weight) { return static_cast<int>(row / weight % 5) - 2; };
      table.get()[4 * row + lane] =
          static_cast<double>(factor(125) + 1 + factor(25) * c[0] + factor(5) * c[1] + factor(1) * c[2]);
    }
  }
  return table;
}

/// NafTwiddles::by_lane. Each of its numbers is one of the FFT's twiddles, but for signs.
std::shared_ptr<double> twiddles_of_subtrees(const Transform& fft, u32 lanes) {
  const u64 n = fft.twiddles().n;
  const auto* by_node = static_cast<const double*>(fft.twiddles().by_node);
  const std::vector<u64> exponents = fft.exponents();
  std::vector<std::complex<double>> powers(2 * n);
  for (u64 node = 1; node < fft.points(); ++node) {
    const std::complex w(by_node[2 * node], by_node[2 * node + 1]);
    const u64 e = exponents[node];
    powers[e] = w;
    powers[n + e] = -w;
    powers[n - e] = -std::conj(w);
    powers[2 * n - e] = std::conj(w);
  }
  auto by_lane = aligned_buffer<double>(3 * fft.points());
  double* next = by_lane.get();
  for (u64 node = 0; node < fft.points() / lanes / 2; ++node)
    for (u64 power = 1; power <= 3; ++power, next += u64{2} * lanes)
      for (u32 lane = 0; lane < lanes; ++lane) {
        const u64 top = node_of_lane(lane, lanes);
        const u64 left_child = node == 0 ? top : 2 * ((top - 1) * std::bit_floor(node) + node);
        const std::complex<double> w = powers[power * exponents[left_child] % (2 * n)];
        next[lane] = w.real();
        next[lanes + lane] = w.imag();
      }
  return by_lane;
}

}  // namespace

std::shared_ptr<const NafTransform> NafTransform::beside(const Transform& fft) {
  if (fft.kind() != Transform::Kind::fft || !NafKernels::take(fft.twiddles().n)) return nullptr;
#ifdef __x86_64__
  for (const NafKernels* kernels : {&naf_kernels_avx2, &naf_kernels_avx512})
    if (kernels->lanes == fft.kernels().lanes) return std::make_shared<NafTransform>(*kernels, fft);
#endif
  return nullptr;
}

NafTransform::NafTransform(const NafKernels& kernels, const Transform& fft)
    : kernels_(kernels),
      fft_(fft),
      table_(table_of_first_levels()),
      by_lane_(twiddles_of_subtrees(fft, kernels.lanes)),
      twiddles_{fft.twiddles().n, table_.get(), fft.twiddles().by_node, reinterpret_cast<const u8*>(by_lane_.get())} {}

}  // namespace cryptosweep::ring
