#pragma once

// Affine points between the steps of a batch. Each is a row of its own limbs, so that any lane can take any point.

#include <algorithm>

#include "kernels/core/secrets.hpp"

namespace cryptosweep::lanes {

/// No limb has this value, so as the first word of a row it stands for the point zero.
inline constexpr u64 zero_mark = ~u64{0};

/// A point, or its negative.
struct Summand {
  bool is_zero() const { return row == nullptr || *row == zero_mark; }

  const u64* row = nullptr;
  bool is_negated = false;
};

/// The rows start with no value, so that the threads that fill them are the first to touch them. They are wiped at the
/// end.
class PointRows {
 public:
  PointRows(u64 size, u64 row_words) : size_(size), row_words_(row_words), lines_(ceil_div(size * row_words, 8)) {}

  u64 size() const { return size_; }
  u64* operator[](u64 i) { return reinterpret_cast<u64*>(lines_.data()) + i * row_words_; }
  const u64* operator[](u64 i) const { return reinterpret_cast<const u64*>(lines_.data()) + i * row_words_; }
  /// Copies so many rows of the other.
  void set(u64 first, const PointRows& other, u64 other_first, u64 count) {
    std::copy_n(other[other_first], count * row_words_, (*this)[first]);
  }

 private:
  struct alignas(64) CacheLine {
    CacheLine() {}  // NOLINT(modernize-use-equals-default): a vector would then zero it
    u64 words[8];
  };

  u64 size_;
  u64 row_words_;
  SecretVector<CacheLine> lines_;
};

/// The summand of an odd digit, where the rows for 1, 3, 5, ... lie `stride` apart from `first` on.
inline Summand summand_of(i64 odd_digit, const PointRows& table, u64 first, u64 stride) {
  return {table[first + magnitude(odd_digit) / 2 * stride], odd_digit < 0};
}

}  // namespace cryptosweep::lanes
