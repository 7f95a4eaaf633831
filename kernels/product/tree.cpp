#include "kernels/product/tree.hpp"

#include "kernels/core/errors.hpp"
#include "kernels/core/parallel.hpp"

namespace cryptosweep::product {
namespace {

using bigint::bit_length;

/// On the way up a sum outgrows its node's product by the number of leaves. On the way down a fraction
/// loses two bits a level.
constexpr u64 guard_bits = 64;

u64 precision_of(const Integer& product) { return bit_length(product) + guard_bits; }

}  // namespace

ProductTree::ProductTree(Backend backend, std::span<const Integer> moduli) : count_(moduli.size()) {
  require(!moduli.empty(), "a product tree needs a modulus");
  root_ = build(backend, moduli, 0);
}

ProductTree::Node ProductTree::build(Backend backend, std::span<const Integer> moduli, u64 first) {
  Node node;
  node.first = first;
  if (moduli.size() == 1) {
    node.product = moduli[0];
    return node;
  }
  const u64 count = moduli.size() < 8 ? 2 : 4;
  node.children.resize(count);
  parallel_for(count, [&](u64 j) {
    const u64 from = moduli.size() * j / count;
    node.children[j] = build(backend, moduli.subspan(from, moduli.size() * (j + 1) / count - from), first + from);
  });
  const auto child = [&](u64 j) -> const Integer& { return node.children[j].product; };
  Integer halves[2];
  parallel_for(2,
               [&](u64 j) { halves[j] = count == 2 ? child(j) : multiply(backend, child(2 * j), child(2 * j + 1)); });
  node.product = multiply(backend, halves[0], halves[1]);
  node.multiplier = std::make_unique<Multiplier>(backend, precision_of(node.product), count);
  node.cofactors.resize(count);
  parallel_for(count, [&](u64 j) {
    node.cofactors[j] =
        node.multiplier->prepare(count == 2 ? child(j ^ 1) : multiply(backend, child(j ^ 1), halves[1 - j / 2]));
  });
  return node;
}

Integer ProductTree::ascend(const Node& node, std::span<const Integer> values) {
  if (node.children.empty()) return values[node.first];
  Integers sums(node.children.size());
  parallel_for(sums.size(), [&](u64 j) { sums[j] = ascend(node.children[j], values); });
  return node.multiplier->dot(sums, node.cofactors);
}

Integer ProductTree::combine(std::span<const Integer> values) const {
  require(values.size() == count_, "there are ", count_, " moduli and ", values.size(), " values");
  return ascend(root_, values) % product();
}

/// Bernstein's scaled remainder tree. What wraps around in a product lands on bits that are dropped.
void ProductTree::descend(const Node& node, const Integer& fraction, Integers& residues) {
  const u64 precision = precision_of(node.product);
  if (node.children.empty())
    residues[node.first] = ((((fraction * node.product) >> (precision - 1)) + 1) >> 1) % node.product;
  parallel_for(node.children.size(), [&](u64 j) {
    Integer scaled = node.multiplier->times(fraction, node.cofactors[j]);
    mpz_tdiv_r_2exp(scaled.get_mpz_t(), scaled.get_mpz_t(), precision);
    descend(node.children[j], scaled >> (precision - precision_of(node.children[j].product)), residues);
  });
}

Integers ProductTree::cofactor_residues() const {
  // The sum of all cofactors is P / p_i modulo p_i.
  Integers residues(count_, 1);
  descend(root_, (combine(residues) << precision_of(product())) / product(), residues);
  return residues;
}

FlatCrt::FlatCrt(Integers moduli, Integer product) : moduli_(std::move(moduli)), product_(std::move(product)) {
  if (moduli_.size() * bit_length(product_) / 8 > max_stored_bytes) return;
  stored_.resize(moduli_.size());
  parallel_for(moduli_.size(), [&](u64 i) { stored_[i] = cofactor(i); });
}

Integer FlatCrt::cofactor(u64 i) const {
  Integer quotient;
  mpz_divexact(quotient.get_mpz_t(), product_.get_mpz_t(), moduli_[i].get_mpz_t());
  return quotient;
}

Integer FlatCrt::combine(std::span<const Integer> values) const {
  require(values.size() == moduli_.size(), "there are ", moduli_.size(), " moduli and ", values.size(), " values");
  Integers sums(available_threads());
  parallel_for(sums.size(), [&](u64 share) {
    for (u64 i = share; i < values.size(); i += sums.size())
      mpz_addmul(sums[share].get_mpz_t(), values[i].get_mpz_t(),
                 stored_.empty() ? cofactor(i).get_mpz_t() : stored_[i].get_mpz_t());
  });
  for (u64 share = 1; share < sums.size(); ++share) sums[0] += sums[share];
  return sums[0] % product_;
}

}  // namespace cryptosweep::product
