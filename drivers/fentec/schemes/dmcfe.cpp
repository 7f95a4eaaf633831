#include "drivers/fentec/schemes/dmcfe.hpp"

#include "drivers/fentec/schemes/zero_share.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace pairing;

std::vector<G1> hash_of_label(std::string_view label) {
  return {hash_to_g1("CRYPTOSWEEP-V01-DMCFE-LABEL-1", label), hash_to_g1("CRYPTOSWEEP-V01-DMCFE-LABEL-2", label)};
}

std::vector<G2> hash_of_function(View y) {
  const std::string_view bytes(reinterpret_cast<const char*>(y.data()), y.size_bytes());
  return {hash_to_g2("CRYPTOSWEEP-V01-DMCFE-FUNCTION-1", bytes), hash_to_g2("CRYPTOSWEEP-V01-DMCFE-FUNCTION-2", bytes)};
}

}  // namespace

auto Dmcfe::first_round(const Prg& coins) const -> FirstRound {
  WordStream random(coins, 0);
  const Fr secret = random_scalar(random);
  return {secret, {curve_.g1.times_each({&secret, 1})[0]}};
}

auto Dmcfe::second_round(u64 client, const FirstRound& own, std::span<const Announcement> all, const Prg& coins) const
    -> ClientKey {
  require(all.size() == shape_.length(), "there are ", shape_.length(), " clients, and ", all.size(), " announcements");
  std::vector<G1> announced;
  for (const Announcement& each : all) announced.push_back(each.value);
  const std::vector<Prg> generators = pair_generators(group1, label(), client, own.secret, announced, coins.backend());
  WordStream random(coins, 0);
  ClientKey key{client, random_scalars(random, 2), Rows<Fr>(2, Scalars(2, 0))};
  for (u64 other = 0; other < all.size(); ++other) {
    if (other == client) continue;
    WordStream masks(generators[other], 0);
    for (Scalars& row : key.T)
      for (Fr& entry : row) entry += other < client ? random_scalar(masks) : -random_scalar(masks);
  }
  return key;
}

auto Dmcfe::keygen(const ClientKey& key, View y) const -> KeyShare {
  shape_.y.check(y, "y");
  require(key.client < y.size(), "there is no client ", key.client);
  const std::vector<G2> v = hash_of_function(y);
  KeyShare share{curve_.g2.times_each(Scalars{key.s.at(0) * y[key.client], key.s.at(1) * y[key.client]})};
  for (u64 row = 0; row < 2; ++row) share.d[row] += group2.multi_scalar_mul(v, key.T.at(row));
  group2.normalize(share.d);
  return share;
}

auto Dmcfe::encrypt(const ClientKey& key, View x, std::string_view label) const -> Ciphertext {
  shape_.x.share_of(shape_.length()).check(x, "x");
  const std::vector<G1> u = hash_of_label(label);
  G1 c = group1.multi_scalar_mul(u, key.s) + groups::short_multiple(group1, curve_.g1.value(), x[0]);
  c.normalize();
  return {c};
}

// With d the sum of the shares, [<x, y>]_T = e(sum_i y_i c_i, g2) - e([u]_1, d).
i64 Dmcfe::decrypt(View y, std::span<const KeyShare> shares, std::span<const Ciphertext> cts,
                   std::string_view label) const {
  shape_.y.check(y, "y");
  require(shares.size() == y.size() && cts.size() == y.size(),
          "decryption needs a share and a ciphertext of each client");
  std::array minus_d{group2.zero(), group2.zero()};
  for (const KeyShare& share : shares)
    for (u64 row = 0; row < 2; ++row) minus_d[row] -= share.d.at(row);
  std::vector<G1> c;
  for (const Ciphertext& ct : cts) c.push_back(ct.c);
  const G1 yc = groups::multi_scalar_mul_small(group1, c, y);
  const std::vector<G1> u = hash_of_label(label);
  return logarithm_.of(pair(joined<G1>(u, yc), joined<G2>(minus_d, curve_.g2.value())), bound_);
}

void Dmcfe::visit(Archive& archive, ClientKey& key) const {
  archive.item(ClientCodec{shape_.length()}, key.client);
  archive.items(scalar_codec, key.s, 2);
  visit_rows(archive, scalar_codec, key.T, 2, 2);
}

}  // namespace cryptosweep::fentec
