#include "drivers/fentec/schemes/fame.hpp"

#include "kernels/pairing/hash_batches.hpp"

namespace cryptosweep::fentec {
namespace {

using namespace pairing;

// The paper's hash H has two kinds of input, which two tags keep apart: a name that hashed as the first column would
// open everything.
constexpr std::string_view fame_label_tag = "CRYPTOSWEEP-V01-FAME-ATTRIBUTE";
constexpr std::string_view fame_column_tag = "CRYPTOSWEEP-V01-FAME-COLUMN";

/// The label y that is this copy of the attribute.
std::string label_for(const std::string& attribute, u64 copy) { return std::to_string(copy) + ":" + attribute; }

/// H[t][l] lists H(y l t) for each label y, or H(0 j l t) for each column j. The points still have their cofactor,
/// which is cleared once from a whole product.
std::array<Rows<G1>, 2> uncleared_hashes(std::string_view tag, std::span<const std::string> inputs) {
  std::vector<std::string> messages;
  for (u64 t = 0; t < 2; ++t)
    for (u64 l = 0; l < 3; ++l)
      for (const std::string prefix = concat(l, t); const std::string& input : inputs)
        messages.push_back(prefix + input);
  std::array<Rows<G1>, 2> H;
  H.fill(Rows<G1>(3, std::vector<G1>(inputs.size())));
  split(hash_each_to_curve<G1>(tag, messages), H);
  return H;
}

/// Multiplies sk[y][t] by prod_l H(inputs[y] l t)^(exponents[t][l]).
void multiply_by_hashes(std::span<std::vector<G1>> sk, std::string_view tag, std::span<const std::string> inputs,
                        const Rows<Fr>& exponents) {
  const auto H = uncleared_hashes(tag, inputs);
  for (u64 t = 0; t < 2; ++t) {
    std::vector<G1> products = group1.each_combination(exponents[t], H[t]);
    clear_cofactors<G1>(products);
    for (u64 y = 0; y < products.size(); ++y) sk[y][t] += products[y];
  }
}

Archive header_of(const Fame::Ciphertext& ciphertext) {
  std::string policy = ciphertext.policy;
  std::vector<G2> ct_0 = ciphertext.ct_0;
  std::vector<G1> ct = joined<G1>(ciphertext.ct);
  Archive header;
  header.text(policy);
  header.items(group2, ct_0, 3);
  header.items(group1, ct, ct.size());
  return header;
}

}  // namespace

Fame::Fame(Curve curve, u64 max_uses) : curve_(curve), max_uses_(max_uses) {
  require(max_uses >= 1 && max_uses <= policy::max_leaves, "max_uses must be from 1 to ", policy::max_leaves);
}

void Fame::prepare() {
  curve_.prepare();
  curve_.gt.prepare(Fr::getBitSize(), groups::key_table);
}

void Fame::prepare(PublicKey& mpk) const {
  groups::prepare_each(mpk.H, Fr::getBitSize());
  groups::prepare_each(mpk.T, Fr::getBitSize());
}

auto Fame::setup(const Prg& coins) const -> MasterKeys<PublicKey, SecretKey> {
  WordStream random(coins, 0);
  const Scalars a = random_scalars(random, 2);
  const Scalars b = random_scalars(random, 2);
  const Scalars d = random_scalars(random, 3);
  const std::vector<G2> H = curve_.g2.times_each(a);
  const std::vector<GT> T = curve_.gt.times_each(Scalars{d[0] * a[0] + d[2], d[1] * a[1] + d[2]});
  return {{{}, groups::bases_of(group2, H), groups::bases_of(target, T)}, {{}, a, b, d}};
}

// With k = (b_1 r_1, b_2 r_2, r_1 + r_2) and t = 1, 2, the key is sk_0 = h^k and
//   sk_(y,t) =         g^(sigma_y / a_t) prod_l H(y l t)^(k_l / a_t)      sk_(y,3) = g^(-sigma_y)
//   sk'_t    = g^(d_t) g^(sigma' / a_t)  prod_l H(0 1 l t)^(k_l / a_t)    sk'_3    = g^(d_3 - sigma')
auto Fame::keygen(const SecretKey& msk, const Attributes& attributes, const Prg& coins) const -> FunctionKey {
  index_map_of(attributes);
  const u64 labels = attributes.size() * max_uses_;
  WordStream random(coins, 0);
  const Scalars r = random_scalars(random, 2);
  const Fr sigma_prime = random_scalar(random);
  const Scalars sigma = random_scalars(random, labels);
  const Scalars k{msk.b.at(0) * r[0], msk.b.at(1) * r[1], r[0] + r[1]};
  const Scalars over_a = inverses(msk.a);

  // First the powers of g.
  const Scalars of_sk_prime{msk.d.at(0) + sigma_prime * over_a[0], msk.d.at(1) + sigma_prime * over_a[1],
                            msk.d.at(2) - sigma_prime};
  Scalars of_sk;
  for (const Fr& sigma_y : sigma) of_sk.insert(of_sk.end(), {sigma_y * over_a[0], sigma_y * over_a[1], -sigma_y});
  auto [sk_prime, sk] = times_together(curve_.g1, of_sk_prime, of_sk);
  FunctionKey key{{}, attributes, curve_.g2.times_each(k), std::move(sk_prime), rows_of(std::move(sk), 3)};

  // Then the products over l, for so many labels at a time that their hashes take little memory.
  Rows<Fr> k_over_a;
  for (const Fr& over_a_t : over_a) k_over_a.push_back({k[0] * over_a_t, k[1] * over_a_t, k[2] * over_a_t});
  multiply_by_hashes({&key.sk_prime, 1}, fame_column_tag, Attributes{"0"}, k_over_a);
  const u64 at_a_time = 512 * available_threads();
  for (u64 first = 0; first < labels; first += at_a_time) {
    std::vector<std::string> ys;
    for (u64 y = first; y < std::min(labels, first + at_a_time); ++y)
      ys.push_back(label_for(attributes[y / max_uses_], y % max_uses_));
    multiply_by_hashes(std::span(key.sk).subspan(first), fame_label_tag, ys, k_over_a);
  }
  normalize_together(group1, key.sk_prime, key.sk);
  return key;
}

// The base of s_t in ct_(i,l) is H(pi(i) l t) prod_j H(0 j l t)^(M_ij).
auto Fame::hashed_for_one_use(std::string_view policy) const -> HashedPolicy {
  const SpanProgram M(policy);
  require(M.max_uses() <= max_uses_, "the policy names an attribute ", M.max_uses(),
          " times, which is more than max_uses=", max_uses_);
  const auto& pi = M.rows();
  std::vector<std::string> ys;
  for (const auto& [attribute, copy] : pi) ys.push_back(label_for(M.names()[attribute], copy));
  std::vector<std::string> js;
  for (u64 j = 0; j < M.columns(); ++j) js.push_back(std::to_string(j));
  const auto of_labels = uncleared_hashes(fame_label_tag, ys);
  const auto of_columns = uncleared_hashes(fame_column_tag, js);
  std::array bases{std::vector<G1>(3 * pi.size()), std::vector<G1>(3 * pi.size())};
  parallel_for(6, [&](u64 task) {
    const u64 l = task / 2;
    const u64 t = task % 2;
    const std::vector<G1> product_over_j = M.times<G1>(of_columns[t][l]);
    for (u64 i = 0; i < pi.size(); ++i) bases[t][3 * i + l] = of_labels[t][l][i] + product_over_j[i];
  });
  return {std::string(policy), std::move(bases), true};
}

auto Fame::hashed(std::string_view policy) const -> HashedPolicy {
  HashedPolicy result = hashed_for_one_use(policy);
  for (std::vector<G1>& bases : result.bases) {
    clear_cofactors<G1>(bases);
    group1.normalize(bases);
  }
  result.has_cofactors = false;
  return result;
}

auto Fame::encrypt(const PublicKey& mpk, const HashedPolicy& policy, std::span<const u8> payload,
                   const Prg& coins) const -> Ciphertext {
  WordStream random(coins, 0);
  const Scalars s = random_scalars(random, 2);
  std::vector<G2> ct_0{mpk.H.at(0).times(s[0]), mpk.H.at(1).times(s[1]), curve_.g2.times(s[0] + s[1])};
  group2.normalize(ct_0);
  std::vector<G1> ct = group1.each_combination(s, policy.bases);
  if (policy.has_cofactors) {
    clear_cofactors<G1>(ct);
    group1.normalize(ct);
  }
  Ciphertext ciphertext{{}, policy.text, std::move(ct_0), rows_of(std::move(ct), 3), {}};
  ciphertext.sealed = seal(mpk.T.at(0).times(s[0]) * mpk.T.at(1).times(s[1]), header_of(ciphertext), payload);
  return ciphertext;
}

// The rows i in I, times gamma_i, add up to (1, 0, ..., 0). Then the payload's key is den / num, where
//   num = prod_l e(prod_i ct_(i,l)^(gamma_i), sk_(0,l))
//   den = prod_t e(sk'_t prod_i sk_(pi(i),t)^(gamma_i), ct_(0,t))
std::optional<Bytes> Fame::decrypt(const FunctionKey& key, const Ciphertext& ciphertext) const {
  const SpanProgram M(ciphertext.policy);
  require<CorruptObject>(M.max_uses() <= max_uses_, "the ciphertext's policy passes max_uses");
  const auto rows = M.reconstruction(key.attributes);
  if (!rows) return std::nullopt;
  const auto indices = index_map_of(key.attributes);
  std::array<WeightedSum<G1>, 3> ct_product;
  std::array<WeightedSum<G1>, 3> sk_product;
  for (const auto& [i, gamma_i] : *rows) {
    const auto [attribute, copy] = M.rows()[i];
    const std::vector<G1>& ct_i = ciphertext.ct.at(i);
    const std::vector<G1>& sk_y = key.sk.at(indices.at(M.names()[attribute]) * max_uses_ + copy);
    for (u64 l = 0; l < 3; ++l) ct_product[l].add(ct_i.at(l), gamma_i);
    for (u64 t = 0; t < 3; ++t) sk_product[t].add(sk_y.at(t), gamma_i);
  }
  std::array<G1, 3> den;
  std::array<G1, 3> over_num;
  for (u64 t = 0; t < 3; ++t) den[t] = key.sk_prime.at(t) + sk_product[t].total();
  for (u64 l = 0; l < 3; ++l) over_num[l] = -ct_product[l].total();
  normalize_together(group1, den, over_num);
  const GT secret = pair(joined<G1>(den, over_num), joined<G2>(ciphertext.ct_0, key.sk_0));
  return unseal(secret, header_of(ciphertext), ciphertext.sealed);
}

void Fame::visit(Archive& archive, PublicKey& mpk) const {
  archive.items(base2_codec, mpk.H, 2);
  archive.items(target_base_codec, mpk.T, 2);
}

void Fame::visit(Archive& archive, SecretKey& msk) const {
  archive.items(scalar_codec, msk.a, 2);
  archive.items(scalar_codec, msk.b, 2);
  archive.items(scalar_codec, msk.d, 3);
}

void Fame::visit(Archive& archive, FunctionKey& key) const {
  visit_attributes(archive, key.attributes);
  archive.items(group2, key.sk_0, 3);
  archive.items(group1, key.sk_prime, 3);
  visit_rows(archive, group1, key.sk, key.attributes.size() * max_uses_, 3);
}

void Fame::visit(Archive& archive, Ciphertext& ciphertext) const {
  const SpanProgram M = visit_policy(archive, ciphertext.policy);
  archive.items(group2, ciphertext.ct_0, 3);
  visit_rows(archive, group1, ciphertext.ct, M.rows().size(), 3);
  visit_sealed(archive, ciphertext.sealed);
}

}  // namespace cryptosweep::fentec
