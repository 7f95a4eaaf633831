#include "drivers/fentec/schemes/fhipe.hpp"

namespace cryptosweep::fentec {
namespace {

Scalars extended(View vector, i64 next, i64 last) {
  Scalars entries = pairing::scalars_of(vector);
  entries.insert(entries.end(), {next, last});
  return entries;
}

/// (first, factor * rest)
Scalars scaled(const Fr& first, const Fr& factor, Scalars rest) {
  for (Fr& each : rest) each *= factor;
  rest.insert(rest.begin(), first);
  return rest;
}

}  // namespace

auto Fhipe::keygen(const SecretKey& msk, View y, const Prg& coins) const -> FunctionKey {
  shape_.y.check(y, "y");
  WordStream random(coins, 0);
  const Fr alpha = pairing::random_scalar(random);
  return {{}, curve_.g2.times_each(scaled(alpha * msk.basis.determinant(), alpha, msk.basis.times(extended(y, 0, 1))))};
}

auto Fhipe::encrypt(const SecretKey& msk, View x, const Prg& coins) const -> Ciphertext {
  shape_.x.check(x, "x");
  WordStream random(coins, 0);
  const Fr beta = pairing::random_scalar(random);
  return {{},
          curve_.g1.times_each(scaled(beta, beta * msk.basis.determinant(), msk.basis.dual_times(extended(x, 1, 0))))};
}

i64 Fhipe::decrypt(const FunctionKey& key, const Ciphertext& ct) const {
  require(key.points.size() == 1 + dimension() && ct.points.size() == 1 + dimension(),
          "the key or ciphertext has another length");
  const std::span cs(ct.points);
  const std::span ks(key.points);
  const GT base = pairing::pair(cs.first(1), ks.first(1));
  require<DecryptionFailed>(!base.isOne(), "the key or ciphertext starts with the identity");
  return groups::DiscreteLog(target, base).of(pairing::pair(cs.subspan(1), ks.subspan(1)), bound_);
}

}  // namespace cryptosweep::fentec
