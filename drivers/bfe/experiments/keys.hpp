#pragma once

// Keeps, measures and uses a secret key, for the basic and the time-based scheme alike.

#include "drivers/bfe/experiments/description.hpp"
#include "drivers/classes/puncturable_kem.hpp"

namespace cryptosweep::bfe {

/// The parameters key_store and operations.
std::vector<harness::Parameter> key_parameters();
/// The metrics of a key in a file, and of one in memory.
std::vector<harness::Metric> key_metrics();
u64 operations_of(const harness::Params& params);
/// `table_bytes` are what each rank holds to make the key.
harness::Estimate key_estimate(const harness::Params& params, double seconds_per_repeat, double key_bytes,
                               double table_bytes);

/// Where a point's secret key lives: in memory, or in a scratch file that has no name once it is made.
class KeyStore {
 public:
  KeyStore(harness::Run& run, bool in_file);
  KeyStore(const KeyStore&) = delete;
  KeyStore& operator=(const KeyStore&) = delete;
  ~KeyStore();

  /// The file for SecretKey::create; empty for memory. Call unlink_file() as soon as it exists.
  const std::filesystem::path& path() const { return path_; }
  void unlink_file();
  /// False for a file in a memory file system, where a sync does nothing and is no metric.
  bool is_on_disk() const { return is_on_disk_; }
  /// Measures the key's size, and returns it as it is opened again. Only rank 0 has a key, and all ranks call this.
  std::unique_ptr<SecretKey> measure_and_reopen(const KeyLayout& layout, std::span<const u8> bytes,
                                                const std::function<void()>& close);

 private:
  harness::Run& run_;
  std::filesystem::path path_;
  int descriptor_ = -1;
  bool is_on_disk_ = false;
};

/// Gives what puts these slots back as they are now. It syncs them too, since a real puncture finds a file's pages
/// clean, and pays for writing to them.
harness::Work restorer_of(SecretKey& key, u64 slot_bytes, const std::vector<u64>& slots);

/// What the basic and the time-based scheme share as a PuncturableKem. Their public keys have encrypting(), and their
/// secret keys slots() and store.
class BloomKem {
 public:
  /// Encryption makes bytes and decryption compares them, so a ciphertext has no other form.
  struct Ciphertext : harness::Streamed {};
  static constexpr harness::MetricNames names{.paramgen = "", .public_key = "public_key", .secret_key = "secret_key"};

  explicit BloomKem(harness::Run& run) : run_(run), ciphertexts_(run) {}

  harness::Encapsulated<Ciphertext> encapsulate(const auto& mpk, const Prg& coins) const {
    const Encapsulation made = mpk.encrypting().encrypt(coins);
    Ciphertext ct{{ciphertexts_.take()}};
    mpk.encrypting().store_ciphertext(made.ciphertext, *ct.bytes);
    return {std::move(ct), made.key};
  }

  std::optional<SharedKey> decapsulate(const auto& keys, const Ciphertext& ct) const {
    const PublicKey& pk = keys.mpk.encrypting();
    return keys.msk.slots().decrypt(pk, pk.load_ciphertext(*ct.bytes));
  }

  harness::Tag tag_of(const auto& mpk, const Ciphertext& ct) const {
    Bytes bytes = mpk.encrypting().load_ciphertext(*ct.bytes);
    bytes.resize(mpk.encrypting().tag_bytes());
    return bytes;
  }

  std::vector<u64> slots_of(const auto& mpk, const harness::Tag& tag) const {
    return mpk.encrypting().filter().slots_of(tag);
  }

  void puncture(auto& keys, const harness::Tag& tag) const { keys.msk.slots().puncture(slots_of(keys.mpk, tag)); }

  harness::Work restorer(auto& keys, const harness::Tag& tag) const {
    return restorer_of(keys.msk.slots(), keys.mpk.encrypting().slot_bytes(), slots_of(keys.mpk, tag));
  }

  void after_puncture(auto& keys) const {
    if (keys.msk.store->is_on_disk()) run_.time_once("sync", [&] { keys.msk.slots().sync(); });
  }

 protected:
  std::unique_ptr<KeyStore> new_key_store() const {
    return std::make_unique<KeyStore>(run_, run_.params().text("key_store") == "file");
  }

  harness::Run& run_;

 private:
  mutable harness::StoragePool ciphertexts_;
};

harness::Tables tables_of(const harness::Params& params);

}  // namespace cryptosweep::bfe
