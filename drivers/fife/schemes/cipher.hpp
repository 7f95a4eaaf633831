#pragma once

#include <memory>

#include "kernels/random/prg.hpp"

namespace cryptosweep::fife {

/// The base encryption scheme, which seals each label under a key of its own.
/// Keys have fixed sizes and lie end to end. A call takes at most 4 * grain keys.
class Cipher {
 public:
  enum class Kind : u8 { aes128, aes256, rsa1024, rsa2048, rsa3072, rsa4096, x25519, ml_kem };
  static constexpr std::array<std::string_view, 8> kind_names{"aes128",  "aes256",  "rsa1024", "rsa2048",
                                                              "rsa3072", "rsa4096", "x25519",  "ml-kem"};
  static constexpr u64 max_grain = 128;

  struct Traits {
    u64 secret_bytes;
    u64 public_bytes;
    u64 security_bits;  ///< of one key
    bool public_key;    ///< if not, the "public" key is the secret one
    bool reproducible;  ///< draws all its randomness from our streams
    u64 grain;          ///< key bits worth a task of their own; a multiple of 8
  };

  /// The randomness for the keys first, first + 1, ... of one instance.
  struct Coins {
    const Prg& prg;
    u64 instance;
    u64 first;
  };

  /// What the symmetric ciphers encrypt under the keys first, first + 1, ... of one instance.
  struct Nonce {
    Block fresh;   ///< for each ciphertext under these keys
    bool per_key;  ///< each key gets a block of its own, so that a guessed key cannot be tried against all at once
    u64 instance;
    u64 first;
  };

  static std::unique_ptr<Cipher> make(Kind kind, Backend backend);
  virtual ~Cipher() = default;

  const Traits& traits() const { return traits_; }
  /// The size of sealed labels, which have 128 bits, or at most 64. Additive when `labels` is a multiple of 8.
  virtual u64 sealed_bytes(u64 labels, u32 label_bits) const = 0;

  virtual void generate(const Coins& coins, u64 count, u8* secret_keys, u8* public_keys) const = 0;
  virtual void seal(const Coins& coins, const Nonce& nonce, const u8* public_keys, std::span<const Block> labels,
                    u32 label_bits, u8* sealed) const = 0;
  /// labels[i] is what secret key i makes of the sealed label number positions[i].
  /// A wrong key gives garbage, or throws DecryptionFailed.
  virtual void open(const Nonce& nonce, const u8* secret_keys, const u8* sealed, const u32* positions, u32 label_bits,
                    std::span<Block> labels) const = 0;

 protected:
  explicit Cipher(const Traits& traits) : traits_(traits) {}

 private:
  Traits traits_;
};

std::unique_ptr<Cipher> make_rsa(u64 modulus_bits);
std::unique_ptr<Cipher> make_x25519();
std::unique_ptr<Cipher> make_ml_kem();

}  // namespace cryptosweep::fife
