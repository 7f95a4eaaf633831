#pragma once

// Coron, Lepoint and Tibouchi's map over the integers (CRYPTO 2013), as in the paper's section 5.2.

#include <optional>

#include "drivers/fivegen/schemes/parameters.hpp"
#include "kernels/product/tree.hpp"

namespace cryptosweep::fivegen {

class CltKey final : public SecretKey {
 public:
  CltKey(const CltParameters& sizes, const Requirements& requirements, Backend backend, const Prg& coins);

  /// Encodes by FlatCrt in place of the product tree from now on, to the same bytes.
  void use_flat_crt() { flat_.emplace(p_, tree_.product()); }

  Block id() const override { return coins_.derive("id").seed(); }
  u64 encoding_bytes() const override { return ceil_div(sizes_.encoding_bits(), 8); }
  const PlaintextRing& plaintexts() const override { return plaintexts_; }
  std::shared_ptr<const PreparedLevel> prepare(const Level& level) const override;
  void encode(std::span<const EncodeRequest> items, const Prg& coins, u8* out) const override;
  void store_public_key(Storage& out) const override;

 private:
  /// The primes that make up one p_i.
  u64 parts() const { return primes_.size() / sizes_.n; }
  Integers draw_primes() const;
  Integers draw_plaintext_primes() const;
  Integers multiply_primes() const;
  /// 1 / z^level modulo each prime.
  Integers inverse_z(const Level& level) const;
  /// A residue modulo p_i, from the share of each of its primes.
  template <class Share>
  Integer joined(u64 i, const Share& share_of) const;

  CltParameters sizes_;
  Backend lane_backend_;
  Prg coins_;
  Integers primes_;
  Integers g_;
  Integers p_;
  SlotRing plaintexts_;
  product::ProductTree tree_;
  std::optional<product::FlatCrt> flat_;
  Integers cofactors_;  ///< p_i / prime, for each prime
  Integers weights_;    ///< the inverse of x0 / prime modulo that prime
  Integer p_zt_;        ///< the zero tester
};

std::unique_ptr<PublicKey> load_clt(Block id, Archive& archive, Backend backend);

}  // namespace cryptosweep::fivegen
