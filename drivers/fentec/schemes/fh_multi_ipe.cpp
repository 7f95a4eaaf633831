#include "drivers/fentec/schemes/fh_multi_ipe.hpp"

#include "drivers/fentec/schemes/basis.hpp"

namespace cryptosweep::fentec {

using namespace pairing;

FhMultiIpe::FhMultiIpe(Curve curve, const InnerProduct& shape, u64 clients, u64 k)
    : curve_(curve),
      shape_(shape),
      clients_(clients),
      k_(k),
      own_(shape.x.share_of(clients)),
      dimension_(2 * own_.length + 2 * k + 1),
      bound_(checked_discrete_log_bound(shape.result_bound())) {
  require(k >= 1, "k must be at least 1");
}

auto FhMultiIpe::setup(const Prg& coins) const -> MasterKeys<PublicKey, SecretKey> {
  const u64 m = own_.length;
  WordStream random(coins, 0);
  const Fr mu = random_scalar(random);
  SecretKey msk{{}, std::vector<Columns>(clients_), std::vector<Columns>(clients_)};
  const auto unit_times = [&](u64 j, const Fr& factor) {
    Scalars vector(dimension_, 0);
    vector[j] = factor;
    return vector;
  };
  parallel_for(clients_, [&](u64 i) {
    const RandomBasis B(dimension_, coins.derive("basis", i));
    const auto keep_b = [&](u64 first, u64 count) {
      for (u64 j = first; j < first + count; ++j)
        std::ranges::copy(B.times(unit_times(j, 1)), std::back_inserter(msk.B_hat[i]));
    };
    const auto keep_b_star = [&](u64 first, u64 count) {
      for (u64 j = first; j < first + count; ++j)
        std::ranges::copy(B.dual_times(unit_times(j, mu)), std::back_inserter(msk.B_star_hat[i]));
    };
    keep_b(0, m);            // for x_i
    keep_b(2 * m, 1);        // for the 1
    keep_b(2 * m + k_, k_);  // for phi_i
    keep_b_star(0, m);       // for y_i
    keep_b_star(2 * m, k_);  // for r_i and gamma_i
  });
  const GT g_T = curve_.gt.times(mu);
  return {{{}, g_T, {target, g_T}}, std::move(msk)};
}

Scalars FhMultiIpe::combination(const Columns& columns, std::span<const Fr> weights) const {
  require(columns.size() == weights.size() * dimension_, "a client's key has another length");
  Scalars sum(dimension_, 0);
  for (u64 i = 0; i < columns.size(); ++i) sum[i % dimension_] += columns[i] * weights[i / dimension_];
  return sum;
}

auto FhMultiIpe::keygen(const SecretKey& msk, View y, const Prg& coins) const -> FunctionKey {
  shape_.y.check(y, "y");
  WordStream random(coins, 0);
  Rows<Fr> of_k;
  Fr r_sum = 0;
  for (u64 i = 0; i < clients_; ++i) {
    const Scalars y_i = scalars_of(y.subspan(i * own_.length, own_.length));
    const Fr r_i = i + 1 < clients_ ? random_scalar(random) : -r_sum;
    const Scalars gamma_i = random_scalars(random, k_ - 1);
    of_k.push_back(combination(msk.B_star_hat.at(i), joined<Fr>(y_i, r_i, gamma_i)));
    r_sum += r_i;
  }
  return {{}, rows_of(curve_.g2.times_each(joined<Fr>(of_k)), dimension_)};
}

std::vector<G1> FhMultiIpe::encrypt_own(const Columns& B_hat, View x, const Prg& coins) const {
  own_.check(x, "x");
  WordStream random(coins, 0);
  const Scalars phi = random_scalars(random, k_);
  return curve_.g1.times_each(combination(B_hat, joined<Fr>(scalars_of(x), Fr(1), phi)));
}

auto FhMultiIpe::encrypt(const SecretKey& msk, View x, const Prg& coins) const -> Ciphertext {
  shape_.x.check(x, "x");
  Ciphertext ct{{}, Rows<G1>(clients_)};
  parallel_for(clients_, [&](u64 i) {
    ct.c[i] = encrypt_own(msk.B_hat.at(i), x.subspan(i * own_.length, own_.length), coins.derive("client", i));
  });
  return ct;
}

// prod_i e(c_i, k_i) = g_T^(sum_i <x_i, y_i> + r_i)
i64 FhMultiIpe::decrypt(const PublicKey& mpk, const FunctionKey& key, const Ciphertext& ct) const {
  return mpk.logarithm.of(pair(joined<G1>(ct.c), joined<G2>(key.k), key.lines), bound_);
}

void FhMultiIpe::visit(Archive& archive, PublicKey& mpk) const {
  archive.item(target, mpk.g_T);
  require<CorruptObject>(!mpk.g_T.isOne(), "the public key is the identity");
  if (archive.is_reading()) mpk.logarithm = {target, mpk.g_T};
}

void FhMultiIpe::visit(Archive& archive, SecretKey& msk) const {
  msk.B_hat.resize(clients_);
  msk.B_star_hat.resize(clients_);
  for (Columns& columns : msk.B_hat) archive.items(scalar_codec, columns, (own_.length + k_ + 1) * dimension_);
  for (Columns& columns : msk.B_star_hat) archive.items(scalar_codec, columns, (own_.length + k_) * dimension_);
}

}  // namespace cryptosweep::fentec
