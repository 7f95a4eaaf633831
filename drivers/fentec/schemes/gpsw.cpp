#include "drivers/fentec/schemes/gpsw.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace pairing;

Archive header_of(const Gpsw::Ciphertext& ct) {
  Archive header;
  Gpsw::Ciphertext copy{{}, ct.attributes, ct.points, {}};
  visit_attributes(header, copy.attributes);
  header.items(group1, copy.points, copy.attributes.size());
  return header;
}

}  // namespace

Gpsw::Gpsw(Curve curve, Attributes universe)
    : curve_(curve), universe_(std::move(universe)), indices_(index_map_of(universe_)) {}

u64 Gpsw::index_of(const std::string& attribute) const {
  const auto found = indices_.find(attribute);
  require(found != indices_.end(), "the attribute ", attribute.substr(0, 40), " is outside the universe");
  return found->second;
}

void Gpsw::prepare() {
  curve_.prepare();
  curve_.gt.prepare(Fr::getBitSize(), groups::key_entries);
}

void Gpsw::prepare(PublicKey& mpk) const {
  groups::prepare_each(mpk.t, Fr::getBitSize());
  mpk.y.prepare(Fr::getBitSize(), groups::key_entries);
}

auto Gpsw::setup(const Prg& coins) const -> MasterKeys<PublicKey, SecretKey> {
  WordStream random(coins, 0);
  const Fr alpha = random_scalar(random);
  const Scalars t = random_scalars(random, universe_.size());
  return {{{}, groups::bases_of(group1, curve_.g1.times_each(t)), {target, curve_.gt.times(alpha)}},
          {{}, alpha, inverses(t)}};
}

auto Gpsw::keygen(const SecretKey& msk, std::string_view policy, const Prg& coins) const -> FunctionKey {
  const SpanProgram program(policy);
  WordStream random(coins, 0);
  Scalars u = random_scalars(random, program.columns());
  u[0] = msk.alpha;
  Scalars shares = program.times<Fr>(u);
  for (u64 i = 0; i < shares.size(); ++i)
    shares[i] *= msk.inverse_t.at(index_of(program.names()[program.rows()[i].attribute]));
  return {{}, std::string(policy), curve_.g2.times_each(shares)};
}

auto Gpsw::encrypt(const PublicKey& mpk, const Attributes& attributes, std::span<const u8> payload,
                   const Prg& coins) const -> Ciphertext {
  index_map_of(attributes);
  groups::FixedBases<Group1> bases;
  for (const std::string& attribute : attributes) bases.push_back(mpk.t.at(index_of(attribute)));
  WordStream random(coins, 0);
  const Fr s = random_scalar(random);
  Ciphertext ct{{}, attributes, groups::each_times(group1, bases, s), {}};
  group1.normalize(ct.points);
  ct.sealed = seal(mpk.y.times(s), header_of(ct), payload);
  return ct;
}

std::optional<Bytes> Gpsw::decrypt(const FunctionKey& key, const Ciphertext& ct) const {
  const SpanProgram program(key.policy);
  const auto rows = program.reconstruction(ct.attributes);
  if (!rows) return std::nullopt;
  std::map<u64, std::vector<SpanProgram::Weighted>> by_attribute;
  for (const auto& each : *rows) by_attribute[program.rows()[each.row].attribute].push_back(each);
  const auto indices = index_map_of(ct.attributes);
  std::vector<G1> ps;
  std::vector<G2> qs;
  // One pairing for each attribute. A lone row's weight goes to G1, where it is cheaper.
  for (const auto& [attribute, own] : by_attribute) {
    const bool is_lone = own.size() == 1;
    WeightedSum<G1> p;
    WeightedSum<G2> q;
    p.add(ct.points.at(indices.at(program.names()[attribute])), is_lone ? own[0].weight : Fr(1));
    for (const auto& [row, weight] : own) q.add(key.points.at(row), is_lone ? Fr(1) : weight);
    ps.push_back(p.total());
    qs.push_back(q.total());
  }
  return unseal(pair(ps, qs), header_of(ct), ct.sealed);
}

std::string Gpsw::label() const {
  std::string text = concat("gpsw on ", name_of(curve_.curve()));
  for (const std::string& name : universe_) text += concat(" ", name.size(), ":", name);
  return text;
}

void Gpsw::visit(Archive& archive, PublicKey& mpk) const {
  archive.items(base1_codec, mpk.t, universe_.size());
  archive.item(target_base_codec, mpk.y);
}

void Gpsw::visit(Archive& archive, SecretKey& msk) const {
  archive.item(scalar_codec, msk.alpha);
  archive.items(scalar_codec, msk.inverse_t, universe_.size());
}

void Gpsw::visit(Archive& archive, FunctionKey& key) const {
  const SpanProgram program = visit_policy(archive, key.policy);
  archive.items(group2, key.points, program.rows().size());
}

void Gpsw::visit(Archive& archive, Ciphertext& ct) const {
  visit_attributes(archive, ct.attributes);
  archive.items(group1, ct.points, ct.attributes.size());
  visit_sealed(archive, ct.sealed);
}

}  // namespace cryptosweep::fentec
