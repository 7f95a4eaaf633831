#pragma once

// A secret file in which a party lists what it has done, for a guard that must neither forget nor lock its owner out.

#include "drivers/harness/party.hpp"
#include "kernels/core/openssl.hpp"

namespace cryptosweep::harness {

/// The file is a head, with the number and the hash of the entries, and then those. An entry counts once the head has
/// it, and the head is one write within a sector. So a crash leaves the old list or the new, and all else is damage.
template <class Entry>
class Ledger {
 public:
  /// At setup.
  static void create(Party& party, const std::string& name) {
    party.write(Party::Folder::secret, name, [&](Storage& out) { out.append(head_of(name, {})); });
    party.changes_in_place(name, 0, INT64_MAX);
  }

  /// Throws CorruptObject. A folder of `one --keep` has had no setup, and gets the file here.
  Ledger(const Party& party, std::string name) : name_(std::move(name)) {
    if (party.is_kept() && !party.has(Party::Folder::secret, name_)) create_kept(party);
    file_ = party.open(Party::Folder::secret, name_, Storage::Mode::update);
    require<CorruptObject>(read(), party.is_kept() ? "" : "secret/", name_,
                           " is damaged, so what this key has already done is not known");
  }

  const std::vector<Entry>& entries() const { return entries_; }

  /// It is durable on return.
  void add(const Entry& entry) {
    const u64 end = head_bytes + entries_.size() * sizeof(Entry);
    const auto bytes = std::bit_cast<std::array<u8, sizeof(Entry)>>(entry);
    // A crash may have left some or all of another entry there.
    if (file_->size() < end + bytes.size()) file_->append(std::span(bytes).subspan(file_->size() - end));
    file_->overwrite(end, bytes);
    entries_.push_back(entry);
    file_->overwrite(0, head_of(name_, entries_));
  }

 private:
  struct Head {
    u64 count;
    Sha256Digest hash;
  };
  static constexpr u64 head_bytes = sizeof(Head);

  static std::array<u8, head_bytes> head_of(const std::string& name, const std::vector<Entry>& entries) {
    Sha256 hash;
    hash.add(name);
    for (const Entry& entry : entries) hash.add(std::bit_cast<std::array<u8, sizeof(Entry)>>(entry));
    return std::bit_cast<std::array<u8, head_bytes>>(Head{entries.size(), hash.finish()});
  }

  void create_kept(const Party& party) const {
    const std::filesystem::path draft = party.new_path(Party::Folder::secret, concat(".", name_, ".partial"));
    Storage file(draft, Storage::Mode::create);
    file.append(head_of(name_, {}));
    file.overwrite(0, head_of(name_, {}));  // which makes it durable before it has its name
    rename(draft, party.new_path(Party::Folder::secret, name_));
  }

  /// Whether the file is sound.
  bool read() {
    if (file_->size() < head_bytes) return false;
    std::array<u8, head_bytes> head{};
    std::memcpy(head.data(), file_->read(0, head_bytes), head_bytes);
    const u64 count = std::bit_cast<Head>(head).count;
    if (count > (file_->size() - head_bytes) / sizeof(Entry)) return false;
    entries_.resize(count);
    if (count > 0) std::memcpy(entries_.data(), file_->read(head_bytes, count * sizeof(Entry)), count * sizeof(Entry));
    return head == head_of(name_, entries_);
  }

  std::string name_;
  std::shared_ptr<Storage> file_;
  std::vector<Entry> entries_;
};

}  // namespace cryptosweep::harness
