#include "drivers/fentec/schemes/quad.hpp"

namespace cryptosweep::fentec {

using namespace pairing;

void Quad::prepare(PublicKey& mpk) const {
  for (auto* bases : {&mpk.ua, &mpk.m[0], &mpk.m[1], &mpk.masks}) groups::prepare_each(*bases, Fr::getBitSize());
  for (auto& column : mpk.vg) groups::prepare_each(column, Fr::getBitSize());
}

auto Quad::setup(const Prg& coins) const -> MasterKeys<PublicKey, SecretKey> {
  WordStream random(coins, 0);
  const SecretKey msk{{},
                      {random_scalars(random, n_), random_scalars(random, n_)},
                      {random_scalars(random, m_), random_scalars(random, m_), random_scalars(random, m_)},
                      {inner_length(), random}};
  const Scalars a{1, random_scalar(random)};
  const Scalars gamma = random_scalars(random, 2);

  Scalars ua;
  for (u64 i = 0; i < n_; ++i) ua.push_back(msk.u[0][i] + msk.u[1][i] * a[1]);
  ua.insert(ua.end(), a.begin(), a.end());
  std::array<Scalars, 2> vg;
  std::array<Scalars, 2> entries;
  for (u64 c = 0; c < 2; ++c) {
    for (u64 j = 0; j < m_; ++j) vg[c].push_back(msk.v[c][j] * gamma[c] + msk.v[2][j]);
    for (const Fr& factor : a)
      for (const Fr& entry : vg[c]) entries[c].push_back(factor * entry);
    entries[c].push_back(gamma[c]);
  }
  std::array<Scalars, 2> vm;
  for (u64 side = 0; side < 2; ++side) {
    const std::span v(msk.inner.v(side));
    for (u64 j = 0; j < m_; ++j) vm[side].push_back(v[j] + a[1] * v[m_ + j]);
    for (u64 c = 0; c < 2; ++c) vm[side].push_back(inner_product(v.first(2 * m_), std::span(entries[c]).first(2 * m_)));
    for (u64 c = 0; c < 2; ++c)
      for (u64 i = 0; i < n_; ++i) vm[side].push_back(gamma[c] * v[2 * m_ + c * n_ + i] + v[2 * m_ + 2 * n_ + i]);
  }

  const auto in_g1 = [&](const Scalars& logarithms) {
    return groups::bases_of(group1, curve_.g1.times_each(logarithms));
  };
  const auto in_g2 = [&](const Scalars& logarithms) {
    return groups::bases_of(group2, curve_.g2.times_each(logarithms));
  };
  return {{{},
           in_g1(ua),
           {in_g2(vg[0]), in_g2(vg[1])},
           {in_g1(entries[0]), in_g1(entries[1])},
           in_g1(msk.inner.mask_logarithms(random)),
           {curve_.g1.times_each(vm[0]), curve_.g1.times_each(vm[1])}},
          msk};
}

auto Quad::keygen(const SecretKey& msk, View matrix, const Prg& coins) const -> FunctionKey {
  shape_.matrix.check(matrix, "matrix");
  Scalars function(inner_length(), 0);  // U^T F, and then F V
  for (u64 i = 0; i < n_; ++i)
    for (u64 j = 0; j < m_; ++j) {
      const Fr entry = matrix[i * m_ + j];
      for (u64 c = 0; c < 2; ++c) function[c * m_ + j] += msk.u[c].at(i) * entry;
      for (u64 c = 0; c < 3; ++c) function[2 * m_ + c * n_ + i] += entry * msk.v[c].at(j);
    }
  return {{}, {matrix.begin(), matrix.end()}, msk.inner.key_for(curve_, function, coins)};
}

auto Quad::encrypt(const PublicKey& mpk, const VectorPair& message, const Prg& coins) const -> Ciphertext {
  const auto& [x, y] = message;
  shape_.x.check(x, "x");
  shape_.y.check(y, "y");
  require(mpk.ua.size() == n_ + 2 && mpk.vg[0].size() == m_, "the public key has another length");
  WordStream random(coins, 0);
  const Fr r = random_scalar(random);
  const Scalars s = random_scalars(random, 2);

  Ciphertext ct{{}, groups::each_times(group1, mpk.ua, r), groups::each_times(group2, mpk.vg[0], s[0]), {}};
  const std::array ra{ct.c_x[n_], ct.c_x[n_ + 1]};
  ct.c_x.resize(n_);
  groups::add_short_multiples(group1, ct.c_x, curve_.g1.value(), x);
  std::ranges::transform(ct.c_y, groups::each_times(group2, mpk.vg[1], s[1]), ct.c_y.begin(), std::plus());
  groups::add_short_multiples(group2, ct.c_y, curve_.g2.value(), y);
  group1.normalize(ct.c_x);
  group2.normalize(ct.c_y);

  // Mt = (r a (x) (y + VGs), Gs (x) x)
  std::vector<G1> mt(inner_length(), group1.zero());
  std::array<G1, 3> gs{G1(), G1(), curve_.g1.times(s[0] + s[1])};
  for (u64 c = 0; c < 2; ++c) {
    const auto entries = groups::each_times(group1, std::span(mpk.m[c]).first(2 * m_), r * s[c]);
    std::transform(entries.begin(), entries.end(), mt.begin(), mt.begin(), std::plus());
    groups::add_short_multiples(group1, std::span(mt).subspan(c * m_, m_), ra[c], y);
    gs[c] = mpk.m[c].back().times(s[c]);
  }
  for (u64 c = 0; c < 3; ++c) groups::add_short_multiples(group1, std::span(mt).subspan(2 * m_ + c * n_, n_), gs[c], x);

  std::array<G1, 2> vmt;
  for (u64 side = 0; side < 2; ++side) {
    const std::span vm(mpk.vm[side]);
    vmt[side] = group1.multi_scalar_mul({groups::multi_scalar_mul_small(group1, vm.first(m_), y), vm[m_], vm[m_ + 1],
                                         groups::multi_scalar_mul_small(group1, vm.subspan(m_ + 2, n_), x),
                                         groups::multi_scalar_mul_small(group1, vm.last(n_), x)},
                                        Scalars{r, r * s[0], r * s[1], s[0], s[1]});
  }
  ct.inner = PartialHiding::encrypt(mpk.masks, vmt, mt, random);
  return ct;
}

i64 Quad::decrypt(const FunctionKey& key, const Ciphertext& ct) const {
  require(ct.c_x.size() == n_, "the ciphertext has another length");
  std::vector<G1> ps = groups::matrix_times(group1, shape_.transposed(key.matrix), ct.c_x);
  std::vector<G2> qs = ct.c_y;
  std::ranges::transform(ct.inner, std::back_inserter(ps), std::negate());
  qs.insert(qs.end(), key.points.begin(), key.points.end());
  return logarithm_.of(pair(ps, qs), checked_discrete_log_bound(shape_.result_bound(key.matrix)));
}

void Quad::visit(Archive& archive, PublicKey& mpk) const {
  archive.items(base1_codec, mpk.ua, n_ + 2);
  for (auto& column : mpk.vg) archive.items(base2_codec, column, m_);
  for (auto& entries : mpk.m) archive.items(base1_codec, entries, 2 * m_ + 1);
  archive.items(base1_codec, mpk.masks, inner_points());
  for (auto& row : mpk.vm) archive.items(group1, row, m_ + 2 + 2 * n_);
}

void Quad::visit(Archive& archive, SecretKey& msk) const {
  for (Scalars& column : msk.u) archive.items(scalar_codec, column, n_);
  for (Scalars& column : msk.v) archive.items(scalar_codec, column, m_);
  msk.inner.visit(archive, inner_length());
}

void Quad::visit(Archive& archive, FunctionKey& key) const {
  shape_.matrix.visit(archive, key.matrix);
  archive.items(group2, key.points, inner_points());
}

void Quad::visit(Archive& archive, Ciphertext& ct) const {
  archive.items(group1, ct.c_x, n_);
  archive.items(group2, ct.c_y, m_);
  archive.items(group1, ct.inner, inner_points());
}

}  // namespace cryptosweep::fentec
