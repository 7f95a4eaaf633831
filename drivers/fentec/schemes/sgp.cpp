#include "drivers/fentec/schemes/sgp.hpp"

namespace cryptosweep::fentec {

using namespace pairing;

/// gamma, an invertible W of 2 by 2, and W^-T. They are fresh for each ciphertext.
struct Sgp::Randomness {
  explicit Randomness(const Prg& coins) {
    WordStream random(coins, 0);
    gamma = random_scalar(random);
    Fr determinant = 0;
    while (determinant.isZero()) {
      for (auto& row : w) row = {random_scalar(random), random_scalar(random)};
      determinant = w[0][0] * w[1][1] - w[0][1] * w[1][0];
    }
    const Fr scale = inverse(determinant);
    dual = {{{w[1][1] * scale, -w[1][0] * scale}, {-w[0][1] * scale, w[0][0] * scale}}};
  }

  Fr gamma;
  std::array<std::array<Fr, 2>, 2> w;
  std::array<std::array<Fr, 2>, 2> dual;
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

auto Sgp::keygen(const SecretKey& msk, View matrix) const -> FunctionKey {
  shape_.matrix.check(matrix, "matrix");
  const u64 columns = shape_.y.length;
  Scalars ft(shape_.x.length);
  parallel_for(ft.size(),
               [&](u64 i) { ft[i] = inner_product(scalars_of(matrix.subspan(i * columns, columns)), msk.t); });
  const Fr form = inner_product(msk.s, ft);
  return {{}, {matrix.begin(), matrix.end()}, curve_.g2.times_each({&form, 1})[0]};
}

auto Sgp::encrypt(const PublicKey& mpk, const VectorPair& message, const Prg& coins) const -> Ciphertext {
  shape_.x.check(message.x, "x");
  shape_.y.check(message.y, "y");
  const Randomness r(coins);
  Ciphertext ct{{}, curve_.g1.times_each({&r.gamma, 1})[0], {}, {}};
  for (u64 c = 0; c < 2; ++c) {
    ct.a[c] = groups::each_times(group1, mpk.s, r.dual[c][1] * r.gamma);
    ct.b[c] = groups::each_times(group2, mpk.t, -r.w[c][1]);
    groups::add_short_multiples(group1, ct.a[c], curve_.g1.times(r.dual[c][0]), message.x);
    groups::add_short_multiples(group2, ct.b[c], curve_.g2.times(r.w[c][0]), message.y);
    group1.normalize(ct.a[c]);
    group2.normalize(ct.b[c]);
  }
  return ct;
}

auto Sgp::encrypt(const SecretKey& msk, const VectorPair& message, const Prg& coins) const -> Ciphertext {
  shape_.x.check(message.x, "x");
  shape_.y.check(message.y, "y");
  const Randomness r(coins);
  Scalars in_g1{r.gamma};
  Scalars in_g2;
  for (u64 c = 0; c < 2; ++c) {
    const Fr of_s = r.dual[c][1] * r.gamma;
    for (u64 i = 0; i < message.x.size(); ++i) in_g1.push_back(r.dual[c][0] * message.x[i] + of_s * msk.s.at(i));
    for (u64 j = 0; j < message.y.size(); ++j) in_g2.push_back(r.w[c][0] * message.y[j] - r.w[c][1] * msk.t.at(j));
  }
  const std::vector<G1> a = curve_.g1.times_each(in_g1);
  const std::vector<G2> b = curve_.g2.times_each(in_g2);
  const auto a_half = a.begin() + 1 + std::ssize(message.x);
  const auto b_half = b.begin() + std::ssize(message.y);
  return {{},
          a[0],
          {std::vector(a.begin() + 1, a_half), std::vector(a_half, a.end())},
          {std::vector(b.begin(), b_half), std::vector(b_half, b.end())}};
}

i64 Sgp::decrypt(const FunctionKey& key, const Ciphertext& ct) const {
  const Vector transposed = shape_.transposed(key.matrix);
  std::vector<G1> ps{ct.gamma};
  std::vector<G2> qs{key.point};
  for (u64 c = 0; c < 2; ++c) {  // F is applied in G1, where it is cheapest
    std::ranges::copy(groups::matrix_times(group1, transposed, ct.a[c]), std::back_inserter(ps));
    std::ranges::copy(ct.b[c], std::back_inserter(qs));
  }
  return logarithm_.of(pair(ps, qs), checked_discrete_log_bound(shape_.result_bound(key.matrix)));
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
  shape_.matrix.visit(archive, key.matrix);
  archive.item(group2, key.point);
}

void Sgp::visit(Archive& archive, Ciphertext& ct) const {
  archive.item(group1, ct.gamma);
  for (auto& points : ct.a) archive.items(group1, points, shape_.x.length);
  for (auto& points : ct.b) archive.items(group2, points, shape_.y.length);
}

}  // namespace cryptosweep::fentec
