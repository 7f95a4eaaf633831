#include "drivers/fife/schemes/shamir.hpp"

#include <flint/nmod.h>
#include <flint/nmod_vec.h>
#include <flint/ulong_extras.h>

#include <algorithm>

namespace cryptosweep::fife {

Sharing::Sharing(View secrets, u64 degree, u64 p, const Prg& coins)
    : terms_(degree + 1), p_(p), coefficients_(coins.uniform(0, secrets.size() * terms_, p)) {
  for (u64 s = 0; s < secrets.size(); ++s) coefficients_[s * terms_] = secrets[s];
}

void Sharing::shares_at(View points, u64* out, u64 stride) const {
  if (coefficients_.empty()) return;
  nmod_t field;
  nmod_init(&field, p_);
  // With the powers of a point, each share is a dot product that is reduced once.
  // The points advance together, so that their multiplications overlap.
  Vector powers(points.size() * terms_, 1);
  for (u64 k = 1; k < terms_; ++k)
    for (u64 i = 0; i < points.size(); ++i)
      powers[i * terms_ + k] = nmod_mul(powers[i * terms_ + k - 1], points[i], field);
  const auto length = static_cast<slong>(terms_);
  const dot_params_t method = _nmod_vec_dot_params(length, field);
  for (u64 s = 0, secrets = size(); s < secrets; ++s)
    for (u64 i = 0; i < points.size(); ++i)
      out[i * stride + s] = _nmod_vec_dot(&coefficients_[s * terms_], &powers[i * terms_], length, field, method);
}

u64 interpolate_at_zero(View points, View values, u64 p) {
  nmod_t field;
  nmod_init(&field, p);
  // The result is (prod x_j) * sum_i values_i / (x_i prod_{j != i} (x_j - x_i)), kept as one fraction.
  // The differences are small, so several are multiplied in a word before each reduction.
  const u64 per_word = 64 / std::bit_width(points.back());
  u64 numerator = 0;
  u64 denominator = 1;
  u64 product = 1;
  for (u64 i = 0; i < points.size(); ++i) {
    u64 below = 1;
    for (u64 first = 0; first < points.size(); first += per_word) {
      u64 word = 1;
      for (u64 j = first; j < std::min(first + per_word, points.size()); ++j)
        word *= j == i ? points[i] : j < i ? points[i] - points[j] : points[j] - points[i];
      below = n_mulmod2_preinv(below, word, field.n, field.ninv);
    }
    if (i % 2 != 0) below = nmod_neg(below, field);  // i of the differences are negative
    numerator = nmod_add(nmod_mul(numerator, below, field), nmod_mul(values[i] % p, denominator, field), field);
    denominator = nmod_mul(denominator, below, field);
    product = nmod_mul(product, points[i], field);
  }
  return nmod_mul(product, nmod_div(numerator, denominator, field), field);
}

}  // namespace cryptosweep::fife
