#pragma once

// The arithmetic of Boneh, Boyen and Goh's hierarchical scheme (Eurocrypt 2005), for a tree of intervals and slots and
// for named identities, in the symbols of the thesis's section 3.2.2. An identity (I_1, ..., I_k) has
// F(id) = g3 prod h_k^(I_k). Keys are in G1, and ciphertexts in G2, where a hat marks the twin of an element of G1.

#include "drivers/bfe/schemes/width.hpp"
#include "kernels/core/secrets.hpp"
#include "kernels/io/archive.hpp"
#include "kernels/pairing/generators.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {

/// The key of a node of depth k: a = g2^r F(id)^s, b = g^s, and c_j = h_j^s for each level j below it.
struct NodeKey {
  bool empty() const { return points.empty(); }
  pairing::G1& a() { return points[0]; }
  pairing::G1& b() { return points[1]; }
  std::span<pairing::G1> c() { return std::span(points).subspan(2); }
  const pairing::G1& a() const { return points[0]; }
  const pairing::G1& b() const { return points[1]; }
  std::span<const pairing::G1> c() const { return std::span(points).subspan(2); }

  /// Reading fills the points that it has.
  void visit(Archive& archive);

  SecretVector<pairing::G1> points;  ///< end to end, so that they are multiplied, normalized and wiped together
};

/// The part of a key that decrypts, which is all that a leaf has.
struct LeafKey {
  void visit(Archive& archive) {
    archive.item(pairing::group1, a);
    archive.item(pairing::group1, b);
  }

  pairing::G1 a;
  pairing::G1 b;
};

/// The public key.
struct BonehBoyenGoh {
  template <class Point>
  struct Bases {
    Point g3;
    std::vector<Point> h;  ///< one for each level
  };

  /// Draws the key, and gives the master secret g2^r as the root's key with s = 0. It leaves secrets on the stack.
  NodeKey generate(const pairing::Generators& curve, u64 levels, WordStream& random);
  void visit(Archive& archive, const pairing::Generators& curve, u64 levels);
  void prepare();

  /// The thesis's KeyGen over any number of levels, for the identity of that depth whose F is `f`.
  /// `descent` is prod c_k^(I_k), over the levels between the ancestor and that identity.
  NodeKey delegate(const pairing::Generators& curve, const NodeKey& ancestor, u64 depth, const pairing::G1& f,
                   const pairing::G1& descent, WordStream& random) const;
  /// Whether the pairing equations hold for a key whose identity has that F_hat, one for each c_j too.
  bool is_key_for(const pairing::G2& f_hat, const NodeKey& key) const;
  /// e(a, b') / e(b, c'). For b' = g_hat^t and c' = F_hat(id)^t, the key of id gives z^t.
  static pairing::GT paired(const LeafKey& key, const pairing::G2& b_prime, const pairing::G2& c_prime);

  Bases<pairing::G1> bases;
  Bases<pairing::G2> bases_hat;
  groups::FixedBase<pairing::Group2> g_hat;
  groups::FixedBase<pairing::TargetGroup> z;  ///< e(g2^r, g_hat)
};

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
