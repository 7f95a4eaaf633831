#pragma once

#include <shared_mutex>

#include "drivers/bfe/schemes/hierarchy.hpp"
#include "drivers/bfe/schemes/secret_key.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {

/// The secret key of the time-based scheme: the current interval's slots, and the keys of the later intervals.
/// Its Hierarchy must outlive it. Whoever keeps the coins given to it can undo a puncture.
class TimedKey {
 public:
  static KeyLayout layout_of(const Hierarchy& pk);

  /// A key with no interval begun yet, in memory unless a new file is named.
  TimedKey(const Hierarchy& pk, TimeKeys root, const std::filesystem::path& file = {});
  /// A stored key, from SecretKey::open or load, with layout_of(pk).
  TimedKey(const Hierarchy& pk, std::unique_ptr<SecretKey> stored);

  /// Moves on to any later interval, and erases all that opens earlier ones. It is durable on return. After a crash
  /// the key is in the new interval, or has lost the old one's slots and can move on again.
  void puncture_interval(u64 interval, const Prg& coins);
  /// The second half of puncture_interval, after Hierarchy::step from time_keys().
  void enter(Step step, const Prg& coins);
  /// As SecretKey::decrypt_once, for the current interval. It may race with itself and with puncture_interval.
  std::optional<SharedKey> decrypt_once(std::span<const u8> ciphertext);

  /// time_keys() and slots() are for one thread at a time.
  const TimeKeys& time_keys() const { return time_keys_; }
  SecretKey& slots() { return *key_; }

 private:
  std::span<u8> bank(u64 number);

  const Hierarchy& pk_;
  std::unique_ptr<SecretKey> key_;
  TimeKeys time_keys_;
  std::unique_ptr<PublicKey> current_;
  std::shared_mutex interval_lock_;
};

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
