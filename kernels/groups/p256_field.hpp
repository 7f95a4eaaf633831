#pragma once

// The field of P-256, one number at a time. Its twin in the tests is OpenSSL.

#include <array>
#include <optional>
#include <span>

#include "kernels/core/block.hpp"

namespace cryptosweep::groups::p256 {

using FourWords = std::array<u64, 4>;

/// 2^256 - 2^224 + 2^192 + 2^96 - 1
inline constexpr FourWords prime{0xffffffffffffffff, 0xffffffff, 0, 0xffffffff00000001};

/// A residue times 2^256, below the prime.
struct Number {
  /// None unless the integer is below the prime.
  static std::optional<Number> of(const FourWords& integer);
  FourWords integer() const;

  bool is_zero() const { return (words[0] | words[1] | words[2] | words[3]) == 0; }
  bool operator==(const Number&) const = default;

  FourWords words{};
};

inline constexpr Number one{{1, 0xffffffff00000000, 0xffffffffffffffff, 0xfffffffe}};

Number operator+(const Number& a, const Number& b);
Number operator-(const Number& a, const Number& b);
inline Number operator-(const Number& a) { return Number() - a; }
Number operator*(const Number& a, const Number& b);
inline Number squared(const Number& a) { return a * a; }
inline void operator*=(Number& a, const Number& b) { a = a * b; }
inline void square(Number& a) { a = squared(a); }

/// With one inversion for all. None may be zero.
void invert_each(std::span<Number> numbers);

}  // namespace cryptosweep::groups::p256
