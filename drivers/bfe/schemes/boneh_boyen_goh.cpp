#include "drivers/bfe/schemes/boneh_boyen_goh.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {

using namespace pairing;

NodeKey BonehBoyenGoh::generate(const Generators& curve, u64 levels, WordStream& random) {
  const auto draw_twins = [&](G1& base, G2& base_hat) {
    const Fr logarithm = random_scalar(random);
    base = curve.g1.times(logarithm);
    base_hat = curve.g2.times(logarithm);
  };
  bases.h.resize(levels);
  bases_hat.h.resize(levels);
  draw_twins(bases.g3, bases_hat.g3);
  for (u64 level = 0; level < levels; ++level) draw_twins(bases.h[level], bases_hat.h[level]);
  bases.g3.normalize();
  bases_hat.g3.normalize();
  group1.normalize(bases.h);
  group2.normalize(bases_hat.h);
  NodeKey master{SecretVector<G1>(2 + levels, group1.zero())};
  master.a() = curve.g1.times(random_scalar(random));
  g_hat = curve.g2;
  z = {target, pair({&master.a(), 1}, {&g_hat.value(), 1})};
  return master;
}

void BonehBoyenGoh::visit(Archive& archive, const Generators& curve, u64 levels) {
  if (archive.is_reading()) g_hat = curve.g2;
  archive.item(group1, bases.g3);
  archive.items(group1, bases.h, levels);
  archive.item(group2, bases_hat.g3);
  archive.items(group2, bases_hat.h, levels);
  archive.item(groups::FixedBaseCodec<TargetGroup>{}, z);
}

void BonehBoyenGoh::prepare() {
  g_hat.prepare(Fr::getBitSize(), groups::key_table);
  z.prepare(Fr::getBitSize(), groups::key_table);
}

// (a prod c_k^(I_k) F(id)^u, b g^u, c_j h_j^u), where j runs over the levels below.
NodeKey BonehBoyenGoh::delegate(const Generators& curve, const NodeKey& ancestor, u64 depth, const G1& f,
                                const G1& descent, WordStream& random) const {
  NodeKey key{SecretVector<G1>(2 + bases.h.size() - depth)};
  key.a() = f;
  key.b() = curve.g1.value();
  std::ranges::copy(std::span(bases.h).subspan(depth), key.c().begin());
  group1.multiply_each(key.points, random_scalar(random));  // u

  key.a() += ancestor.a();
  key.a() += descent;
  key.b() += ancestor.b();
  const auto below = ancestor.c().last(key.c().size());
  for (u64 j = 0; j < below.size(); ++j) key.c()[j] += below[j];
  group1.normalize(key.points);
  return key;
}

bool BonehBoyenGoh::is_key_for(const G2& f_hat, const NodeKey& key) const {
  const auto h_hat = std::span(bases_hat.h).last(key.c().size());
  for (u64 j = 0; j < h_hat.size(); ++j)
    if (!paired({key.c()[j], key.b()}, g_hat.value(), h_hat[j]).isOne()) return false;
  return paired({key.a(), key.b()}, g_hat.value(), f_hat) == z.value();
}

GT BonehBoyenGoh::paired(const LeafKey& key, const G2& b_prime, const G2& c_prime) {
  return pair(std::array{key.a, -key.b}, std::array{b_prime, c_prime});
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
