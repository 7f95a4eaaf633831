#pragma once

// Square roots in the fields F_p and F_p[i] of any build. Every p here is 3 mod 4.

#include <array>

#include "kernels/groups/group.hpp"
#include "kernels/pairing/squarings.hpp"

namespace cryptosweep::pairing {

/// Each x to the power (p - 3) / 4, so that x times this is a root of x or of -x. A lone power keeps the CPU waiting
/// for each square, so several take turns.
template <class Fp, u64 N>
std::array<Fp, N> inverse_roots(const std::array<Fp, N>& xs) {
  constexpr u64 window = 5;
  constexpr u64 lowest = 2;  // the exponent is p without its last two bits
  const groups::Words p(Fp::getOp().p, Fp::getUnitSize());
  std::array<std::array<Fp, N>, 1 << (window - 1)> odd_powers;
  std::array<Fp, N> powers;
  odd_powers[0] = xs;
  for (u64 i = 0; i < N; ++i) Fp::sqr(powers[i], xs[i]);
  for (u64 entry = 1; entry < odd_powers.size(); ++entry)
    for (u64 i = 0; i < N; ++i) Fp::mul(odd_powers[entry][i], odd_powers[entry - 1][i], powers[i]);

  const u64 bits = Fp::getBitSize();
  u64 done = bits;  // the powers have the bits from here up
  for (u64 bit = bits; bit-- > lowest;) {
    if (groups::bit_of(p, bit) == 0) continue;
    const u64 end = std::max(bit + 1, lowest + window) - window;
    u64 digit = 0;
    for (u64 i = bit + 1; i-- > end;) digit = 2 * digit + groups::bit_of(p, i);
    const u64 zeros = std::countr_zero(digit);
    const auto& factors = odd_powers[(digit >> zeros) / 2];
    bit = end + zeros;
    if (done == bits) {
      powers = factors;
    } else {
      square_repeatedly(powers, done - bit);
      for (u64 i = 0; i < N; ++i) powers[i] *= factors[i];
    }
    done = bit;
  }
  square_repeatedly(powers, done - lowest);
  return powers;
}

template <class Fp>
Fp inverse_root(const Fp& x) {
  return inverse_roots<Fp, 1>({x})[0];
}

/// A root of x, if it has one.
template <class Fp>
Fp square_root(const Fp& x) {
  return x * inverse_root(x);
}

template <class Fp2>
auto norm_of(const Fp2& x) {
  return x.a * x.a + x.b * x.b;
}

/// The way to a root of (a + bi) / d, given a root n of the norm of a + bi. One of (a + n) / 2d and its negative is a
/// square, and either will do.
template <class Fp2>
class ComplexRoot {
  using Fp = decltype(Fp2::a);

 public:
  ComplexRoot(const Fp2& x, const Fp& n, const Fp& d) : half_trace_(x.a) {
    if (!x.b.isZero()) Fp::divBy2(half_trace_, x.a + n);  // for b = 0, one of the two n would give zero
    Fp::divBy2(half_b_, x.b);
    radicand_ = half_trace_ * d;
  }

  const Fp& radicand() const { return radicand_; }
  /// The root, from the inverse_root of the radicand.
  Fp2 root(const Fp& inverted) const {
    const Fp first = half_trace_ * inverted;
    const Fp second = half_b_ * inverted;
    return (radicand_ * inverted * inverted).isOne() ? Fp2(first, second) : Fp2(-second, first);
  }
  Fp2 root() const { return root(inverse_root(radicand_)); }

 private:
  Fp half_trace_;
  Fp half_b_;
  Fp radicand_;
};

template <class Fp2>
  requires requires(Fp2 x) { x.b; }
Fp2 square_root(const Fp2& x) {
  return ComplexRoot(x, square_root(norm_of(x)), 1).root();
}

}  // namespace cryptosweep::pairing
