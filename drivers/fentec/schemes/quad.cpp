#include "drivers/fentec/schemes/quad.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace pairing;

/// A matrix of two columns, times (s_0, s_1).
template <class G>
auto columns_times(const G& group, const std::array<groups::FixedBases<G>, 2>& columns, const Fr& s_0, const Fr& s_1) {
  auto sums = groups::each_times(group, columns[0], s_0);
  groups::FixedBase<G>::add_multiples(sums, columns[1], {&s_1, 1});
  return sums;
}

}  // namespace

void Quad::prepare(PublicKey& mpk) const {
  const u64 bits = Fr::getBitSize();
  prepare_together<Group1>(bits, mpk.Ua, mpk.a);
  for (u64 k = 0; k < 2; ++k) prepare_together<Group1>(bits, mpk.a_VG[k], mpk.gamma[k]);
  groups::prepare_each(mpk.masks, bits);
  for (auto& column : mpk.VG) groups::prepare_each(column, bits);
}

auto Quad::row_of_VM(const Scalars& column, const Scalars& a, const std::array<Scalars, 2>& a_VG,
                     const Scalars& gamma) const -> VMRow {
  Rows<Fr> upper(2, Scalars(m_));  // meets a (x) (I_m | VG)
  Rows<Fr> lower(3, Scalars(n_));  // meets G (x) I_n
  split(column, upper, lower);
  Scalars ry;
  Scalars rs;
  std::array<Scalars, 2> sx;
  for (u64 j = 0; j < m_; ++j) ry.push_back(upper[0][j] + a[1] * upper[1][j]);
  for (u64 k = 0; k < 2; ++k) {
    rs.push_back(inner_product(joined<Fr>(upper), a_VG[k]));
    for (u64 i = 0; i < n_; ++i) sx[k].push_back(gamma[k] * lower[k][i] + lower[2][i]);
  }
  VMRow row;
  std::tie(row.ry, row.rs, row.sx[0], row.sx[1]) = times_together(curve_.g1, ry, rs, sx[0], sx[1]);
  return row;
}

auto Quad::setup(const Prg& coins) const -> MasterKeys<PublicKey, SecretKey> {
  WordStream random(coins, 0);
  const std::array U{random_scalars(random, n_), random_scalars(random, n_)};
  const std::array V{random_scalars(random, m_), random_scalars(random, m_), random_scalars(random, m_)};
  const PartialHiding inner(inner_length(), random);
  const Scalars a{1, random_scalar(random)};
  const Scalars gamma = random_scalars(random, 2);

  Scalars Ua;
  std::array<Scalars, 2> VG;
  std::array<Scalars, 2> a_VG;
  for (u64 i = 0; i < n_; ++i) Ua.push_back(U[0][i] + U[1][i] * a[1]);
  for (u64 k = 0; k < 2; ++k) {
    for (u64 j = 0; j < m_; ++j) VG[k].push_back(V[k][j] * gamma[k] + V[2][j]);
    for (const Fr& factor : a)
      for (const Fr& entry : VG[k]) a_VG[k].push_back(factor * entry);
  }

  PublicKey mpk;
  const auto [Ua_in_g1, a_in_g1] = times_together(curve_.g1, Ua, a);
  mpk.Ua = groups::bases_of(group1, Ua_in_g1);
  mpk.a = groups::bases_of(group1, a_in_g1);
  mpk.masks = groups::bases_of(group1, curve_.g1.times_each(inner.mask_logarithms(random)));
  for (u64 k = 0; k < 2; ++k) {
    const auto [a_VG_in_g1, gamma_in_g1] = times_together(curve_.g1, a_VG[k], gamma[k]);
    mpk.a_VG[k] = groups::bases_of(group1, a_VG_in_g1);
    mpk.gamma[k] = {group1, gamma_in_g1};
    mpk.VG[k] = groups::bases_of(group2, curve_.g2.times_each(VG[k]));
    mpk.VM[k] = row_of_VM(inner.V(k), a, a_VG, gamma);
  }
  return {std::move(mpk), {{}, U, V, inner}};
}

auto Quad::keygen(const SecretKey& msk, View F, const Prg& coins) const -> FunctionKey {
  shape_.matrix.check(F, "matrix");
  Rows<Fr> UF(2, Scalars(m_, 0));  // U^T F, by row
  Rows<Fr> FV(3, Scalars(n_, 0));  // by column
  for (u64 i = 0; i < n_; ++i)
    for (u64 j = 0; j < m_; ++j) {
      const Fr F_ij = F[i * m_ + j];
      for (u64 k = 0; k < 2; ++k) UF[k][j] += msk.U[k].at(i) * F_ij;
      for (u64 k = 0; k < 3; ++k) FV[k][i] += F_ij * msk.V[k].at(j);
    }
  return {{}, {F.begin(), F.end()}, msk.inner.key_for(curve_, joined<Fr>(UF, FV), coins)};
}

auto Quad::encrypt(const PublicKey& mpk, const VectorPair& message, const Prg& coins) const -> Ciphertext {
  const auto& [x, y] = message;
  shape_.x.check(x, "x");
  shape_.y.check(y, "y");
  require(mpk.Ua.size() == n_ && mpk.VG[0].size() == m_, "the public key has another length");
  WordStream random(coins, 0);
  const Fr r = random_scalar(random);
  const Scalars s = random_scalars(random, 2);

  std::vector<G1> c_x(n_);
  std::array<G1, 2> ra;
  split(groups::each_times(group1, joined<groups::FixedBase<Group1>>(mpk.Ua, mpk.a), r), c_x, ra);
  groups::add_short_multiples(group1, c_x, curve_.g1.value(), x);
  group1.normalize(c_x);

  std::vector<G2> c_y = columns_times(group2, mpk.VG, s[0], s[1]);
  groups::add_short_multiples(group2, c_y, curve_.g2.value(), y);
  group2.normalize(c_y);

  // The upper block of Mt is (a (x) VG) r s + r a (x) y, and the lower is Gs (x) x.
  Rows<G1> upper = rows_of(columns_times(group1, mpk.a_VG, r * s[0], r * s[1]), m_);
  for (u64 k = 0; k < 2; ++k) groups::add_short_multiples(group1, upper[k], ra[k], y);
  const std::array Gs{mpk.gamma[0].times(s[0]), mpk.gamma[1].times(s[1]), curve_.g1.times(s[0] + s[1])};
  Rows<G1> lower(3, std::vector<G1>(n_, group1.zero()));
  for (u64 k = 0; k < 3; ++k) groups::add_short_multiples(group1, lower[k], Gs[k], x);

  // V^T Mt, where the short x and y are applied before the long r and s.
  std::array<G1, 2> VMt;
  for (u64 k = 0; k < 2; ++k) {
    const VMRow& row = mpk.VM[k];
    VMt[k] = group1.multi_scalar_mul(
        {groups::multi_scalar_mul_small(group1, row.ry, y), row.rs.at(0), row.rs.at(1),
         groups::multi_scalar_mul_small(group1, row.sx[0], x), groups::multi_scalar_mul_small(group1, row.sx[1], x)},
        Scalars{r, r * s[0], r * s[1], s[0], s[1]});
  }
  return {{}, std::move(c_x), std::move(c_y), PartialHiding::encrypt(mpk.masks, VMt, joined<G1>(upper, lower), random)};
}

// [x^T F y]_T = e(F^T c_x, c_y) - e(c, K)
i64 Quad::decrypt(const FunctionKey& key, const Ciphertext& ct) const {
  require(ct.c_x.size() == n_, "the ciphertext has another length");
  const std::vector<G1> Fc_x = groups::matrix_times(group1, shape_.transposed(key.F), ct.c_x);
  const GT difference = miller_sum(Fc_x, ct.c_y) * target.negated(miller_sum(ct.c, key.K, key.lines));
  return logarithm_.of(final_exponentiation(difference), checked_discrete_log_bound(shape_.result_bound(key.F)));
}

void Quad::visit(Archive& archive, PublicKey& mpk) const {
  archive.items(base1_codec, mpk.Ua, n_);
  archive.items(base1_codec, mpk.a, 2);
  for (auto& column : mpk.VG) archive.items(base2_codec, column, m_);
  for (u64 k = 0; k < 2; ++k) {
    archive.items(base1_codec, mpk.a_VG[k], 2 * m_);
    archive.item(base1_codec, mpk.gamma[k]);
  }
  archive.items(base1_codec, mpk.masks, inner_points());
  for (VMRow& row : mpk.VM) {
    archive.items(group1, row.ry, m_);
    archive.items(group1, row.rs, 2);
    for (auto& points : row.sx) archive.items(group1, points, n_);
  }
}

void Quad::visit(Archive& archive, SecretKey& msk) const {
  for (Scalars& column : msk.U) archive.items(scalar_codec, column, n_);
  for (Scalars& column : msk.V) archive.items(scalar_codec, column, m_);
  msk.inner.visit(archive, inner_length());
}

void Quad::visit(Archive& archive, FunctionKey& key) const {
  shape_.matrix.visit(archive, key.F);
  archive.items(group2, key.K, inner_points());
  visit_lines(archive, key.lines);
}

void Quad::visit(Archive& archive, Ciphertext& ct) const {
  archive.items(group1, ct.c_x, n_);
  archive.items(group2, ct.c_y, m_);
  archive.items(group1, ct.c, inner_points());
}

}  // namespace cryptosweep::fentec
