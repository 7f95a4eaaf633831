#pragma once

#include <functional>
#include <mutex>

#include "drivers/bfe/schemes/public_key.hpp"
#include "kernels/io/mapping.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {

/// What a secret key's bytes depend on.
struct KeyLayout {
  static KeyLayout of(const PublicKey& pk) { return {pk.fingerprint(), pk.filter().bits, pk.slot_bytes()}; }
  /// The key's Envelope, with zeros for the state.
  Bytes header() const;
  u64 bytes() const { return header().size() + slots * slot_bytes; }

  Sha256Digest fingerprint;
  u64 slots;
  u64 slot_bytes;
  u64 state_bytes = 0;  ///< at the end of the header, for the time-based scheme
};

/// A key for each slot of the filter, in memory or in a mapped file. The bytes are its stored form, and an erased slot
/// is zeros. Several threads may decrypt and puncture at once.
class SecretKey {
 public:
  /// A key with every slot erased: in memory, or else in a new file that cannot be opened again before finish().
  static std::unique_ptr<SecretKey> create(const KeyLayout& layout, const std::filesystem::path& file = {});
  /// Opens a key's file in place. Throws CorruptObject unless it is whole and has that layout.
  static std::unique_ptr<SecretKey> open(const KeyLayout& layout, const std::filesystem::path& file);
  /// Reads a stored key as a copy in memory.
  static std::unique_ptr<SecretKey> load(const KeyLayout& layout, Storage& in);

  /// The slots' bytes, for whoever fills the key, while nobody decrypts.
  std::span<u8> slots() { return mapping_->bytes().subspan(header_bytes_); }
  std::span<u8> state() { return mapping_->bytes().first(header_bytes_).last(layout_.state_bytes); }
  /// Makes the slots durable, and then the header.
  void finish();

  /// Decrypts, punctures and syncs: however many threads try, and however the process ends, a ciphertext gives its
  /// key at most once.
  std::optional<SharedKey> decrypt_once(const PublicKey& pk, std::span<const u8> ciphertext);

  /// The first of decrypt_once's three steps. Nothing is returned for a ciphertext that is invalid, or whose slots are
  /// all erased.
  std::optional<SharedKey> decrypt(const PublicKey& pk, std::span<const u8> ciphertext) const;
  /// Erases the slots, and returns whether any of them still had its key.
  bool puncture(std::span<const u64> slots);
  void sync() const;

  bool has_any(std::span<const u64> slots) const;
  const Mapping& mapping() const { return *mapping_; }

  /// If set, it is handed each sync to call, for a caller that wants to time them.
  std::function<void(const std::function<void()>& sync)> around_sync;

 private:
  SecretKey(const KeyLayout& layout, std::unique_ptr<Mapping> mapping);
  void check_header() const;
  std::span<u8> slot(u64 index) const;
  bool is_erased(u64 index) const;

  KeyLayout layout_;
  u64 header_bytes_;
  std::unique_ptr<Mapping> mapping_;
  mutable std::mutex slots_lock_;
};

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
