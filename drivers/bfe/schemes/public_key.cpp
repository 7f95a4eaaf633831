#include "drivers/bfe/schemes/public_key.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {
namespace {

constexpr std::string_view ciphertext_kind = "bfe.ct";

/// While it lives, batches stay on the calling thread. Decryption wipes only that one's stack, and a server's threads
/// each have a ciphertext of their own.
class OneThread {
 public:
  OneThread() { omp_set_num_threads(1); }
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;
  ~OneThread() { omp_set_num_threads(before_); }

 private:
  int before_ = omp_get_max_threads();
};

std::string_view text_of(std::span<const u8> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace

Block mask_of(const pairing::GT& value) {
  std::array<u8, sizeof value> bytes{};
  pairing::target.encode(value, bytes.data());
  const auto encoded = std::span(bytes).first(pairing::target.bytes());
  return Block::load(Sha256().add("CRYPTOSWEEP-V01-BFE-MASK").add(encoded).finish().data());
}

std::string name_of_slot(u64 slot) { return std::string(text_of(std::bit_cast<std::array<u8, 8>>(slot))); }

void PublicKey::identify(std::string_view label, std::span<const u8> elements) {
  fingerprint_ = Sha256().add(label).add(":").add(elements).finish();
}

Encapsulation PublicKey::encrypt(Block secret) const {
  const auto derived = [&](std::string_view purpose) {
    return Sha256().add(purpose).add(fingerprint_).add({bytes_of(&secret), sizeof secret}).finish();
  };
  const Prg coins(fastest_aes_backend(), Block::load(derived("CRYPTOSWEEP-V01-BFE-COINS").data()));
  WordStream random(coins, 0);
  const OneThread alone;
  return {seal(secret, random), derived("CRYPTOSWEEP-V01-BFE-SHARED")};
}

std::vector<u64> PublicKey::slots_of(std::span<const u8> ciphertext) const {
  if (ciphertext.size() != ciphertext_bytes()) return {};
  return filter_.slots_of(ciphertext.first(tag_bytes()));
}

std::optional<SharedKey> PublicKey::open(std::span<const u8> ciphertext, u64 position, const u8* slot_key) const {
  const std::vector<u64> slots = slots_of(ciphertext);
  if (position >= slots.size()) return std::nullopt;
  const OneThread alone;
  try {
    const Encapsulation again = encrypt(unseal(ciphertext, slots, position, slot_key));
    if (CRYPTO_memcmp(again.ciphertext.data(), ciphertext.data(), ciphertext.size()) == 0) return again.key;
    return std::nullopt;
  } catch (const CorruptObject&) {
    return std::nullopt;
  }
}

void PublicKey::store_ciphertext(const Bytes& ciphertext, Storage& out) const {
  Archive archive;
  archive.constant(ciphertext);
  archive.store(ciphertext_kind, text_of(fingerprint_), out);
}

Bytes PublicKey::load_ciphertext(Storage& in) const {
  return Archive::load(ciphertext_kind, text_of(fingerprint_), in);
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
