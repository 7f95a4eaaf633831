#include "drivers/fentec/schemes/fabeo.hpp"

#include "kernels/pairing/hash_batches.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace pairing;

// B has a tag of its own. If some name u hashed to B, then sk_1 / sk_(2,u) would be g1^alpha, and open everything.
constexpr std::string_view fabeo_attribute_tag = "CRYPTOSWEEP-V01-FABEO-ATTRIBUTE";
constexpr std::string_view fabeo_base_tag = "CRYPTOSWEEP-V01-FABEO-BASE";

/// What a key or ciphertext has for a list of attributes: H(u)^t for each, and g2^t.
struct AttributeSide {
  const Attributes& names;
  const std::vector<G1>& of_names;
  const G2& of_exponent;
};

/// The factors of a product of pairings.
struct PairingFactors {
  void add(const G1& p, const G2& q) {
    ps.push_back(p);
    qs.push_back(q);
  }
  GT product() {
    group1.normalize(ps);
    return pair(ps, qs);
  }

  std::vector<G1> ps;
  std::vector<G2> qs;
};

// The rows i in I, times gamma_i, add up to (1, 0, ..., 0). For the Shares of a secret, e(base, g2)^(secret t) is then
//   e(prod_i of_rows[i]^(gamma_i), g2^t) / prod_j e(prod_(i: rho(i) = j) H(pi(i))^(t gamma_i), of_uses[j])
std::optional<PairingFactors> recombined_shares(const SpanProgram& M, const std::vector<G2>& of_uses,
                                                const std::vector<G1>& of_rows, const AttributeSide& attributes) {
  const auto rows = M.reconstruction(attributes.names);
  if (!rows) return std::nullopt;
  const auto indices = index_map_of(attributes.names);
  WeightedSum<G1> row_product;
  std::map<u64, WeightedSum<G1>> hash_products;
  for (const auto& [i, gamma_i] : *rows) {
    const auto [pi_i, rho_i] = M.rows()[i];
    row_product.add(of_rows.at(i), gamma_i);
    hash_products[rho_i].add(attributes.of_names.at(indices.at(M.names()[pi_i])), gamma_i);
  }
  PairingFactors factors;
  factors.add(row_product.total(), attributes.of_exponent);
  for (const auto& [j, product] : hash_products) factors.add(-product.total(), of_uses.at(j));
  return factors;
}

/// All of a ciphertext but its payload, which the payload's tag covers too.
Archive fabeo_header(const FabeoCp::Ciphertext& ct) {
  std::string policy = ct.policy;
  std::vector<G2> in_g2 = joined<G2>(ct.ct_1, ct.ct_2);
  std::vector<G1> in_g1 = ct.ct_3;
  Archive header;
  header.text(policy);
  header.items(group2, in_g2, in_g2.size());
  header.items(group1, in_g1, in_g1.size());
  return header;
}

Archive fabeo_header(const FabeoKp::Ciphertext& ct) {
  FabeoKp::Ciphertext copy{{}, ct.attributes, ct.ct_1, ct.ct_2, {}};
  Archive header;
  visit_attributes(header, copy.attributes);
  header.items(group1, copy.ct_1, copy.attributes.size());
  header.item(group2, copy.ct_2);
  return header;
}

}  // namespace

void Fabeo::prepare_generators() {
  curve_.prepare();
  curve_.gt.prepare(Fr::getBitSize(), groups::key_table);
}

void Fabeo::prepare(PublicKey& mpk) const { mpk.Y.prepare(Fr::getBitSize(), groups::key_table); }

auto Fabeo::setup(const Prg& coins) const -> MasterKeys<PublicKey, SecretKey> {
  WordStream random(coins, 0);
  const Fr alpha = random_scalar(random);
  return {{{}, {target, curve_.gt.times(alpha)}}, {{}, alpha}};
}

auto Fabeo::hashes_of(const Attributes& attributes) const -> Hashes {
  index_map_of(attributes);
  const std::string prefix = concat(name_, ":");
  std::vector<std::string> messages;
  for (const std::string& u : attributes) messages.push_back(prefix + u);
  return groups::bases_of(group1, hash_each<G1>(fabeo_attribute_tag, messages));
}

// With one x for all uses, two rows of an attribute would cancel its hash, and anyone could combine their shares.
auto Fabeo::shares_of(const Fr& secret, const groups::FixedBase<Group1>& base, const SpanProgram& M, const Hashes& H,
                      WordStream& random) const -> Shares {
  const Scalars x = random_scalars(random, M.max_uses());
  const Scalars secret_and_v = joined<Fr>(secret, random_scalars(random, M.columns() - 1));
  Shares shares{curve_.g2.times_each(x), base.times_each(M.times<Fr>(secret_and_v))};

  // The rows of one use have one exponent, and so make a batch.
  Rows<u64> rows_by_use(x.size());
  for (u64 i = 0; i < M.rows().size(); ++i) rows_by_use[M.rows()[i].use].push_back(i);
  for (u64 j = 0; j < x.size(); ++j) {
    Hashes batch;
    for (const u64 i : rows_by_use[j]) batch.push_back(H.at(M.rows()[i].attribute));
    const std::vector<G1> masks = groups::each_times(group1, batch, x[j]);
    for (u64 k = 0; k < masks.size(); ++k) shares.of_rows[rows_by_use[j][k]] += masks[k];
  }
  group1.normalize(shares.of_rows);
  return shares;
}

FabeoCp::FabeoCp(Curve curve) : Fabeo(curve, "fabeo-cp"), B_(group1, hash_to_g1(fabeo_base_tag, "")) {}

void FabeoCp::prepare() {
  prepare_generators();
  B_.prepare(Fr::getBitSize(), groups::generator_table);
}

auto FabeoCp::keygen(const SecretKey& msk, const Attributes& attributes, const Prg& coins) const -> FunctionKey {
  WordStream random(coins, 0);
  const Fr r = random_scalar(random);
  G1 sk_1 = curve_.g1.times(msk.alpha) + B_.times(r);
  G2 sk_3 = curve_.g2.times(r);
  sk_1.normalize();
  sk_3.normalize();
  return {{}, attributes, sk_1, groups::each_times(group1, hashes_of(attributes), r), sk_3};
}

auto FabeoCp::hashed(std::string_view policy) const -> HashedPolicy {
  SpanProgram M(policy);
  Hashes H = hashes_of(M.names());
  return {std::string(policy), std::move(M), std::move(H)};
}

auto FabeoCp::encrypt(const PublicKey& mpk, const HashedPolicy& policy, std::span<const u8> payload,
                      const Prg& coins) const -> Ciphertext {
  WordStream random(coins, 0);
  const Fr s_1 = random_scalar(random);
  auto [ct_2, ct_3] = shares_of(s_1, B_, policy.M, policy.H, random);
  Ciphertext ct{{}, policy.text, curve_.g2.times(s_1), std::move(ct_2), std::move(ct_3), {}};
  ct.ct_1.normalize();
  ct.sealed = seal(mpk.Y.times(s_1), fabeo_header(ct), payload);
  return ct;
}

// The shares give e(B, g2)^(s_1 r), and Y^(s_1) is e(sk_1, ct_1) over that.
std::optional<Bytes> FabeoCp::decrypt(const FunctionKey& key, const Ciphertext& ct) const {
  auto factors = recombined_shares(SpanProgram(ct.policy), ct.ct_2, ct.ct_3, {key.attributes, key.sk_2, key.sk_3});
  if (!factors) return std::nullopt;
  for (G1& p : factors->ps) p = -p;
  factors->add(key.sk_1, ct.ct_1);
  return unseal(factors->product(), fabeo_header(ct), ct.sealed);
}

void FabeoCp::visit(Archive& archive, FunctionKey& key) const {
  visit_attributes(archive, key.attributes);
  visit_together(archive, group1, {&key.sk_1}, key.sk_2, key.attributes.size());
  archive.item(group2, key.sk_3);
}

void FabeoCp::visit(Archive& archive, Ciphertext& ct) const {
  const SpanProgram M = visit_policy(archive, ct.policy);
  visit_together(archive, group2, {&ct.ct_1}, ct.ct_2, M.max_uses());
  archive.items(group1, ct.ct_3, M.rows().size());
  visit_sealed(archive, ct.sealed);
}

auto FabeoKp::keygen(const SecretKey& msk, std::string_view policy, const Prg& coins) const -> FunctionKey {
  const SpanProgram M(policy);
  WordStream random(coins, 0);
  auto [sk_1, sk_2] = shares_of(msk.alpha, curve_.g1, M, hashes_of(M.names()), random);
  return {{}, std::string(policy), std::move(sk_1), std::move(sk_2)};
}

auto FabeoKp::encrypt(const PublicKey& mpk, const HashedAttributes& attributes, std::span<const u8> payload,
                      const Prg& coins) const -> Ciphertext {
  WordStream random(coins, 0);
  const Fr s = random_scalar(random);
  Ciphertext ct{{}, attributes.names, groups::each_times(group1, attributes.H, s), curve_.g2.times(s), {}};
  ct.ct_2.normalize();
  ct.sealed = seal(mpk.Y.times(s), fabeo_header(ct), payload);
  return ct;
}

// The shares give e(g1, g2)^(alpha s), which is Y^s.
std::optional<Bytes> FabeoKp::decrypt(const FunctionKey& key, const Ciphertext& ct) const {
  auto factors = recombined_shares(SpanProgram(key.policy), key.sk_1, key.sk_2, {ct.attributes, ct.ct_1, ct.ct_2});
  if (!factors) return std::nullopt;
  return unseal(factors->product(), fabeo_header(ct), ct.sealed);
}

void FabeoKp::visit(Archive& archive, FunctionKey& key) const {
  const SpanProgram M = visit_policy(archive, key.policy);
  archive.items(group2, key.sk_1, M.max_uses());
  archive.items(group1, key.sk_2, M.rows().size());
}

void FabeoKp::visit(Archive& archive, Ciphertext& ct) const {
  visit_attributes(archive, ct.attributes);
  archive.items(group1, ct.ct_1, ct.attributes.size());
  archive.item(group2, ct.ct_2);
  visit_sealed(archive, ct.sealed);
}

}  // namespace cryptosweep::fentec
