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
  /// What decryption pairs with.
  struct CombinedKey {
    std::vector<G2> points;  ///< minus the two of the shares' sum d, and g2
    pairing::Lines lines = {};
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

  /// The shares are added up once, for any number of decryptions.
  CombinedKey combined(View y, std::span<const KeyShare> shares) const;
  using PairingScheme::prepare;
  u64 prepare(CombinedKey& key) const { return prepare_lines(key.lines, key.points); }
  i64 decrypt_combined(View y, const CombinedKey& key, std::span<const Ciphertext> cts, std::string_view label) const;

  /// Encrypts xs[k] under labels[k], which must all differ. It gives the same ciphertexts as encrypt().
  std::vector<Ciphertext> encrypt_each(const ClientKey& key, View xs, std::span<const std::string> labels) const;
  /// The result for each label, where cts[i][k] is client i's under labels[k].
  Vector decrypt_each(View y, std::span<const KeyShare> shares, std::span<const std::vector<Ciphertext>> cts,
                      std::span<const std::string> labels) const;

  std::string label() const { return label_of("dmcfe", shape_.label()); }
  void visit(Archive& archive, Announcement& announcement) const { archive.item(group1, announcement.value); }
  void visit(Archive& archive, ClientKey& key) const;
  void visit(Archive& archive, KeyShare& share) const { archive.items(group2, share.d, 2); }
  void visit(Archive& archive, Ciphertext& ct) const { archive.item(group1, ct.c); }
  /// The same bytes as a visit of each, with their points checked in one batch.
  void visit_each(Archive& archive, std::span<Announcement> announcements) const;
  void visit_each(Archive& archive, std::span<KeyShare> shares) const;
  void visit_each(Archive& archive, std::span<Ciphertext> cts) const;

 private:
  /// sum_i y_i c_i
  G1 weighted_sum(View y, std::span<const Ciphertext> cts) const;

  InnerProduct shape_;
};

}  // namespace cryptosweep::fentec
