#include "drivers/fentec/schemes/fhipe.hpp"

namespace cryptosweep::fentec {
namespace {

Scalars extended(View vector, i64 next, i64 last) {
  Scalars entries = pairing::scalars_of(vector);
  entries.insert(entries.end(), {next, last});
  return entries;
}

Scalars scaled(const Fr& factor, Scalars vector) {
  for (Fr& entry : vector) entry *= factor;
  return vector;
}

}  // namespace

auto Fhipe::keygen(const SecretKey& msk, View y, const Prg& coins) const -> FunctionKey {
  shape_.y.check(y, "y");
  WordStream random(coins, 0);
  const Fr alpha = pairing::random_scalar(random);
  const Scalars alpha_By = scaled(alpha, msk.B.times(extended(y, 0, 1)));
  auto [K_1, K_2] = times_together(curve_.g2, alpha * msk.B.determinant(), alpha_By);
  return {{}, K_1, std::move(K_2)};
}

auto Fhipe::encrypt(const SecretKey& msk, View x, const Prg& coins) const -> Ciphertext {
  shape_.x.check(x, "x");
  WordStream random(coins, 0);
  const Fr beta = pairing::random_scalar(random);
  const Scalars beta_B_star_x = scaled(beta * msk.B.determinant(), msk.B.dual_times(extended(x, 1, 0)));
  auto [C_1, C_2] = times_together(curve_.g1, beta, beta_B_star_x);
  return {{}, C_1, std::move(C_2)};
}

i64 Fhipe::decrypt(const FunctionKey& key, const Ciphertext& ct) const {
  require(key.K_2.size() == dimension() && ct.C_2.size() == dimension(), "the key or ciphertext has another length");
  std::array D{pairing::miller_sum({&ct.C_1, 1}, {&key.K_1, 1}), pairing::miller_sum(ct.C_2, key.K_2, key.lines)};
  pairing::final_exponentiate_each(D);
  const auto& [D_1, D_2] = D;
  require<DecryptionFailed>(!D_1.isOne(), "the key or ciphertext starts with the identity");
  return groups::DiscreteLog(target, D_1).of(D_2, bound_);  // D_1 is new each time, so no table can be kept
}

}  // namespace cryptosweep::fentec
