#include "drivers/fentec/schemes/ring_coefficients.hpp"

#include <algorithm>

namespace cryptosweep::fentec {
namespace {

/// The sum of n products. `Word` is u32, or i32 for the plane that has the sign. Two sums hide the carries' delay.
template <class Word>
i128 plane_times_digits(const u32* plane, const i64* digits, u64 n) {
  i128 even = 0, odd = 0;
  for (u64 j = 0; j < n; j += 2) {
    even += i128{i64{static_cast<Word>(plane[j])}} * digits[j];
    odd += i128{i64{static_cast<Word>(plane[j + 1])}} * digits[j + 1];
  }
  return even + odd;
}

}  // namespace

template <class Coefficient>
void write_polynomial(const ring::Ring& ring, const Coefficient* coefficients, u32* poly) {
  using Bits = std::conditional_t<sizeof(Coefficient) == sizeof(u64), u64, u128>;  // SSE2 shifts no signed words
  constexpr u64 own_words = sizeof(Coefficient) / sizeof(u32);
  const u64 n = ring.n;
  for (u64 word = 0; word < ring.words; ++word) {
    u32* plane = poly + word * n;
    if (word < own_words) {
#pragma omp simd
      for (u64 j = 0; j < n; ++j) plane[j] = static_cast<u32>(static_cast<Bits>(coefficients[j]) >> 32 * word);
    } else {
      const u32* below = plane - n;
#pragma omp simd
      for (u64 j = 0; j < n; ++j) plane[j] = static_cast<i32>(below[j]) >> 31;
    }
  }
}
template void write_polynomial(const ring::Ring&, const i64*, u32*);
template void write_polynomial(const ring::Ring&, const i128*, u32*);

bigint::Integer coefficient_of(const ring::Ring& ring, const u32* poly, u64 j) {
  u64 word = ring.words - 1;
  bigint::Integer value = static_cast<i32>(poly[word * ring.n + j]);
  while (word-- > 0) (value <<= 32) += poly[word * ring.n + j];
  return value;
}

std::vector<i128> short_coefficients(const ring::Ring& ring, const u32* poly) {
  u64 word = std::min(ring.words, 4U) - 1;
  std::vector<i128> coefficients(ring.n);
  for (u64 j = 0; j < ring.n; ++j) coefficients[j] = static_cast<i32>(poly[word * ring.n + j]);
  while (word-- > 0)
    for (u64 j = 0; j < ring.n; ++j) coefficients[j] = coefficients[j] << 32 | poly[word * ring.n + j];
  return coefficients;
}

ShortFactor::ShortFactor(const ring::Ring& ring, const u32* r)
    : n_(ring.n), words_(ring.words), digits_(2, std::vector<i64>(2 * n_)) {
  const std::vector<i128> coefficients = short_coefficients(ring, r);
  for (u64 j = 0; j < 2 * n_; ++j) {
    const i128 entry = j < n_ ? coefficients[n_ - 1 - j] : -coefficients[2 * n_ - 1 - j];
    digits_[0][j] = static_cast<i64>(entry);
    digits_[1][j] = static_cast<i64>((entry - digits_[0][j]) >> 64);
  }
  if (std::ranges::all_of(digits_[1], [](i64 digit) { return digit == 0; })) digits_.pop_back();
}

bigint::Integer ShortFactor::coefficient_of_product(const u32* u, u64 v) const {
  bigint::Integer sum;
  for (u64 d = 0; d < digits_.size(); ++d)
    for (u64 word = 0; word < words_; ++word) {
      const auto times = word + 1 < words_ ? plane_times_digits<u32> : plane_times_digits<i32>;
      sum += bigint::integer_of(times(u + word * n_, &digits_[d][n_ - 1 - v], n_)) << (64 * d + 32 * word);
    }
  return sum;
}

}  // namespace cryptosweep::fentec
