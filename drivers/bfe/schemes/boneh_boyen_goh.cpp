#include "drivers/bfe/schemes/boneh_boyen_goh.hpp"

#include "kernels/pairing/pairings.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {

using namespace pairing;

void NodeKey::visit(Archive& archive) {
  if (!archive.is_reading()) {
    for (G1& point : points) archive.item(group1, point);
    return;
  }
  std::span<const u8> bytes;
  archive.view(bytes, points.size() * group1.bytes());
  group1.decode_each(bytes.data(), points);
}

NodeKey BonehBoyenGoh::generate(const Generators& curve, u64 levels, WordStream& random) {
  SecretVector<Fr> logarithms(1 + levels);
  for (Fr& logarithm : logarithms) logarithm = random_scalar(random);
  const std::vector<G1> in_g1 = curve.g1.times_each(logarithms);
  const std::vector<G2> in_g2 = curve.g2.times_each(logarithms);
  bases = {in_g1[0], {in_g1.begin() + 1, in_g1.end()}};
  bases_hat = {in_g2[0], {in_g2.begin() + 1, in_g2.end()}};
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
  SecretVector<G1> ps{key.a(), -key.b()};
  std::vector<G2> qs{g_hat.value(), f_hat};
  for (u64 j = 0; j < h_hat.size(); ++j) {
    ps.insert(ps.end(), {key.c()[j], -key.b()});
    qs.insert(qs.end(), {g_hat.value(), h_hat[j]});
  }
  const SecretVector<GT> values = pair_each(ps, qs, 2);
  return values[0] == z.value() && std::all_of(values.begin() + 1, values.end(), [](const GT& f) { return f.isOne(); });
}

GT BonehBoyenGoh::paired(const LeafKey& key, const G2& b_prime, const G2& c_prime) {
  return pair(std::array{key.a, -key.b}, std::array{b_prime, c_prime});
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
