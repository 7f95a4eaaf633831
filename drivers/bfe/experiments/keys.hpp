#pragma once

// Keeps, measures and uses a secret key, for the basic and the time-based scheme alike.

#include "drivers/bfe/experiments/description.hpp"

namespace cryptosweep::bfe {

/// The parameters key_store and operations.
std::vector<harness::Parameter> key_parameters();
/// The metrics that KeyStore::measure_and_reopen and Operations record.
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

/// Encrypts, decrypts and punctures, and checks each result against a filter that is kept in the clear.
class Operations {
 public:
  Operations(harness::Run& run, const PublicKey& pk, SecretKey& sk, bool times_sync)
      : run_(run), pk_(pk), sk_(sk), times_sync_(times_sync) {}

  void time_one(const Prg& coins);
  /// Checks one decryption off the clock. It must fail just when all its slots are erased.
  void check_one(const Prg& coins);
  /// Punctures as if a ciphertext with these slots had come.
  void puncture(std::span<const u64> slots);

 private:
  bool is_blocked(const Encapsulation& sent) const;
  void check(const std::optional<SharedKey>& got, const Encapsulation& sent);

  harness::Run& run_;
  const PublicKey& pk_;
  SecretKey& sk_;
  bool times_sync_;
  std::vector<bool> filter_ = std::vector<bool>(pk_.filter().bits);
};

/// Measures the first ciphertext that Operations would make from these coins. All ranks call this.
void measure_ciphertext(harness::Run& run, const PublicKey& pk, const Prg& coins);
std::string format_value(const std::optional<SharedKey>& key);

}  // namespace cryptosweep::bfe
