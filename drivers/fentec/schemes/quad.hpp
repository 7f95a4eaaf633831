#pragma once

// Public-key quadratic forms (Gay, 2020), from SXDH and bilateral DLIN. The partially hiding inner product
// takes the masks off c_x^T F c_y. Its matrix M is public only in G1: as scalars it would give y away.

#include "drivers/fentec/schemes/partial_hiding.hpp"

namespace cryptosweep::fentec {

/// With n rows and m columns, G = ((gamma_1, 0), (0, gamma_2), (1, 1)), and a = (1, a_2).
class Quad : public PairingScheme {
 public:
  struct PublicKey : PublicKeyKind {
    groups::FixedBases<pairing::Group1> ua;                 ///< Ua, and then a
    std::array<groups::FixedBases<pairing::Group2>, 2> vg;  ///< the columns of VG
    /// M's entries, by the entry of s that multiplies them: a (x) that column of VG, and then its gamma.
    std::array<groups::FixedBases<pairing::Group1>, 2> m;
    PartialHiding::Masks masks;
    std::array<std::vector<G1>, 2> vm;  ///< the inner scheme's V^T M, for t = (r y, r s, s_1 x, s_2 x)
  };
  struct SecretKey : SecretKeyKind {
    std::array<Scalars, 2> u;  ///< by column
    std::array<Scalars, 3> v;
    PartialHiding inner;
  };
  struct FunctionKey : FunctionKeyKind {
    Vector matrix;
    std::vector<G2> points;
  };
  struct Ciphertext : CiphertextKind {
    std::vector<G1> c_x;
    std::vector<G2> c_y;
    std::vector<G1> inner;
  };

  Quad(Curve curve, const QuadraticForm& shape)
      : PairingScheme(curve, shape.result_bound()), shape_(shape), n_(shape.x.length), m_(shape.y.length) {}

  using PairingScheme::prepare;
  void prepare(PublicKey& mpk) const;

  MasterKeys<PublicKey, SecretKey> setup(const Prg& coins) const;
  FunctionKey keygen(const SecretKey& msk, View matrix, const Prg& coins) const;
  Ciphertext encrypt(const PublicKey& mpk, const VectorPair& message, const Prg& coins) const;
  i64 decrypt(const FunctionKey& key, const Ciphertext& ct) const;

  std::string label() const { return label_of("quad", shape_.label()); }
  void visit(Archive& archive, PublicKey& mpk) const;
  void visit(Archive& archive, SecretKey& msk) const;
  void visit(Archive& archive, FunctionKey& key) const;
  void visit(Archive& archive, Ciphertext& ct) const;

 private:
  /// Two runs of m coordinates, one for each entry of a, and three of n, one for each row of G.
  u64 inner_length() const { return 2 * m_ + 3 * n_; }
  u64 inner_points() const { return inner_length() + PartialHiding::extra_points; }

  QuadraticForm shape_;
  u64 n_;
  u64 m_;
};

}  // namespace cryptosweep::fentec
