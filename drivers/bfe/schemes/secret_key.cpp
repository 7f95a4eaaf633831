#include "drivers/bfe/schemes/secret_key.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {
namespace {

/// Pairings in vector lanes take about a third of this.
constexpr u64 deepest_decryption = 1 << 20;

}  // namespace

Bytes KeyLayout::header() const {
  Storage storage;
  const Envelope envelope{"bfe.sk", slots, slot_bytes, {fingerprint.begin(), fingerprint.end()}};
  std::fill_n(envelope.write(storage, state_bytes), state_bytes, 0);
  const u8* const written = storage.read(0, storage.size());
  return {written, written + storage.size()};
}

SecretKey::SecretKey(const KeyLayout& layout, std::unique_ptr<Mapping> mapping)
    : layout_(layout), header_bytes_(layout.header().size()), mapping_(std::move(mapping)) {}

std::unique_ptr<SecretKey> SecretKey::create(const KeyLayout& layout, const std::filesystem::path& file) {
  auto mapping =
      file.empty() ? std::make_unique<Mapping>(layout.bytes()) : std::make_unique<Mapping>(file, layout.bytes());
  return std::unique_ptr<SecretKey>(new SecretKey(layout, std::move(mapping)));
}

std::unique_ptr<SecretKey> SecretKey::open(const KeyLayout& layout, const std::filesystem::path& file) {
  std::unique_ptr<SecretKey> key(new SecretKey(layout, std::make_unique<Mapping>(file)));
  key->check_header();
  return key;
}

std::unique_ptr<SecretKey> SecretKey::load(const KeyLayout& layout, Storage& in) {
  std::unique_ptr<SecretKey> key(new SecretKey(layout, std::make_unique<Mapping>(in.size())));
  for (u64 done = 0; done < in.size(); done += window_bytes) {
    const u64 count = std::min(window_bytes, in.size() - done);
    std::copy_n(in.read(done, count), count, &key->mapping_->bytes()[done]);
  }
  key->check_header();
  return key;
}

void SecretKey::check_header() const {
  const Bytes header = layout_.header();
  require<CorruptObject>(
      mapping_->bytes().size() == layout_.bytes() &&
          std::equal(header.begin(), header.end() - static_cast<i64>(layout_.state_bytes), mapping_->bytes().begin()),
      "the secret key is unfinished or damaged, or belongs to another public key");
}

void SecretKey::finish() {
  sync();
  std::copy_n(layout_.header().begin(), header_bytes_ - layout_.state_bytes, mapping_->bytes().begin());
  sync();
}

std::span<u8> SecretKey::slot(u64 index) const {
  require(index < layout_.slots, "the filter has no slot ", index);
  return mapping_->bytes().subspan(header_bytes_ + index * layout_.slot_bytes, layout_.slot_bytes);
}

bool SecretKey::is_erased(u64 index) const {
  return std::ranges::all_of(slot(index), [](u8 byte) { return byte == 0; });
}

bool SecretKey::has_any(std::span<const u64> slots) const {
  const std::lock_guard lock(slots_lock_);
  return !std::ranges::all_of(slots, [&](u64 index) { return is_erased(index); });
}

std::optional<SharedKey> SecretKey::decrypt(const PublicKey& pk, std::span<const u8> ciphertext) const {
  require(pk.slot_bytes() == layout_.slot_bytes, "the secret key belongs to another public key");
  const std::vector<u64> slots = pk.slots_of(ciphertext);
  SecretVector<u8> slot_key;
  u64 position = 0;
  {
    const std::lock_guard lock(slots_lock_);
    while (position < slots.size() && is_erased(slots[position])) ++position;
    if (position == slots.size()) return std::nullopt;
    slot_key.assign(slot(slots[position]).begin(), slot(slots[position]).end());
  }
  const auto key = pk.open(ciphertext, position, slot_key.data());
  wipe_stack<deepest_decryption>();
  return key;
}

bool SecretKey::puncture(std::span<const u64> slots) {
  const std::lock_guard lock(slots_lock_);
  bool had_any = false;
  for (const u64 index : slots)
    if (!is_erased(index)) {
      had_any = true;
      std::ranges::fill(slot(index), 0);
    }
  return had_any;
}

void SecretKey::sync() const {
  const auto make_durable = [&] { mapping_->sync(); };
  around_sync ? around_sync(make_durable) : make_durable();
}

std::optional<SharedKey> SecretKey::decrypt_once(const PublicKey& pk, std::span<const u8> ciphertext) {
  // Threads may decrypt side by side, and the one that erases the slots has won.
  const auto key = decrypt(pk, ciphertext);
  if (!key || !puncture(pk.slots_of(ciphertext))) return std::nullopt;
  sync();
  return key;
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
