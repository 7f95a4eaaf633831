#include "kernels/lanes/roots.hpp"

#include <gmp.h>

namespace cryptosweep::lanes {
namespace {

using ResidueWords = std::array<u64, Field::max_prime_words>;

/// -1/2, which is (p - 1) / 2.
Fp minus_half_in(const Field& field) {
  ResidueWords number{};
  mpn_rshift(number.data(), field.prime().data(), static_cast<mp_size_t>(field.words()), 1);
  return field.constant(number.data(), Form::plain);
}

}  // namespace

// One of (a + n) / 2d and its negative is a square, and either will do.
Fp2 complex_root(const Fp2& x, const Fp& n, const Fp& d) {
  const Field& field = field_of(x);
  const Fp half = -minus_half_in(field);
  const Fp half_trace = select(zeros(x.b), x.a, (x.a + n) * half);  // for b = 0, one of the two n would give zero
  const Fp radicand = half_trace * d;
  const Fp inverted = inverse_root(radicand);
  const Fp first = half_trace * inverted;
  const Fp second = x.b * half * inverted;
  return select(zeros(radicand * squared(inverted) - field.one()), Fp2{first, second}, Fp2{-second, first});
}

Mask odds(const Fp& x) {
  PerLane<ResidueWords> numbers;
  PerLane<u64*> places;
  for (u64 lane = 0; lane < max_lanes; ++lane) places[lane] = numbers[lane].data();
  x.field->store(x, places, Form::plain);
  Mask mask = 0;
  for (u64 lane = 0; lane < x.field->lanes(); ++lane) mask |= static_cast<Mask>(numbers[lane][0] & 1) << lane;
  return mask;
}

}  // namespace cryptosweep::lanes
