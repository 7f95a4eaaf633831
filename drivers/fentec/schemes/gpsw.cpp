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

using WeightedRows = std::vector<SpanProgram::Weighted>;

std::map<u64, WeightedRows> by_attribute(const SpanProgram& M, const WeightedRows& rows) {
  std::map<u64, WeightedRows> grouped;
  for (const auto& each : rows) grouped[M.rows()[each.row].attribute].push_back(each);
  return grouped;
}

/// Multiplies each point by its weight. Those of an AND are 1.
void weigh(std::span<G1> points, std::span<const Fr> weights) {
  std::vector<G1> batch;
  Scalars ks;
  for (u64 i = 0; i < points.size(); ++i) {
    if (weights[i].isOne()) continue;
    batch.push_back(points[i]);
    ks.push_back(weights[i]);
  }
  group1.multiply_each(batch, ks);
  for (u64 i = 0, next = 0; i < points.size(); ++i)
    if (!weights[i].isOne()) points[i] = batch[next++];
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

// A row's lines cost about what one use of them saves, and serve only where the row has its attribute to itself.
u64 Gpsw::prepare(FunctionKey& key) const {
  constexpr u64 a_few_uses = 4;
  const SpanProgram M(key.policy);
  const u64 served = std::ranges::count_if(by_attribute(M, M.reconstruction(M.names()).value_or(WeightedRows())),
                                           [](const auto& own) { return own.second.size() == 1; });
  return a_few_uses * served >= key.D.size() ? prepare_lines(key.lines, key.D) : 0;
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
  ct.sealed = seal(mpk.Y.times(s), header_of(ct), payload);
  return ct;
}

// Some rows i, times alpha_i, add up to (1, 0, ..., 0). Then Y^s = prod_i e(E_rho(i), D_i)^(alpha_i).
std::optional<Bytes> Gpsw::decrypt(const FunctionKey& key, const Ciphertext& ct) const {
  const SpanProgram M(key.policy);
  const auto rows = M.reconstruction(ct.attributes);
  if (!rows) return std::nullopt;
  const auto indices = index_map_of(ct.attributes);
  // The rows of one attribute share a pairing. A lone row's alpha_i goes to G1, where it is cheaper.
  std::vector<G1> E;
  std::vector<G2> D;
  std::vector<G1> lone_E;
  std::vector<u64> lone_rows;
  Scalars lone_alphas;
  for (const auto& [attribute, own] : by_attribute(M, *rows)) {
    const G1& E_j = ct.E.at(indices.at(M.names()[attribute]));
    if (own.size() == 1) {
      lone_E.push_back(E_j);
      lone_rows.push_back(own[0].row);
      lone_alphas.push_back(own[0].weight);
      continue;
    }
    WeightedSum<G2> D_product;
    for (const auto& [i, alpha_i] : own) D_product.add(key.D.at(i), alpha_i);
    E.push_back(E_j);
    D.push_back(D_product.total());
  }
  weigh(lone_E, lone_alphas);
  GT by_lines = 1;
  if (key.lines.size() > 0) {
    by_lines = key.lines.miller_sum(lone_E, lone_rows);
  } else {
    E.insert(E.end(), lone_E.begin(), lone_E.end());
    for (const u64 i : lone_rows) D.push_back(key.D.at(i));
  }
  return unseal(final_exponentiation(by_lines * miller_sum(E, D)), header_of(ct), ct.sealed);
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
  visit_lines(archive, key.lines);
}

void Gpsw::visit(Archive& archive, Ciphertext& ct) const {
  visit_attributes(archive, ct.attributes);
  archive.items(group1, ct.E, ct.attributes.size());
  visit_sealed(archive, ct.sealed);
}

}  // namespace cryptosweep::fentec
