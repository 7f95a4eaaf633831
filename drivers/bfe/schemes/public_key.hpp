#pragma once

// What all constructions share: Fujisaki and Okamoto's transform around a way to seal a secret to a tag's slots.

#include <optional>

#include "drivers/bfe/schemes/filter.hpp"
#include "kernels/core/openssl.hpp"
#include "kernels/core/secrets.hpp"
#include "kernels/io/archive.hpp"
#include "kernels/pairing/generators.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {

using Bytes = std::vector<u8>;
using SharedKey = Sha256Digest;

/// The ciphertext's tag, and then the rest, in bytes whose number depends only on the public key.
struct Encapsulation {
  Bytes ciphertext;
  SharedKey key;
};

/// A public key of any construction. Its Generators must outlive it. Whatever is const may be called from several
/// threads.
class PublicKey {
 public:
  virtual ~PublicKey() = default;

  const Filter& filter() const { return filter_; }
  /// A digest of the parameters and elements. It ties ciphertexts and secret keys to this key.
  const Sha256Digest& fingerprint() const { return fingerprint_; }
  virtual u64 slot_bytes() const = 0;
  virtual u64 tag_bytes() const = 0;
  virtual u64 ciphertext_bytes() const = 0;

  Encapsulation encrypt(const Prg& coins) const { return encrypt(coins.block(0)); }
  /// The slots that a ciphertext is sealed to; none for one of the wrong length.
  std::vector<u64> slots_of(std::span<const u8> ciphertext) const;
  /// Decrypts with the key of slots_of(ciphertext)[position]. Gives nothing unless encrypting again gives the very same
  /// bytes.
  std::optional<SharedKey> open(std::span<const u8> ciphertext, u64 position, const u8* slot_key) const;
  /// Verifies a slot's key by a pairing equation. Throws CorruptObject if the bytes are no key at all.
  virtual bool is_key_of(u64 slot, const u8* slot_key) const = 0;

  /// Stores a ciphertext as an Envelope around its bytes.
  void store_ciphertext(const Bytes& ciphertext, Storage& out) const;
  Bytes load_ciphertext(Storage& in) const;

 protected:
  explicit PublicKey(Filter filter) : filter_(filter) {}
  void identify(std::string_view label, std::span<const u8> elements);

  /// Encrypts `secret`, with all its randomness from `random`.
  virtual Bytes seal(Block secret, WordStream& random) const = 0;
  /// Throws CorruptObject on an element outside its group.
  virtual Block unseal(std::span<const u8> ciphertext, std::span<const u64> slots, u64 position,
                       const u8* slot_key) const = 0;

 private:
  Encapsulation encrypt(Block secret) const;

  Filter filter_;
  Sha256Digest fingerprint_{};
};

/// The hash of a pairing's value, which masks a sealed secret.
Block mask_of(const pairing::GT& value);

/// A slot's number as an input to the random oracles.
std::string name_of_slot(u64 slot);

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
