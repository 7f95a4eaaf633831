#include "drivers/fife/schemes/cipher.hpp"

#include <algorithm>

#include "kernels/random/aes_pairwise.hpp"

namespace cryptosweep::fife {
namespace {

/// label ^ AES(key, nonce), cut to the label's length and packed bit against bit.
/// One nonce may serve a whole ciphertext, because no key seals two of its labels.
class Aes final : public Cipher {
 public:
  Aes(u64 key_bytes, Backend backend)
      : Cipher({.secret_bytes = key_bytes,
                .public_bytes = key_bytes,
                .security_bits = 8 * key_bytes,
                .public_key = false,
                .reproducible = true,
                .grain = max_grain}),
        backend_(backend) {}

  u64 sealed_bytes(u64 labels, u32 label_bits) const override { return ceil_div(labels * label_bits, 8); }

  void generate(const Coins& coins, u64 count, u8* secret_keys, u8* public_keys) const override {
    const u64 blocks = traits().secret_bytes / 16;
    coins.prg.fill(coins.instance, coins.first * blocks, count * blocks, secret_keys);
    std::memcpy(public_keys, secret_keys, count * traits().secret_bytes);
  }

  void seal(const Coins& /*coins*/, const Nonce& nonce, const u8* keys, std::span<const Block> labels, u32 label_bits,
            u8* sealed) const override {
    Block pads[4 * max_grain];
    make_pads(nonce, keys, {}, {pads, labels.size()});
    if (label_bits == 128) {
      for (u64 i = 0; i < labels.size(); ++i) (labels[i] ^ pads[i]).store(sealed + 16 * i);
      return;
    }
    u64 word = 0;
    u32 used = 0;
    for (u64 i = 0; i < labels.size(); ++i) {
      const u64 bits = low_bits(labels[i].lo ^ pads[i].lo, label_bits);
      word |= bits << used;
      used += label_bits;
      if (used < 64) continue;
      std::memcpy(sealed, &word, 8);
      sealed += 8;
      used -= 64;
      word = used == 0 ? 0 : bits >> (label_bits - used);
    }
    std::memcpy(sealed, &word, ceil_div(used, 8));
  }

  void open(const Nonce& nonce, const u8* keys, const u8* sealed, const u32* positions, u32 label_bits,
            std::span<Block> labels) const override {
    make_pads(nonce, keys, {positions, labels.size()}, labels);
    if (label_bits == 128) {
      for (u64 i = 0; i < labels.size(); ++i) labels[i] = labels[i] ^ Block::load(sealed + u64{16} * positions[i]);
      return;
    }
    for (u64 i = 0; i < labels.size(); ++i) {
      const u64 start = u64{positions[i]} * label_bits;
      u128 bits = 0;
      for (u64 byte = ceil_div(start + label_bits, 8); byte-- > start / 8;) bits = bits << 8 | sealed[byte];
      labels[i] = {low_bits(static_cast<u64>(bits >> (start % 8)) ^ labels[i].lo, label_bits), 0};
    }
  }

 private:
  static u64 low_bits(u64 value, u32 bits) { return value & (~u64{0} >> (64 - bits)); }

  /// Key i is that of label positions[i], or of label i if there are no positions.
  void make_pads(const Nonce& nonce, const u8* keys, std::span<const u32> positions, std::span<Block> pads) const {
    if (!nonce.per_key) {
      encrypt_under_each(backend_, keys, traits().secret_bytes, nonce.fresh, pads);
      return;
    }
    Block inputs[4 * max_grain];
    for (u64 i = 0; i < pads.size(); ++i)
      inputs[i] = nonce.fresh ^ Block{nonce.first + (positions.empty() ? i : positions[i]), nonce.instance};
    encrypt_pairwise(backend_, keys, traits().secret_bytes, inputs, pads);
  }

  Backend backend_;
};

}  // namespace

std::unique_ptr<Cipher> Cipher::make(Kind kind, Backend backend) {
  switch (kind) {
    case Kind::aes128: return std::make_unique<Aes>(16, backend);
    case Kind::aes256: return std::make_unique<Aes>(32, backend);
    case Kind::rsa1024: return make_rsa(1024);
    case Kind::rsa2048: return make_rsa(2048);
    case Kind::rsa3072: return make_rsa(3072);
    case Kind::rsa4096: return make_rsa(4096);
    case Kind::x25519: return make_x25519();
    case Kind::ml_kem: break;
  }
  return make_ml_kem();
}

}  // namespace cryptosweep::fife
