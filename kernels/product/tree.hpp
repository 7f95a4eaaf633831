#pragma once

// The Chinese remainder theorem for moduli p_i with the product P, in the form sum of v_i P / p_i.

#include "kernels/product/multiplier.hpp"

namespace cryptosweep::product {

/// A node has four children and keeps the transforms of their cofactors, so two binary levels cost five
/// transforms. Each call spreads the root's children over any free threads.
class ProductTree {
 public:
  ProductTree(Backend backend, std::span<const Integer> moduli);

  const Integer& product() const { return root_.product; }
  /// The sum of v_i P / p_i modulo P, for 0 <= v_i < p_i.
  Integer combine(std::span<const Integer> values) const;
  /// Each P / p_i modulo p_i.
  Integers cofactor_residues() const;

 private:
  struct Node {
    u64 first = 0;
    Integer product;
    std::vector<Node> children;
    std::unique_ptr<Multiplier> multiplier;
    std::vector<Multiplier::Factor> cofactors;
  };

  static Node build(Backend backend, std::span<const Integer> moduli, u64 first);
  static Integer ascend(const Node& node, std::span<const Integer> values);
  static void descend(const Node& node, const Integer& fraction, Integers& residues);

  u64 count_;
  Node root_;
};

/// The reference for ProductTree: one long product for each modulus.
class FlatCrt {
 public:
  /// Cofactors that take more room than this are divided out again for each sum.
  static constexpr u64 max_stored_bytes = u64{1} << 30;

  FlatCrt(Integers moduli, Integer product);
  /// The same sum as ProductTree::combine.
  Integer combine(std::span<const Integer> values) const;

 private:
  Integer cofactor(u64 i) const;

  Integers moduli_;
  Integer product_;
  Integers stored_;
};

}  // namespace cryptosweep::product
