#include "kernels/lanes/powers.hpp"

#include <gmp.h>

#include <algorithm>

#include "kernels/core/secrets.hpp"

namespace cryptosweep::lanes {
namespace {

using PrimeWords = std::array<u64, Field::max_prime_words + 1>;

/// The inverse of what every lane holds, which is not zero. GMP's functions on words leave nothing on the heap.
Fp inverse_of_constant(const Fp& x) {
  const Field& field = *x.field;
  const auto size = static_cast<mp_size_t>(field.words());
  PrimeWords number{};
  field.store(x, {number.data()}, Form::plain);
  PrimeWords prime{};
  std::ranges::copy(field.prime(), prime.begin());
  PrimeWords divisor;
  PrimeWords factor{};
  mp_size_t signed_size = 0;
  mpn_gcdext(divisor.data(), factor.data(), &signed_size, number.data(), size, prime.data(), size);
  const Fp inverse = field.constant(factor.data(), Form::plain);
  return signed_size < 0 ? -inverse : inverse;
}

/// No lane is zero. Lanes `distance` apart share an inversion, and so in the end do all.
Fp inverse_across_lanes(const Fp& x, u64 distance = 1) {
  if (distance == x.field->lanes()) return inverse_of_constant(x);
  const Fp other = swapped(x, distance);
  return other * inverse_across_lanes(x * other, 2 * distance);
}

}  // namespace

// Sliding windows.
Fp power(const Fp& x, std::span<const u64> exponent) {
  constexpr u64 window = 5;
  std::array<Fp, 1 << (window - 1)> odd_powers;
  const Fp x_squared = squared(odd_powers[0] = x);
  for (u64 i = 1; i < odd_powers.size(); ++i) odd_powers[i] = odd_powers[i - 1] * x_squared;

  const auto bit = [&](u64 place) { return exponent[place / 64] >> place % 64 & 1; };
  u64 left = 64 * exponent.size();
  while (left > 0 && bit(left - 1) == 0) --left;
  Fp result = x.field->one();
  while (left > 0) {
    u64 taken = bit(left - 1) == 0 ? 1 : std::min(window, left);
    while (taken > 1 && bit(left - taken) == 0) --taken;
    u64 digit = 0;
    for (; taken > 0; --taken) {
      square(result);
      digit = 2 * digit + bit(--left);
    }
    if (digit != 0) result *= odd_powers[digit / 2];
  }
  return result;
}

Fp inverse_root(const Fp& x) {
  const std::span<const u64> prime = x.field->prime();
  PrimeWords exponent{};
  mpn_rshift(exponent.data(), prime.data(), static_cast<mp_size_t>(prime.size()), 2);
  return power(x, exponent);
}

// Montgomery's trick.
void invert_each(std::span<Fp> xs) {
  if (xs.empty()) return;
  const Field& field = *xs.front().field;
  SecretVector<Fp> before(xs.size());
  Fp running = field.one();
  for (u64 i = 0; i < xs.size(); ++i) {
    before[i] = running;
    if (const Mask is_zero = zeros(xs[i]); is_zero != 0) {
      before[i] = select(is_zero, field.zero(), running);
      xs[i] = select(is_zero, field.one(), xs[i]);
    }
    running *= xs[i];
  }
  running = inverse_across_lanes(running);
  for (u64 i = xs.size(); i-- > 0;) {
    before[i] *= running;
    running *= xs[i];
    xs[i] = before[i];
  }
}

void invert_each(std::span<Fp2> xs) {
  SecretVector<Fp> norms(xs.size());
  std::ranges::transform(xs, norms.begin(), norm);
  invert_each(norms);
  for (u64 i = 0; i < xs.size(); ++i) xs[i] = conjugate(xs[i]) * norms[i];
}

}  // namespace cryptosweep::lanes
