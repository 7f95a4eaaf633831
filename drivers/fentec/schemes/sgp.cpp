#include "drivers/fentec/schemes/sgp.hpp"

namespace cryptosweep::fentec {

using namespace pairing;

/// gamma, an invertible W of 2 by 2, and its dual W^-T. They are fresh for each ciphertext.
struct Sgp::Randomness {
  explicit Randomness(const Prg& coins) {
    WordStream random(coins, 0);
    gamma = random_scalar(random);
    Fr determinant = 0;
    while (determinant.isZero()) {
      for (auto& row : W) row = {random_scalar(random), random_scalar(random)};
      determinant = W[0][0] * W[1][1] - W[0][1] * W[1][0];
    }
    const Fr scale = inverse(determinant);
    W_dual = {{{W[1][1] * scale, -W[1][0] * scale}, {-W[0][1] * scale, W[0][0] * scale}}};
  }

  Fr gamma;
  std::array<std::array<Fr, 2>, 2> W;
  std::array<std::array<Fr, 2>, 2> W_dual;
};

void Sgp::prepare(PublicKey& mpk) const {
  groups::prepare_each(mpk.s, Fr::getBitSize());
  groups::prepare_each(mpk.t, Fr::getBitSize());
}

auto Sgp::setup(const Prg& coins) const -> MasterKeys<PublicKey, SecretKey> {
  WordStream random(coins, 0);
  SecretKey msk{{}, random_scalars(random, shape_.x.length), random_scalars(random, shape_.y.length)};
  if (!has_public_key_) return {{}, std::move(msk)};
  return {{{},
           groups::bases_of(group1, curve_.g1.times_each(msk.s)),
           groups::bases_of(group2, curve_.g2.times_each(msk.t))},
          msk};
}

auto Sgp::keygen(const SecretKey& msk, View F) const -> FunctionKey {
  shape_.matrix.check(F, "matrix");
  const u64 columns = shape_.y.length;
  Scalars Ft(shape_.x.length);
  parallel_for(Ft.size(), [&](u64 i) { Ft[i] = inner_product(scalars_of(F.subspan(i * columns, columns)), msk.t); });
  const Fr sFt = inner_product(msk.s, Ft);
  return {{}, {F.begin(), F.end()}, curve_.g2.times_each({&sFt, 1})[0]};
}

auto Sgp::encrypt(const PublicKey& mpk, const VectorPair& message, const Prg& coins) const -> Ciphertext {
  shape_.x.check(message.x, "x");
  shape_.y.check(message.y, "y");
  const auto [gamma, W, W_dual] = Randomness(coins);
  Ciphertext ct{{}, curve_.g1.times_each({&gamma, 1})[0], {}, {}};
  for (u64 c = 0; c < 2; ++c) {
    ct.a[c] = groups::each_times(group1, mpk.s, W_dual[c][1] * gamma);
    ct.b[c] = groups::each_times(group2, mpk.t, -W[c][1]);
    groups::add_short_multiples(group1, ct.a[c], curve_.g1.times(W_dual[c][0]), message.x);
    groups::add_short_multiples(group2, ct.b[c], curve_.g2.times(W[c][0]), message.y);
    group1.normalize(ct.a[c]);
    group2.normalize(ct.b[c]);
  }
  return ct;
}

auto Sgp::encrypt(const SecretKey& msk, const VectorPair& message, const Prg& coins) const -> Ciphertext {
  shape_.x.check(message.x, "x");
  shape_.y.check(message.y, "y");
  const auto [gamma, W, W_dual] = Randomness(coins);
  std::array<Scalars, 2> a;
  std::array<Scalars, 2> b;
  for (u64 c = 0; c < 2; ++c) {
    const Fr of_s = W_dual[c][1] * gamma;
    for (u64 i = 0; i < message.x.size(); ++i) a[c].push_back(W_dual[c][0] * message.x[i] + of_s * msk.s.at(i));
    for (u64 j = 0; j < message.y.size(); ++j) b[c].push_back(W[c][0] * message.y[j] - W[c][1] * msk.t.at(j));
  }
  Ciphertext ct;
  std::tie(ct.gamma, ct.a[0], ct.a[1]) = times_together(curve_.g1, gamma, a[0], a[1]);
  std::tie(ct.b[0], ct.b[1]) = times_together(curve_.g2, b[0], b[1]);
  return ct;
}

// [x^T F y]_T = e([gamma]_1, K) + sum_j e(sum_i F_ij a_i, b_j), where F is applied in G1 because that is cheapest.
i64 Sgp::decrypt(const FunctionKey& key, const Ciphertext& ct) const {
  const Vector F_transposed = shape_.transposed(key.F);
  const std::array Fa{groups::matrix_times(group1, F_transposed, ct.a[0]),
                      groups::matrix_times(group1, F_transposed, ct.a[1])};
  return logarithm_.of(pair(joined<G1>(ct.gamma, Fa), joined<G2>(key.K, ct.b)),
                       checked_discrete_log_bound(shape_.result_bound(key.F)));
}

void Sgp::visit(Archive& archive, PublicKey& mpk) const {
  archive.items(base1_codec, mpk.s, has_public_key_ ? shape_.x.length : 0);
  archive.items(base2_codec, mpk.t, has_public_key_ ? shape_.y.length : 0);
}

void Sgp::visit(Archive& archive, SecretKey& msk) const {
  archive.items(scalar_codec, msk.s, shape_.x.length);
  archive.items(scalar_codec, msk.t, shape_.y.length);
}

void Sgp::visit(Archive& archive, FunctionKey& key) const {
  shape_.matrix.visit(archive, key.F);
  archive.item(group2, key.K);
}

void Sgp::visit(Archive& archive, Ciphertext& ct) const {
  archive.item(group1, ct.gamma);
  for (auto& points : ct.a) archive.items(group1, points, shape_.x.length);
  for (auto& points : ct.b) archive.items(group2, points, shape_.y.length);
}

}  // namespace cryptosweep::fentec
