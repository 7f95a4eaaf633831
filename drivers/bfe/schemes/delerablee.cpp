#include "drivers/bfe/schemes/delerablee.hpp"

#include "drivers/bfe/schemes/sum_of_multiples.hpp"
#include "kernels/core/secrets.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {

using namespace pairing;

namespace {

/// The coefficients of prod (X + H(j)), from the constant up.
SecretVector<Fr> product_over(std::span<const Fr> identities) {
  SecretVector<Fr> coefficients(identities.size() + 1, Fr(0));
  coefficients[0] = 1;
  for (u64 degree = 0; degree < identities.size(); ++degree) {
    const Fr& root = identities[degree];
    for (u64 i = degree + 1; i > 0; --i) coefficients[i] = coefficients[i] * root + coefficients[i - 1];
    coefficients[0] *= root;
  }
  return coefficients;
}

/// h^(factor * polynomial(gamma)).
G2 h_to(const Delerablee& pk, std::span<const Fr> polynomial, const Fr& factor) {
  SecretVector<Fr> ks(polynomial.begin(), polynomial.end());
  for (Fr& k : ks) k *= factor;
  return sum_of_multiples(pk.h_powers, ks);
}

}  // namespace

Delerablee Delerablee::of(const Generators& curve, const Fr& gamma, const G1& g, u64 m) {
  SecretVector<Fr> powers(m + 1, Fr(1));
  for (u64 i = 1; i <= m; ++i) powers[i] = powers[i - 1] * gamma;
  const std::vector<G2> h_powers = curve.g2.times_each(powers);
  return {.w = {group1, g * gamma},
          .v = {target, pair({&g, 1}, {&curve.g2.value(), 1})},
          .h_powers = groups::bases_of(group2, std::span(h_powers))};
}

void Delerablee::visit(Archive& archive, u64 m) {
  archive.item(groups::FixedBaseCodec<Group1>{}, w);
  archive.item(groups::FixedBaseCodec<TargetGroup>{}, v);
  archive.items(groups::FixedBaseCodec<Group2>{}, h_powers, m + 1);
}

void Delerablee::prepare() {
  w.prepare(Fr::getBitSize(), groups::key_table);
  v.prepare(Fr::getBitSize(), groups::key_table);
  prepare_sums(h_powers);
}

Delerablee::Header Delerablee::header_for(std::span<const Fr> receivers, const Fr& k) const {
  return {.c1 = -w.times(k), .c2 = h_to(*this, product_over(receivers), k)};
}

// v^k = (e(C1, h^p(gamma)) e(key, C2))^(1 / prod H(j)) over the other receivers, where
// gamma p(gamma) = prod (gamma + H(j)) - prod H(j). The outer power is cheaper inside the pairings.
GT Delerablee::value_of(const Header& header, std::span<const Fr> receivers, u64 position, const G1& key) const {
  Scalars others(receivers.begin(), receivers.end());
  others.erase(others.begin() + static_cast<i64>(position));
  const SecretVector<Fr> product = product_over(others);
  const Fr root = inverse(product[0]);
  return pair(std::array{header.c1, key * root},
              std::array{h_to(*this, std::span(product).subspan(1), root), header.c2});
}

bool Delerablee::is_key_of(const Fr& identity, const G1& key) const {
  return pair(std::array{key}, std::array{h_to(*this, product_over({&identity, 1}), 1)}) == v.value();
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
