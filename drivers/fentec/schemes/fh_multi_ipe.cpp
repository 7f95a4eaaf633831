// In a client's basis, with m coordinates of its own, the vectors are:
//   ciphertext   (x, 0^m, 1,   0^(k-1), phi, 0)
//   key          (y, 0^m, rho, gamma,   0^k, 0)
// The zeros carry the proof.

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
  parallel_for(clients_, [&](u64 client) {
    const RandomBasis basis(dimension_, coins.derive("basis", client));
    for (u64 j = 0; j + 1 < dimension_; j = j + 1 == m ? 2 * m : j + 1) {
      Scalars unit(dimension_, 0);
      unit[j] = 1;
      if (j <= 2 * m || j >= 2 * m + k_) std::ranges::copy(basis.times(unit), std::back_inserter(msk.clients[client]));
      unit[j] = mu;
      if (j < 2 * m + k_) std::ranges::copy(basis.dual_times(unit), std::back_inserter(msk.authority[client]));
    }
  });
  const GT base = curve_.gt.times(mu);
  return {{{}, base, {target, base}}, std::move(msk)};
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
  Scalars all;
  Fr rho_sum = 0;
  for (u64 client = 0; client < clients_; ++client) {
    Scalars weights = scalars_of(y.subspan(client * own_.length, own_.length));
    rho_sum += weights.emplace_back(client + 1 < clients_ ? random_scalar(random) : -rho_sum);
    std::ranges::copy(random_scalars(random, k_ - 1), std::back_inserter(weights));
    std::ranges::copy(combination(msk.authority.at(client), weights), std::back_inserter(all));
  }
  return {{}, curve_.g2.times_each(all)};
}

std::vector<G1> FhMultiIpe::encrypt_own(const Columns& client, View x, const Prg& coins) const {
  own_.check(x, "x");
  WordStream random(coins, 0);
  Scalars weights = scalars_of(x);
  weights.emplace_back(1);
  std::ranges::copy(random_scalars(random, k_), std::back_inserter(weights));
  return curve_.g1.times_each(combination(client, weights));
}

auto FhMultiIpe::encrypt(const SecretKey& msk, View x, const Prg& coins) const -> Ciphertext {
  shape_.x.check(x, "x");
  Ciphertext ct{{}, std::vector<G1>(clients_ * dimension_)};
  parallel_for(clients_, [&](u64 i) {
    std::ranges::copy(
        encrypt_own(msk.clients.at(i), x.subspan(i * own_.length, own_.length), coins.derive("client", i)),
        &ct.points[i * dimension_]);
  });
  return ct;
}

i64 FhMultiIpe::decrypt(const PublicKey& mpk, const FunctionKey& key, const Ciphertext& ct) const {
  return mpk.logarithm.of(pair(ct.points, key.points), bound_);
}

void FhMultiIpe::visit(Archive& archive, PublicKey& mpk) const {
  archive.item(target, mpk.mu);
  require<CorruptObject>(!mpk.mu.isOne(), "the public key is the identity");
  if (archive.is_reading()) mpk.logarithm = {target, mpk.mu};
}

void FhMultiIpe::visit(Archive& archive, SecretKey& msk) const {
  msk.clients.resize(clients_);
  msk.authority.resize(clients_);
  for (Columns& columns : msk.clients) archive.items(scalar_codec, columns, (own_.length + k_ + 1) * dimension_);
  for (Columns& columns : msk.authority) archive.items(scalar_codec, columns, (own_.length + k_) * dimension_);
}

}  // namespace cryptosweep::fentec
