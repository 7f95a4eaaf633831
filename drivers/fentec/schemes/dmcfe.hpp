#pragma once

// Decentralized inner products with labels (Chotard, Dufour Sans, Gay, Phan and Pointcheval, 2018), one integer for
// each client. Encryption is deterministic: two values under one label show their difference to anyone.
// A label hashes to the two points [u]_1, and the whole of y to the two points [v]_2.

#include "drivers/fentec/schemes/pairing_scheme.hpp"

namespace cryptosweep::fentec {

class Dmcfe : public PairingScheme {
 public:
  struct Announcement {
    G1 value;
  };
  struct FirstRound {
    Fr secret;
    Announcement announcement;
  };
  struct ClientKey {
    u64 client;
    Scalars s;   ///< two entries
    Rows<Fr> T;  ///< 2 by 2; all the clients' add up to zero
  };
  struct KeyShare {
    std::vector<G2> d;  ///< d_i = [y_i s_i + T_i v]_2
  };
  struct Ciphertext {
    G1 c;  ///< c_i = [<u, s_i> + x_i]_1
  };

  Dmcfe(Curve curve, const InnerProduct& shape) : PairingScheme(curve, shape.result_bound()), shape_(shape) {}

  FirstRound first_round(const Prg& coins) const;
  ClientKey second_round(u64 client, const FirstRound& own, std::span<const Announcement> all, const Prg& coins) const;
  /// A client's share of the key for the whole of y.
  KeyShare keygen(const ClientKey& key, View y) const;
  /// Encrypts the client's own one entry.
  Ciphertext encrypt(const ClientKey& key, View x, std::string_view label) const;
  i64 decrypt(View y, std::span<const KeyShare> shares, std::span<const Ciphertext> cts, std::string_view label) const;

  std::string label() const { return label_of("dmcfe", shape_.label()); }
  void visit(Archive& archive, Announcement& announcement) const { archive.item(group1, announcement.value); }
  void visit(Archive& archive, ClientKey& key) const;
  void visit(Archive& archive, KeyShare& share) const { archive.items(group2, share.d, 2); }
  void visit(Archive& archive, Ciphertext& ct) const { archive.item(group1, ct.c); }

 private:
  InnerProduct shape_;
};

}  // namespace cryptosweep::fentec
