#include "drivers/fentec/schemes/gpsw.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace pairing;

Archive header_of(const Gpsw::Ciphertext& ct) {
  Archive header;
  Gpsw::Ciphertext copy{{}, ct.attributes, ct.E, {}};
  visit_attributes(header, copy.attributes);
  header.items(group1, copy.E, copy.attributes.size());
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
  curve_.gt.prepare(Fr::getBitSize(), groups::key_table);
}

void Gpsw::prepare(PublicKey& mpk) const {
  groups::prepare_each(mpk.T, Fr::getBitSize());
  mpk.Y.prepare(Fr::getBitSize(), groups::key_table);
}

auto Gpsw::setup(const Prg& coins) const -> MasterKeys<PublicKey, SecretKey> {
  WordStream random(coins, 0);
  const Fr y = random_scalar(random);
  const Scalars t = random_scalars(random, universe_.size());
  const std::vector<G1> T = curve_.g1.times_each(t);
  const GT Y = curve_.gt.times(y);
  return {{{}, groups::bases_of(group1, T), {target, Y}}, {{}, y, inverses(t)}};
}

auto Gpsw::keygen(const SecretKey& msk, std::string_view policy, const Prg& coins) const -> FunctionKey {
  const SpanProgram M(policy);
  const auto rho = [&](u64 i) { return index_of(M.names()[M.rows()[i].attribute]); };
  WordStream random(coins, 0);
  Scalars u = random_scalars(random, M.columns());
  u[0] = msk.y;
  Scalars of_D = M.times<Fr>(u);
  for (u64 i = 0; i < of_D.size(); ++i) of_D[i] *= msk.over_t.at(rho(i));
  return {{}, std::string(policy), curve_.g2.times_each(of_D)};
}

auto Gpsw::encrypt(const PublicKey& mpk, const Attributes& attributes, std::span<const u8> payload,
                   const Prg& coins) const -> Ciphertext {
  index_map_of(attributes);
  groups::FixedBases<Group1> T;
  for (const std::string& attribute : attributes) T.push_back(mpk.T.at(index_of(attribute)));
  WordStream random(coins, 0);
  const Fr s = random_scalar(random);
  Ciphertext ct{{}, attributes, groups::each_times(group1, T, s), {}};
  group1.normalize(ct.E);
  ct.sealed = seal(mpk.Y.times(s), header_of(ct), payload);
  return ct;
}

// Some rows i, times alpha_i, add up to (1, 0, ..., 0). Then Y^s = prod_i e(E_rho(i), D_i)^(alpha_i).
std::optional<Bytes> Gpsw::decrypt(const FunctionKey& key, const Ciphertext& ct) const {
  const SpanProgram M(key.policy);
  const auto rows = M.reconstruction(ct.attributes);
  if (!rows) return std::nullopt;
  std::map<u64, std::vector<SpanProgram::Weighted>> by_attribute;
  for (const auto& each : *rows) by_attribute[M.rows()[each.row].attribute].push_back(each);
  const auto indices = index_map_of(ct.attributes);
  std::vector<G1> E;
  std::vector<G2> D;
  // The rows of one attribute share a pairing. A lone row's alpha_i goes to G1, where it is cheaper.
  for (const auto& [attribute, own] : by_attribute) {
    const bool is_lone = own.size() == 1;
    WeightedSum<G1> E_j;
    WeightedSum<G2> D_product;
    E_j.add(ct.E.at(indices.at(M.names()[attribute])), is_lone ? own[0].weight : Fr(1));
    for (const auto& [i, alpha_i] : own) D_product.add(key.D.at(i), is_lone ? Fr(1) : alpha_i);
    E.push_back(E_j.total());
    D.push_back(D_product.total());
  }
  return unseal(pair(E, D), header_of(ct), ct.sealed);
}

std::string Gpsw::label() const {
  std::string text = concat("gpsw on ", name_of(curve_.curve()));
  for (const std::string& name : universe_) text += concat(" ", name.size(), ":", name);
  return text;
}

void Gpsw::visit(Archive& archive, PublicKey& mpk) const {
  archive.items(base1_codec, mpk.T, universe_.size());
  archive.item(target_base_codec, mpk.Y);
}

void Gpsw::visit(Archive& archive, SecretKey& msk) const {
  archive.item(scalar_codec, msk.y);
  archive.items(scalar_codec, msk.over_t, universe_.size());
}

void Gpsw::visit(Archive& archive, FunctionKey& key) const {
  const SpanProgram M = visit_policy(archive, key.policy);
  archive.items(group2, key.D, M.rows().size());
}

void Gpsw::visit(Archive& archive, Ciphertext& ct) const {
  visit_attributes(archive, ct.attributes);
  archive.items(group1, ct.E, ct.attributes.size());
  visit_sealed(archive, ct.sealed);
}

}  // namespace cryptosweep::fentec
