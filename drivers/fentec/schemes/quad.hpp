#pragma once

// Public-key quadratic forms x^T F y (Gay, PKC 2020, Figure 4), from SXDH and bilateral DLIN. F has n rows and m
// columns, a = (1, a_2), the rows of G are (gamma_1, 0), (0, gamma_2) and (1, 1), and (x) is the Kronecker product.
// An inner, partially hiding scheme takes the masks off c_x^T F c_y. Its matrix M has the two diagonal blocks
// a (x) (I_m | VG) and G (x) I_n, and is public only in G1: as scalars it would give y away.

#include "drivers/fentec/schemes/partial_hiding.hpp"

namespace cryptosweep::fentec {

class Quad : public PairingScheme {
 public:
  /// A row of the inner scheme's [V^T M]_1, by the part of t = (r y, r s, s (x) x) that it multiplies.
  struct VMRow {
    std::vector<G1> ry;
    std::vector<G1> rs;
    std::array<std::vector<G1>, 2> sx;
  };
  /// Matrices are listed by column.
  struct PublicKey : PublicKeyKind {
    groups::FixedBases<pairing::Group1> Ua;
    std::array<groups::FixedBases<pairing::Group2>, 2> VG;
    // The entries of [M]_1:
    groups::FixedBases<pairing::Group1> a;
    std::array<groups::FixedBases<pairing::Group1>, 2> a_VG;  ///< a (x) VG
    std::array<groups::FixedBase<pairing::Group1>, 2> gamma;
    // The rest of the inner scheme's public key:
    PartialHiding::Masks masks;
    std::array<VMRow, 2> VM;
  };
  struct SecretKey : SecretKeyKind {
    std::array<Scalars, 2> U;
    std::array<Scalars, 3> V;
    PartialHiding inner;
  };
  struct FunctionKey : FunctionKeyKind {
    Vector F;
    std::vector<G2> K;  ///< the inner key for (U^T F, FV)
    pairing::Lines lines = {};
  };
  struct Ciphertext : CiphertextKind {
    std::vector<G1> c_x;  ///< [x + r Ua]_1
    std::vector<G2> c_y;  ///< [y + VGs]_2
    std::vector<G1> c;    ///< the inner ciphertext of Mt = (r a (x) (y + VGs), Gs (x) x)
  };

  Quad(Curve curve, const QuadraticForm& shape)
      : PairingScheme(curve, shape.result_bound()), shape_(shape), n_(shape.x.length), m_(shape.y.length) {}

  using PairingScheme::prepare;
  void prepare(PublicKey& mpk) const;
  u64 prepare(FunctionKey& key) const { return prepare_lines(key.lines, key.K); }

  MasterKeys<PublicKey, SecretKey> setup(const Prg& coins) const;
  FunctionKey keygen(const SecretKey& msk, View F, const Prg& coins) const;
  Ciphertext encrypt(const PublicKey& mpk, const VectorPair& message, const Prg& coins) const;
  i64 decrypt(const FunctionKey& key, const Ciphertext& ct) const;

  std::string label() const { return label_of("quad", shape_.label()); }
  void visit(Archive& archive, PublicKey& mpk) const;
  void visit(Archive& archive, SecretKey& msk) const;
  void visit(Archive& archive, FunctionKey& key) const;
  void visit(Archive& archive, Ciphertext& ct) const;

 private:
  /// A row of [V^T M]_1, from that column of the inner scheme's V and the entries of M.
  VMRow row_of_VM(const Scalars& column, const Scalars& a, const std::array<Scalars, 2>& a_VG,
                  const Scalars& gamma) const;
  /// The rows of M: a run of m for each entry of a, and a run of n for each row of G.
  u64 inner_length() const { return 2 * m_ + 3 * n_; }
  u64 inner_points() const { return inner_length() + PartialHiding::extra_points; }

  QuadraticForm shape_;
  u64 n_;
  u64 m_;
};

}  // namespace cryptosweep::fentec
