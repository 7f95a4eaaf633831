#include "kernels/ring/transform.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <numeric>

#include "kernels/core/errors.hpp"
#include "kernels/ring/buffer.hpp"

namespace cryptosweep::ring {
namespace {

constexpr u64 prime_generator = 11;

/// The powers of a primitive root of unity of that order, modulo the prime.
std::vector<u32> roots_of_unity(u64 order) {
  u64 root = 1;
  for (u64 rest = (ntt_prime - 1) / order, square = prime_generator; rest > 0; rest /= 2) {
    if (rest % 2 == 1) root = root * square % ntt_prime;
    square = square * square % ntt_prime;
  }
  std::vector<u32> powers(order, 1);
  for (u64 i = 1; i < order; ++i) powers[i] = static_cast<u32>(powers[i - 1] * root % ntt_prime);
  return powers;
}

std::array<u32, 2> with_quotient(u32 w) { return {w, static_cast<u32>((u64{w} << 32) / ntt_prime)}; }

void require_length(u64 given, u64 wanted) {
  require(given == wanted, "a transform of ", wanted, " numbers was given ", given);
}

}  // namespace

std::vector<u64> Transform::exponents() const {
  std::vector<u64> all(points());
  for (u64 node = 1; node < points(); ++node)
    all[node] = (node == 1 ? points() : all[node / 2] + node % 2 * twiddles_.n) / 2;
  return all;
}

/// twiddle_of(e) is the e-th power of a primitive root of unity of order 2n.
template <class Number, class TwiddleOf>
std::pair<const void*, const void*> Transform::tabulate(const TwiddleOf& twiddle_of) {
  const auto table = [this](u64 count) {
    tables_.push_back(aligned_buffer<Number>(count));
    return static_cast<Number*>(tables_.back().get());
  };
  Number* by_node = table(2 * points());
  const std::vector<u64> powers = exponents();
  for (u64 node = 1; node < points(); ++node) std::ranges::copy(twiddle_of(powers[node]), by_node + 2 * node);

  // Follows each point of a pair of vectors through face(), to learn its node at each level.
  const u64 lanes = kernels().lanes;
  Number* const by_lane = table(points() * std::countr_zero(lanes));
  Number* next = by_lane;
  std::vector<u64> places(2 * lanes);
  for (u64 pair = 0; pair < points(); pair += 2 * lanes) {
    std::iota(places.begin(), places.end(), points() + pair);
    for (u64 distance = lanes / 2; distance > 0; distance /= 2, next += 2 * lanes) {
      for (u64 i = 0; i < lanes; ++i)
        if ((i & distance) != 0) std::swap(places[i], places[lanes + i - distance]);
      for (u64 i = 0; i < 2 * lanes; ++i) next[i] = by_node[2 * (places[i % lanes] / (2 * distance)) + i / lanes];
    }
  }
  return {by_node, by_lane};
}

Transform::Transform(Kind kind, const CpuKernels& cpu_kernels, u64 n) : kind_(kind), cpu_kernels_(cpu_kernels) {
  const u64 maximum = kind == Kind::fft ? max_fft_n : Ring::max_n;
  require(std::has_single_bit(n) && n >= Ring::min_n && n <= maximum, "n must be a power of two from ", Ring::min_n,
          " to ", maximum, ", not ", n);
  twiddles_.n = static_cast<u32>(n);
  if (kind == Kind::fft) {
    std::tie(twiddles_.by_node, twiddles_.by_lane) = tabulate<double>([n](u64 exponent) {
      // Long doubles make them correctly rounded, as the error bound assumes.
      const auto w = std::polar(1.0L, std::numbers::pi_v<long double> * exponent / n);
      return std::array{static_cast<double>(w.real()), static_cast<double>(w.imag())};
    });
    return;
  }
  const std::vector<u32> roots = roots_of_unity(2 * n);
  std::tie(twiddles_.by_node, twiddles_.by_lane) =
      tabulate<u32>([&](u64 exponent) { return with_quotient(roots[exponent]); });
  std::tie(twiddles_.inverse_by_node, twiddles_.inverse_by_lane) =
      tabulate<u32>([&](u64 exponent) { return with_quotient(roots[2 * n - exponent]); });
}

void Ntt::forward(std::span<u32> values) const {
  require_length(values.size(), tables_.points());
  tables_.cpu_kernels().ntt_in_place(tables_.twiddles(), values.data());
}

void Ntt::inverse(std::span<u32> values) const {
  require_length(values.size(), tables_.points());
  tables_.cpu_kernels().inverse_ntt_in_place(tables_.twiddles(), values.data());
}

Slots::Values Slots::of(std::span<const double> coefficients) const {
  require_length(coefficients.size(), 2 * tables_.points());
  Values slots(tables_.points());
  tables_.cpu_kernels().fft_of_reals(tables_.twiddles(), coefficients.data(), reinterpret_cast<u8*>(slots.data()));
  return slots;
}

std::vector<double> Slots::coefficients_of(Values slots) const {
  require_length(slots.size(), tables_.points());
  std::vector<double> coefficients(2 * slots.size());
  auto* bytes = reinterpret_cast<u8*>(slots.data());
  tables_.kernels().inverse(tables_.twiddles(), {bytes, tables_.chunk_bytes()}, coefficients.data(), bytes);
  return coefficients;
}

}  // namespace cryptosweep::ring
