#pragma once

// Multi-input inner products without an authority (Abdalla, Benhamouda, Kohlweiss and Waldner, 2019): each client
// pads its vector and encrypts it by the adaptive DDH scheme. There are no labels, so any ciphertexts combine.

#include "drivers/fentec/schemes/parts.hpp"
#include "drivers/fentec/schemes/vectors.hpp"
#include "kernels/groups/discrete_log.hpp"
#include "kernels/groups/fixed_base.hpp"
#include "kernels/groups/modular.hpp"

namespace cryptosweep::fentec {

class DecentralizedDdh {
 public:
  using Element = groups::QuadraticResidues::Element;

  struct Announcement {
    Element value;
  };
  struct FirstRound {
    bigint::Integer secret;
    Announcement announcement;
  };
  struct ClientKey {
    u64 client;
    bigint::Integer w;      ///< its h is g^w
    bigint::Integers s, t;  ///< its master secret key of the DDH scheme
    bigint::Integers u;     ///< its pad
    bigint::Integers v;     ///< its share of zero, with an entry for every coordinate of all clients
  };
  /// Client i's share, where y_i is its part of y.
  struct KeyShare {
    bigint::Integer s_y;   ///< <s, y_i>
    bigint::Integer t_y;   ///< <t, y_i>
    bigint::Integer zeta;  ///< <u, y_i> + <v, y>
  };
  struct Ciphertext {
    Element C;               ///< g^r
    Element D;               ///< h^r
    std::vector<Element> E;  ///< E_j = g^(x_j + u_j) C^(s_j) D^(t_j)
  };

  /// `shape` is of all the clients' vectors, end to end.
  DecentralizedDdh(const groups::QuadraticResidues& group, const InnerProduct& shape, u64 clients);

  void prepare() { g_.prepare(bigint::bit_length(scalars_.modulus), groups::generator_table); }
  void prepare_logarithm() { logarithm_.prepare(bound_); }

  FirstRound first_round(const Prg& coins) const;
  ClientKey second_round(u64 client, const FirstRound& own, std::span<const Announcement> all, const Prg& coins) const;
  /// A client's share of the key for the whole of y.
  KeyShare keygen(const ClientKey& key, View y) const;
  /// Encrypts the client's own part of x.
  Ciphertext encrypt(const ClientKey& key, View x, const Prg& coins) const;
  i64 decrypt(View y, std::span<const KeyShare> shares, std::span<const Ciphertext> cts) const;

  std::string label() const {
    return concat("decentralized ddh ", clients_, " in ", group_.name(), ", ", shape_.label());
  }
  void visit(Archive& archive, Announcement& announcement) const { archive.item(group_, announcement.value); }
  void visit(Archive& archive, ClientKey& key) const;
  void visit(Archive& archive, KeyShare& share) const;
  void visit(Archive& archive, Ciphertext& ct) const {
    visit_together(archive, group_, {&ct.C, &ct.D}, ct.E, own_.length);
  }

 private:
  groups::QuadraticResidues group_;
  InnerProduct shape_;
  u64 clients_;
  Domain own_;
  i64 bound_;
  bigint::ResidueCodec scalars_;
  groups::FixedBase<groups::QuadraticResidues> g_;
  groups::DiscreteLog<groups::QuadraticResidues> logarithm_;
};

}  // namespace cryptosweep::fentec
