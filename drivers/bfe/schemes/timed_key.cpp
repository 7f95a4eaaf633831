// The state is one byte that names the bank in force, and two banks. New keys go to the other bank, so that one byte
// makes the change and no crash can tear it.

#include "drivers/bfe/schemes/timed_key.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {

using pairing::group1;

namespace {

/// The stored TimeKeys. It has room for a node of each depth, so its size never changes.
struct Bank {
  void visit(Archive& archive) {
    const u64 depths = pk.shape().time_levels() + 1;
    archive.raw(keys.next);
    if (archive.is_reading()) keys.by_depth.resize(depths);
    for (u64 depth = 0; depth < depths; ++depth) {
      if (!pk.covers_with(keys.next, depth)) {
        archive.padding(pk.points_at(depth) * group1.bytes());
        continue;
      }
      NodeKey& node = keys.by_depth.at(depth);
      if (archive.is_reading()) node.points.resize(pk.points_at(depth));
      node.visit(archive);
      for (const pairing::G1& point : node.points) require<CorruptObject>(!point.isZero(), "the secret key is damaged");
    }
  }

  const Hierarchy& pk;
  TimeKeys& keys;
};

}  // namespace

KeyLayout TimedKey::layout_of(const Hierarchy& pk) {
  TimeKeys no_nodes{u64{1} << pk.shape().time_levels(), {}};
  return {pk.fingerprint(), pk.shape().filter.bits, pk.slot_bytes(), 1 + 2 * Archive::size_of(Bank{pk, no_nodes})};
}

TimedKey::TimedKey(const Hierarchy& pk, TimeKeys root, const std::filesystem::path& file)
    : pk_(pk), key_(SecretKey::create(layout_of(pk), file)), time_keys_(std::move(root)) {
  Archive::write_into(bank(0), Bank{pk, time_keys_});
  key_->finish();
  wipe_stacks();
}

TimedKey::TimedKey(const Hierarchy& pk, std::unique_ptr<SecretKey> stored) : pk_(pk), key_(std::move(stored)) {
  require<CorruptObject>(key_->state().size() == layout_of(pk).state_bytes && key_->state()[0] < 2,
                         "the secret key is damaged");
  const u64 active_bank = key_->state()[0];
  Bank active{pk, time_keys_};
  Archive::read_into(active, bank(active_bank));
  require<CorruptObject>(time_keys_.next <= pk.shape().intervals, "the secret key is damaged");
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

void TimedKey::puncture_interval(u64 interval, const Prg& coins) {
  std::shared_lock reading(interval_lock_);
  Step step = pk_.step(time_keys_, interval, coins);
  reading.unlock();
  // A damaged point may still lie on the curve, and entering erases the interval that works.
  require<CorruptObject>(pk_.is_key_of(interval, step.interval),
                         "the secret key is damaged: it has no sound key for interval ", interval,
                         ", and so stays where it is");
  enter(std::move(step), coins);
}

void TimedKey::enter(Step step, const Prg& coins) {
  const std::unique_lock lock(interval_lock_);
  const u64 interval = step.later.next - 1;
  require(interval >= time_keys_.next, "interval ", interval, " is past; the next is ", time_keys_.next);
  const u8 old_bank = key_->state()[0];
  pk_.derive_leaves(interval, step.interval, coins, key_->slots());
  step.interval = NodeKey();
  Archive::write_into(bank(1 - old_bank), Bank{pk_, step.later});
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

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
