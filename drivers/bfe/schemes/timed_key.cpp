// The state is one byte that names the bank in force, and two banks. A bank has TimeKeys::next, and room for a node of
// each depth. New keys go to the other bank, so that one byte makes the change and no crash can tear it.

#include "drivers/bfe/schemes/timed_key.hpp"

namespace cryptosweep::bfe {

using pairing::group1;

KeyLayout TimedKey::layout_of(const Hierarchy& pk) {
  u64 bank_bytes = sizeof(u64);
  for (u64 depth = 0; depth <= pk.shape().time_levels(); ++depth) bank_bytes += pk.points_at(depth) * group1.bytes();
  return {pk.fingerprint(), pk.shape().filter.bits, pk.slot_bytes(), 1 + 2 * bank_bytes};
}

TimedKey::TimedKey(const Hierarchy& pk, TimeKeys root, const std::filesystem::path& file)
    : pk_(pk), key_(SecretKey::create(layout_of(pk), file)), time_keys_(std::move(root)) {
  write_bank(0, time_keys_);
  key_->finish();
  wipe_stacks();
}

TimedKey::TimedKey(const Hierarchy& pk, std::unique_ptr<SecretKey> stored) : pk_(pk), key_(std::move(stored)) {
  require<CorruptObject>(key_->state().size() == layout_of(pk).state_bytes && key_->state()[0] < 2,
                         "the secret key is damaged");
  const u64 active_bank = key_->state()[0];
  read_bank(active_bank);
  if (time_keys_.next > 0) current_ = pk.at(time_keys_.next - 1);
  // A crash may have left the old keys, from which the current slots could be made again.
  key_->sync();
  std::ranges::fill(bank(1 - active_bank), 0);
  key_->sync();
  wipe_stacks();
}

std::span<u8> TimedKey::bank(u64 number) {
  const u64 bytes = key_->state().size() / 2;
  return key_->state().subspan(1 + number * bytes, bytes);
}

void TimedKey::write_bank(u64 number, const TimeKeys& keys) {
  std::ranges::fill(bank(number), 0);
  u8* node = bank(number).data();
  std::memcpy(node, &keys.next, sizeof keys.next);
  node += sizeof keys.next;
  for (u64 depth = 0; depth < keys.by_depth.size(); node += pk_.points_at(depth++) * group1.bytes())
    for (u64 i = 0; i < keys.by_depth[depth].size(); ++i)
      group1.encode(keys.by_depth[depth][i], node + i * group1.bytes());
}

void TimedKey::read_bank(u64 number) {
  const u8* node = bank(number).data();
  std::memcpy(&time_keys_.next, node, sizeof time_keys_.next);
  require<CorruptObject>(time_keys_.next <= pk_.shape().intervals, "the secret key is damaged");
  node += sizeof time_keys_.next;
  time_keys_.by_depth.resize(pk_.shape().time_levels() + 1);
  for (u64 depth = 0; depth < time_keys_.by_depth.size(); node += pk_.points_at(depth++) * group1.bytes())
    for (u64 i = 0; pk_.covers_with(time_keys_.next, depth) && i < pk_.points_at(depth); ++i) {
      const auto& point = time_keys_.by_depth[depth].emplace_back(group1.decode(node + i * group1.bytes()));
      require<CorruptObject>(!point.isZero(), "the secret key is damaged");
    }
}

void TimedKey::puncture_interval(u64 interval, const Prg& coins) {
  std::shared_lock reading(interval_lock_);
  Step step = pk_.step(time_keys_, interval, coins);
  reading.unlock();
  enter(std::move(step), coins);
}

void TimedKey::enter(Step step, const Prg& coins) {
  const std::unique_lock lock(interval_lock_);
  const u64 interval = step.later.next - 1;
  require(interval >= time_keys_.next, "interval ", interval, " is past; the next is ", time_keys_.next);
  const u8 old_bank = key_->state()[0];
  pk_.derive_leaves(interval, step.interval, coins, key_->slots());
  step.interval = NodeKey();
  write_bank(1 - old_bank, step.later);
  key_->sync();
  key_->state()[0] = 1 - old_bank;
  time_keys_ = std::move(step.later);
  current_.reset();  // nothing decrypts unless the change is durable
  key_->sync();
  std::ranges::fill(bank(old_bank), 0);
  key_->sync();
  current_ = pk_.at(interval);
  wipe_stacks();
}

std::optional<SharedKey> TimedKey::decrypt_once(std::span<const u8> ciphertext) {
  const std::shared_lock lock(interval_lock_);
  return current_ ? key_->decrypt_once(*current_, ciphertext) : std::nullopt;
}

}  // namespace cryptosweep::bfe
