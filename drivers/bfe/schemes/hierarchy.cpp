// The public key, and encryption to an interval's slots.

#include "drivers/bfe/schemes/hierarchy.hpp"

namespace cryptosweep::bfe {

using namespace pairing;

namespace {

constexpr std::string_view public_key_kind = "tbbfe.pk";

}  // namespace

/// A ciphertext is a random tag, and for each of its slots g2^t, F(id)^t and the secret masked by z^t.
/// Were t shared, the differences of the F(id)^t would give that of any other slot.
class Hierarchy::IntervalKey final : public PublicKey {
 public:
  IntervalKey(const Hierarchy& tree, u64 interval)
      : PublicKey(tree.shape_.filter), tree_(tree), f_(tree.f_of(tree.h2_, interval, tree.shape_.time_levels())) {
    identify(concat("interval ", interval), tree.fingerprint_);
  }

  u64 slot_bytes() const override { return tree_.slot_bytes(); }
  u64 tag_bytes() const override { return sizeof(Block); }
  u64 ciphertext_bytes() const override { return tag_bytes() + filter().hashes * part_bytes(); }

  bool is_key_of(u64 slot, const u8* slot_key) const override {
    return applied(slot_key, tree_.g2_.value(), f_of(slot)) == tree_.z_.value();
  }

 private:
  static u64 part_bytes() { return 2 * group2.bytes() + sizeof(Block); }

  /// e(a, first) / e(b, second).
  static GT applied(const u8* slot_key, const G2& first, const G2& second) {
    return pair(std::array{group1.decode(slot_key), -group1.decode(slot_key + group1.bytes())},
                std::array{first, second});
  }

  G2 f_of(u64 slot) const {
    const auto h = std::span(tree_.h2_).last(tree_.shape_.slot_levels());
    if (tree_.shape_.leaves == Leaves::flat)
      return f_ + groups::short_multiple(group2, h[0], static_cast<i64>(slot + 1));
    G2 f = f_;
    for (u64 level = 0; level < h.size(); ++level)
      for (u64 part = 1 + (slot >> (h.size() - 1 - level) & 1); part > 0; --part) f += h[level];
    return f;
  }

  Bytes seal(Block secret, WordStream& random) const override {
    const Block tag{random.next(), random.next()};
    Bytes ciphertext(bytes_of(&tag), bytes_of(&tag + 1));
    for (const u64 slot : filter().slots_of(ciphertext)) {
      const Fr t = random_scalar(random);
      append(ciphertext, group2, tree_.g2_.times(t));
      append(ciphertext, group2, f_of(slot) * t);
      append_masked(ciphertext, secret, tree_.z_.times(t));
    }
    return ciphertext;
  }

  Block unseal(const u8* ciphertext, std::span<const u64>, u64 position, const u8* slot_key) const override {
    const u8* const part = ciphertext + tag_bytes() + position * part_bytes();
    return unmasked(part + 2 * group2.bytes(),
                    applied(slot_key, group2.decode(part), group2.decode(part + group2.bytes())));
  }

  const Hierarchy& tree_;
  G2 f_;
};

Hierarchy::Hierarchy(const Generators& curve, TreeShape shape, const Prg& coins, TimeKeys& root)
    : curve_(curve), shape_(shape), g2_(curve.g2) {
  require(shape.intervals > 0, "there must be an interval");
  // In a frame of its own, which is then wiped. Even the h's logarithms would give the master secret back.
  [&]() __attribute__((noinline)) {
    WordStream random(coins, 0);
    for (u64 i = 0; i <= shape.levels(); ++i) {
      const Fr logarithm = random_scalar(random);
      h1_.push_back(curve.g1.times(logarithm));
      h2_.push_back(curve.g2.times(logarithm));
    }
    group1.normalize(h1_);
    group2.normalize(h2_);
    NodeKey master(points_at(0), group1.zero());
    master[0] = curve.g1.times(random_scalar(random));
    z_ = {target, pair({&master[0], 1}, {&curve.g2.value(), 1})};
    root = {0, std::vector<NodeKey>(shape.time_levels() + 1)};
    root.by_depth[0] = delegate(master, 0, 0, random);
  }();
  wipe_stacks();
  fingerprint_ = Sha256().add(label()).add(Archive::of(*this).written()).finish();
}

Hierarchy::Hierarchy(const Generators& curve, TreeShape shape, Storage& in)
    : curve_(curve), shape_(shape), g2_(curve.g2) {
  const Bytes bytes = Archive::load(public_key_kind, label(), in);
  Archive::read_into(*this, bytes);
  fingerprint_ = Sha256().add(label()).add(bytes).finish();
}

std::string Hierarchy::label() const {
  return concat("tbbfe ", leaves_names.at(static_cast<u64>(shape_.leaves)), " ", name_of(curve_.curve()), " ",
                shape_.filter.bits, " ", shape_.filter.hashes, " ", shape_.intervals, ":");
}

void Hierarchy::visit(Archive& archive) {
  archive.items(group1, h1_, shape_.levels() + 1);
  archive.items(group2, h2_, shape_.levels() + 1);
  archive.item(groups::FixedBaseCodec<TargetGroup>{}, z_);
}

void Hierarchy::store(Storage& out) const { Archive::of(*this).store(public_key_kind, label(), out); }

void Hierarchy::prepare() {
  g2_.prepare(Fr::getBitSize(), groups::key_entries);
  z_.prepare(Fr::getBitSize(), groups::key_entries);
}

void Hierarchy::require_interval(u64 interval) const {
  require(interval < shape_.intervals, "the intervals are numbered from 0 to ", shape_.intervals - 1, ", and not ",
          interval);
}

std::unique_ptr<PublicKey> Hierarchy::at(u64 interval) const {
  require_interval(interval);
  return std::make_unique<IntervalKey>(*this, interval);
}

}  // namespace cryptosweep::bfe
