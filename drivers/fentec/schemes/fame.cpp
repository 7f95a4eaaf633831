#include "drivers/fentec/schemes/fame.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace pairing;

// The two tags keep attributes and columns apart: a name that hashed as the first column would open everything.
G1 hash_of_attribute(const std::string& name, u64 copy, u64 v, u64 t) {
  return hash_to_g1("CRYPTOSWEEP-V01-FAME-ATTRIBUTE", concat(v, t, copy, ":", name));
}
G1 hash_of_column(u64 column, u64 v, u64 t) { return hash_to_g1("CRYPTOSWEEP-V01-FAME-COLUMN", concat(v, t, column)); }

Archive header_of(const Fame::Ciphertext& ct) {
  Archive header;
  Fame::Ciphertext copy{{}, ct.policy, ct.c_0, ct.points, {}};
  header.text(copy.policy);
  header.items(group2, copy.c_0, 3);
  header.items(group1, copy.points, copy.points.size());
  return header;
}

}  // namespace

Fame::Fame(Curve curve, u64 max_uses) : curve_(curve), max_uses_(max_uses) {
  require(max_uses >= 1 && max_uses <= policy::max_leaves, "max_uses must be from 1 to ", policy::max_leaves);
}

void Fame::prepare() {
  curve_.prepare();
  curve_.gt.prepare(Fr::getBitSize(), groups::key_entries);
}

void Fame::prepare(PublicKey& mpk) const {
  groups::prepare_each(mpk.h, Fr::getBitSize());
  groups::prepare_each(mpk.t, Fr::getBitSize());
}

auto Fame::setup(const Prg& coins) const -> MasterKeys<PublicKey, SecretKey> {
  WordStream random(coins, 0);
  const SecretKey msk{{}, random_scalars(random, 2), random_scalars(random, 2), random_scalars(random, 3)};
  const Scalars t{msk.d[0] * msk.a[0] + msk.d[2], msk.d[1] * msk.a[1] + msk.d[2]};
  return {
      {{}, groups::bases_of(group2, curve_.g2.times_each(msk.a)), groups::bases_of(target, curve_.gt.times_each(t))},
      msk};
}

auto Fame::keygen(const SecretKey& msk, const Attributes& attributes, const Prg& coins) const -> FunctionKey {
  index_map_of(attributes);
  WordStream random(coins, 0);
  const Scalars r = random_scalars(random, 2);
  const Scalars k{msk.b.at(0) * r[0], msk.b.at(1) * r[1], r[0] + r[1]};
  const Scalars inverse_a = inverses(msk.a);
  const u64 triples = 1 + attributes.size() * max_uses_;
  Scalars logarithms;
  for (const Fr& sigma : random_scalars(random, triples))
    logarithms.insert(logarithms.end(), {sigma * inverse_a[0], sigma * inverse_a[1], -sigma});
  for (u64 t = 0; t < 3; ++t) logarithms[t] += msk.d.at(t);

  FunctionKey key{{}, attributes, curve_.g2.times_each(k), curve_.g1.times_each(logarithms)};
  parallel_for(2 * triples, [&](u64 task) {
    const u64 triple = task / 2;
    const u64 t = task % 2;
    std::vector<G1> hashes;
    for (u64 v = 0; v < 3; ++v)
      hashes.push_back(triple == 0
                           ? hash_of_column(0, v, t)
                           : hash_of_attribute(attributes[(triple - 1) / max_uses_], (triple - 1) % max_uses_, v, t));
    key.points[3 * triple + t] +=
        group1.multi_scalar_mul(hashes, Scalars{k[0] * inverse_a[t], k[1] * inverse_a[t], k[2] * inverse_a[t]});
  });
  group1.normalize(key.points);
  return key;
}

auto Fame::hashed(std::string_view policy) const -> HashedPolicy {
  const SpanProgram program(policy);
  require(program.max_uses() <= max_uses_, "the policy names an attribute ", program.max_uses(),
          " times, which is more than max_uses=", max_uses_);
  const auto& rows = program.rows();
  std::array points{std::vector<G1>(3 * rows.size()), std::vector<G1>(3 * rows.size())};
  parallel_for(6, [&](u64 task) {
    const u64 v = task / 2;
    const u64 t = task % 2;
    std::vector<G1> columns;
    for (u64 j = 0; j < program.columns(); ++j) columns.push_back(hash_of_column(j, v, t));
    const std::vector<G1> shares = program.times<G1>(columns);
    for (u64 i = 0; i < rows.size(); ++i)
      points[t][3 * i + v] = shares[i] + hash_of_attribute(program.names()[rows[i].attribute], rows[i].use, v, t);
  });
  for (auto& each : points) group1.normalize(each);
  return {std::string(policy), std::move(points)};
}

auto Fame::encrypt(const PublicKey& mpk, const HashedPolicy& policy, std::span<const u8> payload,
                   const Prg& coins) const -> Ciphertext {
  WordStream random(coins, 0);
  const Scalars s = random_scalars(random, 2);
  Ciphertext ct{{},
                policy.text,
                {mpk.h.at(0).times(s[0]), mpk.h.at(1).times(s[1]), curve_.g2.times(s[0] + s[1])},
                each_combination(s[0], policy.bases[0], s[1], policy.bases[1]),
                {}};
  group2.normalize(ct.c_0);
  ct.sealed = seal(mpk.t.at(0).times(s[0]) * mpk.t.at(1).times(s[1]), header_of(ct), payload);
  return ct;
}

std::optional<Bytes> Fame::decrypt(const FunctionKey& key, const Ciphertext& ct) const {
  const SpanProgram program(ct.policy);
  require<CorruptObject>(program.max_uses() <= max_uses_, "the ciphertext's policy passes max_uses");
  const auto rows = program.reconstruction(key.attributes);
  if (!rows) return std::nullopt;
  const auto indices = index_map_of(key.attributes);
  std::array<WeightedSum<G1>, 6> sums;
  for (const auto& [row, weight] : *rows) {
    const auto [attribute, use] = program.rows()[row];
    const u64 triple = 1 + indices.at(program.names()[attribute]) * max_uses_ + use;
    for (u64 v = 0; v < 3; ++v) {
      sums[v].add(key.points.at(3 * triple + v), weight);
      sums[3 + v].add(ct.points.at(3 * row + v), weight);
    }
  }
  std::vector<G1> ps;
  for (u64 i = 0; i < 6; ++i) ps.push_back(i < 3 ? key.points[i] + sums[i].total() : -sums[i].total());
  group1.normalize(ps);
  std::vector<G2> qs = ct.c_0;
  qs.insert(qs.end(), key.k_0.begin(), key.k_0.end());
  return unseal(pair(ps, qs), header_of(ct), ct.sealed);
}

void Fame::visit(Archive& archive, PublicKey& mpk) const {
  archive.items(base2_codec, mpk.h, 2);
  archive.items(target_base_codec, mpk.t, 2);
}

void Fame::visit(Archive& archive, SecretKey& msk) const {
  archive.items(scalar_codec, msk.a, 2);
  archive.items(scalar_codec, msk.b, 2);
  archive.items(scalar_codec, msk.d, 3);
}

void Fame::visit(Archive& archive, FunctionKey& key) const {
  visit_attributes(archive, key.attributes);
  archive.items(group2, key.k_0, 3);
  archive.items(group1, key.points, 3 * (1 + key.attributes.size() * max_uses_));
}

void Fame::visit(Archive& archive, Ciphertext& ct) const {
  const SpanProgram program = visit_policy(archive, ct.policy);
  archive.items(group2, ct.c_0, 3);
  archive.items(group1, ct.points, 3 * program.rows().size());
  visit_sealed(archive, ct.sealed);
}

}  // namespace cryptosweep::fentec
