#include "drivers/bfe/experiments/keys.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "kernels/io/system.hpp"

namespace cryptosweep::bfe {

using namespace harness;

std::vector<Parameter> key_parameters() {
  return {choice("key_store", std::array<std::string_view, 2>{"memory", "file"},
                 "a file is mapped from the scratch disk, and each puncture is made durable"),
          integer("operations", std::nullopt, 1, 100000,
                  "ciphertexts that each key decrypts, each a sample; 20 by default, or punctures if those are fewer")};
}

std::vector<Metric> key_metrics() {
  return {{"sync", "s", "making a puncture durable, in a file on a disk"},
          {"secret_key_heap", "B", "the resident pages of a secret key in memory, which has no others"}};
}

u64 operations_of(const Params& params) {
  return params.integer_or("operations", std::min<u64>(20, punctures_of(params)));
}

Estimate key_estimate(const Params& params, double seconds_per_repeat, double key_bytes, double table_bytes) {
  const auto ranks = static_cast<double>(params.integer("ranks"));
  const double syncs = params.text("key_store") == "file" ? 0.06 * static_cast<double>(operations_of(params)) : 0;
  const double storing = key_bytes / 50e6;
  return {0.1 + static_cast<double>(params.integer("repeats")) * (seconds_per_repeat + syncs + storing),
          key_bytes * (ranks > 1 ? 2.1 : 1.1) + ranks * (48e6 + table_bytes), key_bytes};
}

KeyStore::KeyStore(Run& run, bool in_file) : run_(run) {
  if (!in_file || run.world().rank() != 0) return;
  path_ = run.scratch() / concat("cryptosweep-key-", std::hex, Prg::from_system().block(0).lo);
  struct statfs disk{};
  check_system(statfs(run.scratch().c_str(), &disk) == 0, "examine", run.scratch());
  is_on_disk_ = disk.f_type != TMPFS_MAGIC && disk.f_type != RAMFS_MAGIC;
  run.derived("scratch_is_memory", is_on_disk_ ? 0 : 1);
}

KeyStore::~KeyStore() {
  if (descriptor_ >= 0) close(descriptor_);
}

void KeyStore::unlink_file() {
  if (path_.empty()) return;
  descriptor_ = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  check_system(descriptor_ >= 0 && unlink(path_.c_str()) == 0, "open", path_);
  path_ = concat("/proc/self/fd/", descriptor_);
}

std::unique_ptr<SecretKey> KeyStore::measure_and_reopen(const KeyLayout& layout, std::span<const u8> bytes,
                                                        const std::function<void()>& close) {
  const bool has_key = run_.world().rank() == 0;
  const auto stored = path_.empty() ? run_.storage() : std::make_unique<Storage>(path_, Storage::Mode::read);
  if (!has_key) stored->append(layout.header());
  for (u64 done = 0; path_.empty() && done < bytes.size(); done += window_bytes)
    stored->append(bytes.subspan(done, std::min(window_bytes, bytes.size() - done)));
  close();
  run_.measure("secret_key", *stored);
  if (!has_key) return nullptr;
  auto key = path_.empty() ? SecretKey::load(layout, *stored) : SecretKey::open(layout, path_);
  if (path_.empty()) run_.record_measurement("secret_key_heap", key->mapping().resident_bytes());
  return key;
}

Work restorer_of(SecretKey& key, u64 slot_bytes, const std::vector<u64>& slots) {
  SecretVector<u8> saved(slots.size() * slot_bytes);
  for (u64 i = 0; i < slots.size(); ++i)
    std::copy_n(&key.slots()[slots[i] * slot_bytes], slot_bytes, &saved[i * slot_bytes]);
  return [&key, slot_bytes, slots, saved = std::move(saved)] {
    for (u64 i = 0; i < slots.size(); ++i)
      std::copy_n(&saved[i * slot_bytes], slot_bytes, &key.slots()[slots[i] * slot_bytes]);
    key.sync();
  };
}

Tables tables_of(const Params& params) { return params.flag("tables") ? Tables::shared : Tables::none; }

}  // namespace cryptosweep::bfe
