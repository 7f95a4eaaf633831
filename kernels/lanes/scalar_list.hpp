#pragma once

// The scalars of a batch, and their digits.

#include <algorithm>
#include <span>

#include "kernels/core/secrets.hpp"

namespace cryptosweep::lanes {

/// Signed numbers in two's complement, all of one width. They are wiped at the end.
class ScalarList {
 public:
  /// So many zeros, of `width` words each.
  ScalarList(u64 size, u64 width) : width_(width), words_(size * width) {}
  explicit ScalarList(std::span<const i64> numbers) : width_(1), words_(numbers.begin(), numbers.end()) {}

  u64 size() const { return words_.size() / width_; }
  u64 width() const { return width_; }
  std::span<u64> operator[](u64 i) { return {&words_[i * width_], width_}; }
  std::span<const u64> operator[](u64 i) const { return {&words_[i * width_], width_}; }

  /// The least n for which all lie from -2^n to 2^n - 1.
  u64 bits() const;
  bool is_negative(u64 i) const { return (*this)[i].back() >> 63 != 0; }
  u64 bit_at(u64 i, u64 place) const {
    place = std::min(place, 64 * width_ - 1);
    return (*this)[i][place / 64] >> place % 64 & 1;
  }
  /// Fewer than 64 bits of number i, whose sign goes on for ever.
  u64 bits_at(u64 i, u64 first, u64 count) const {
    const auto word = [&](u64 at) { return at < width_ ? (*this)[i][at] : -u64{is_negative(i)}; };
    return static_cast<u64>((u128{word(first / 64 + 1)} << 64 | word(first / 64)) >> first % 64) &
           ((u64{1} << count) - 1);
  }

  /// The bit below the first, and then so many.
  u64 bits_and_one_below(u64 i, u64 first, u64 count) const {
    return first == 0 ? 2 * bits_at(i, 0, count) : bits_at(i, first - 1, count + 1);
  }

  /// Booth's digit of that window, from -2^(count - 1) to 2^(count - 1). The windows must cover bits() + 1 bits.
  i64 booth_digit(u64 i, u64 first, u64 count) const {
    return booth_digit_of(bits_and_one_below(i, first, count), count);
  }
  static i64 booth_digit_of(u64 with_bit_below, u64 count) {
    return static_cast<i64>((with_bit_below + 1) / 2 - (with_bit_below >> count << count));
  }

  /// With n >= bits(), number i with its lowest bit set is a sum of 2^place or -2^place for every place below n, and
  /// so has no digit that is zero (Joye and Tunstall). This is the digit of the `count` places that are `spacing` apart
  /// from `first` on: the sum of 2^t or -2^t for the t-th of them, which is odd.
  i64 odd_digit(u64 i, u64 first, u64 count, u64 spacing, u64 n) const;

 private:
  u64 width_;
  SecretVector<u64> words_;
};

}  // namespace cryptosweep::lanes
