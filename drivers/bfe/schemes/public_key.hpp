#pragma once

// What all constructions share: Fujisaki and Okamoto's transform around a way to seal a secret to a tag's slots.

#include <optional>

#include "drivers/bfe/schemes/filter.hpp"
#include "kernels/core/openssl.hpp"
#include "kernels/core/secrets.hpp"
#include "kernels/io/archive.hpp"
#include "kernels/pairing/generators.hpp"

namespace cryptosweep::bfe {

using Bytes = std::vector<u8>;
using SharedKey = Sha256Digest;

/// The ciphertext's tag, and then the rest, in bytes whose number depends only on the public key.
struct Encapsulation {
  Bytes ciphertext;
  SharedKey key;
};

/// Its Generators must outlive it. Whatever is const may be called from several threads.
class PublicKey {
 public:
  virtual ~PublicKey() = default;

  const Filter& filter() const { return filter_; }
  /// Of the parameters and elements. It ties ciphertexts and secret keys to this key.
  const Sha256Digest& fingerprint() const { return fingerprint_; }
  virtual u64 slot_bytes() const = 0;
  virtual u64 tag_bytes() const = 0;
  virtual u64 ciphertext_bytes() const = 0;

  Encapsulation encrypt(const Prg& coins) const { return encrypt(coins.block(0)); }
  /// None for a ciphertext of the wrong length.
  std::vector<u64> slots_of(std::span<const u8> ciphertext) const;
  /// With the key of slots_of(ciphertext)[place]. Nothing, unless encrypting again gives the very same bytes.
  std::optional<SharedKey> open(std::span<const u8> ciphertext, u64 position, const u8* slot_key) const;
  /// By a pairing equation. Throws CorruptObject if the bytes are no key at all.
  virtual bool is_key_of(u64 slot, const u8* slot_key) const = 0;

  /// As an Envelope around the same bytes.
  void store_ciphertext(const Bytes& ciphertext, Storage& out) const;
  Bytes load_ciphertext(Storage& in) const;

 protected:
  explicit PublicKey(Filter filter) : filter_(filter) {}
  void identify(std::string_view label, std::span<const u8> elements);

  /// All its randomness comes from `random`.
  virtual Bytes seal(Block secret, WordStream& random) const = 0;
  /// Throws CorruptObject on an element outside its group.
  virtual Block unseal(const u8* ciphertext, std::span<const u64> slots, u64 position, const u8* slot_key) const = 0;

 private:
  Encapsulation encrypt(Block secret) const;

  Filter filter_;
  Sha256Digest fingerprint_{};
};

/// Appends secret xor G(value).
void append_masked(Bytes& out, Block secret, const pairing::GT& value);
Block unmasked(const u8* masked, const pairing::GT& value);

template <class Group>
void append(Bytes& out, const Group& group, const typename Group::Element& element) {
  out.resize(out.size() + group.bytes());
  group.encode(element, &out[out.size() - group.bytes()]);
}

/// As the oracles take it.
std::string name_of_slot(u64 slot);

}  // namespace cryptosweep::bfe
