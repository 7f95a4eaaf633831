#include "drivers/fentec/schemes/dmcfe.hpp"

#include <set>

#include "drivers/fentec/schemes/zero_share.hpp"
#include "kernels/pairing/hash_batches.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace pairing;

constexpr std::array label_tags{"CRYPTOSWEEP-V01-DMCFE-LABEL-1", "CRYPTOSWEEP-V01-DMCFE-LABEL-2"};

std::vector<G1> hash_of_label(std::string_view label) {
  return {hash_to_g1(label_tags[0], label), hash_to_g1(label_tags[1], label)};
}

/// The first point of each label, and the second.
std::array<std::vector<G1>, 2> hashes_of_labels(std::span<const std::string> labels) {
  return {hash_each<G1>(label_tags[0], labels), hash_each<G1>(label_tags[1], labels)};
}

std::vector<G2> hash_of_function(View y) {
  const std::string_view bytes(reinterpret_cast<const char*>(y.data()), y.size_bytes());
  return {hash_to_g2("CRYPTOSWEEP-V01-DMCFE-FUNCTION-1", bytes), hash_to_g2("CRYPTOSWEEP-V01-DMCFE-FUNCTION-2", bytes)};
}

/// Visits the one point of each object.
template <class Object>
void visit_points(Archive& archive, std::span<Object> objects, G1 Object::* point) {
  std::vector<G1> points(objects.size());
  if (!archive.is_reading()) std::ranges::transform(objects, points.begin(), point);
  archive.items(group1, points, objects.size());
  if (!archive.is_reading()) return;
  for (u64 i = 0; i < objects.size(); ++i) objects[i].*point = points[i];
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

auto Dmcfe::encrypt_each(const ClientKey& key, View xs, std::span<const std::string> labels) const
    -> std::vector<Ciphertext> {
  Domain(labels.size(), shape_.x.bound).check(xs, "x");
  require(std::set<std::string_view>(labels.begin(), labels.end()).size() == labels.size(),
          "a label is given twice, which would show the difference of its values");
  std::vector<G1> c = group1.each_combination(key.s, hashes_of_labels(labels));
  groups::add_short_multiples(group1, std::span(c), curve_.g1.value(), xs);
  group1.normalize(c);
  std::vector<Ciphertext> cts;
  for (const G1& each : c) cts.push_back({each});
  return cts;
}

auto Dmcfe::combined(View y, std::span<const KeyShare> shares) const -> CombinedKey {
  shape_.y.check(y, "y");
  require(shares.size() == y.size(), "decryption needs a share and a ciphertext of each client");
  CombinedKey key{{group2.zero(), group2.zero(), curve_.g2.value()}};
  for (const KeyShare& share : shares)
    for (u64 row = 0; row < 2; ++row) key.points[row] -= share.d.at(row);
  return key;
}

G1 Dmcfe::weighted_sum(View y, std::span<const Ciphertext> cts) const {
  shape_.y.check(y, "y");
  require(cts.size() == y.size(), "decryption needs a share and a ciphertext of each client");
  std::vector<G1> c(cts.size());
  std::ranges::transform(cts, c.begin(), &Ciphertext::c);
  return groups::multi_scalar_mul_small(group1, c, y);
}

// [<x, y>]_T = e(sum_i y_i c_i, g2) - e([u]_1, d)
i64 Dmcfe::decrypt_combined(View y, const CombinedKey& key, std::span<const Ciphertext> cts,
                            std::string_view label) const {
  return logarithm_.of(pair(joined<G1>(hash_of_label(label), weighted_sum(y, cts)), key.points, key.lines), bound_);
}

i64 Dmcfe::decrypt(View y, std::span<const KeyShare> shares, std::span<const Ciphertext> cts,
                   std::string_view label) const {
  return decrypt_combined(y, combined(y, shares), cts, label);
}

Vector Dmcfe::decrypt_each(View y, std::span<const KeyShare> shares, std::span<const std::vector<Ciphertext>> cts,
                           std::span<const std::string> labels) const {
  const CombinedKey key = combined(y, shares);
  for (const auto& own : cts) require(own.size() == labels.size(), "each client needs a ciphertext for each label");
  const auto u = hashes_of_labels(labels);
  Rows<G1> paired(labels.size());
  parallel_for(labels.size(), [&](u64 k) {
    std::vector<Ciphertext> under_label;
    for (const auto& own : cts) under_label.push_back(own[k]);
    paired[k] = {u[0][k], u[1][k], weighted_sum(y, under_label)};
  });
  const auto values = pair_each(joined<G1>(paired), key.points, key.points.size());
  Vector results(labels.size());
  parallel_for(labels.size(), [&](u64 k) { results[k] = logarithm_.of(values[k], bound_); });
  return results;
}

void Dmcfe::visit_each(Archive& archive, std::span<Announcement> announcements) const {
  visit_points(archive, announcements, &Announcement::value);
}

void Dmcfe::visit_each(Archive& archive, std::span<Ciphertext> cts) const {
  visit_points(archive, cts, &Ciphertext::c);
}

void Dmcfe::visit_each(Archive& archive, std::span<KeyShare> shares) const {
  Rows<G2> d(shares.size());
  std::ranges::transform(shares, d.begin(), &KeyShare::d);
  visit_rows(archive, group2, d, shares.size(), 2);
  if (!archive.is_reading()) return;
  for (u64 i = 0; i < shares.size(); ++i) shares[i].d = std::move(d[i]);
}

void Dmcfe::visit(Archive& archive, ClientKey& key) const {
  archive.item(ClientCodec{shape_.length()}, key.client);
  archive.items(scalar_codec, key.s, 2);
  visit_rows(archive, scalar_codec, key.T, 2, 2);
}

}  // namespace cryptosweep::fentec
