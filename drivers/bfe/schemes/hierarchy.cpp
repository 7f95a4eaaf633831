// The public key, and encryption to an interval's slots.

#include "drivers/bfe/schemes/hierarchy.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {

using namespace pairing;

namespace {

constexpr std::string_view hierarchy_kind = "tbbfe.pk";

/// One slot's part of a ciphertext, the thesis's (a', b', c').
struct SlotCiphertext {
  static u64 bytes() { return 2 * group2.bytes() + sizeof(Block); }
  void visit(Archive& archive) {
    archive.item(group2, b_prime);
    archive.item(group2, c_prime);
    archive.raw(a_prime);
  }

  Block a_prime;  ///< the secret, masked by z^t
  G2 b_prime;     ///< g_hat^t
  G2 c_prime;     ///< F_hat(id)^t
};

/// e(a, b') / e(b, c'), which is z^t if the key is that of the ciphertext's identity.
GT paired(const LeafKey& key, const G2& b_prime, const G2& c_prime) {
  return pair(std::array{key.a, -key.b}, std::array{b_prime, c_prime});
}

}  // namespace

/// A ciphertext is a random tag, and a SlotCiphertext for each of its slots, each with a t of its own.
/// Were t shared, the differences of the F(id)^t would give that of any other slot.
class Hierarchy::IntervalKey final : public PublicKey {
 public:
  IntervalKey(const Hierarchy& tree, u64 interval)
      : PublicKey(tree.shape_.filter),
        tree_(tree),
        f_(tree.f_of(tree.bases_hat_, interval, tree.shape_.time_levels())) {
    identify(concat("interval ", interval), tree.fingerprint_);
  }

  u64 slot_bytes() const override { return tree_.slot_bytes(); }
  u64 tag_bytes() const override { return sizeof(Block); }
  u64 ciphertext_bytes() const override { return tag_bytes() + filter().hashes * SlotCiphertext::bytes(); }

  bool is_key_of(u64 slot, const u8* slot_key) const override {
    return paired(leaf_key(slot_key), tree_.g_hat_.value(), f_of(slot)) == tree_.z_.value();
  }

 private:
  LeafKey leaf_key(const u8* slot_key) const {
    LeafKey key{};
    Archive::read_into(key, {slot_key, slot_bytes()});
    return key;
  }

  G2 f_of(u64 slot) const {
    const auto h = std::span(tree_.bases_hat_.h).last(tree_.shape_.slot_levels());
    if (tree_.shape_.leaves == Leaves::flat)
      return f_ + groups::short_multiple(group2, h[0], static_cast<i64>(slot + 1));
    G2 f = f_;
    for (u64 level = 0; level < h.size(); ++level)
      multiply_by_power(f, h[level], 1 + (slot >> (h.size() - 1 - level) & 1));
    return f;
  }

  Bytes seal(Block secret, WordStream& random) const override {
    Block tag{random.next(), random.next()};
    Archive ciphertext;
    ciphertext.raw(tag);
    for (const u64 slot : filter().slots_of(ciphertext.written())) {
      const Fr t = random_scalar(random);
      SlotCiphertext ct{
          .a_prime = secret ^ mask_of(tree_.z_.times(t)), .b_prime = tree_.g_hat_.times(t), .c_prime = f_of(slot) * t};
      ct.visit(ciphertext);
    }
    return ciphertext.written();
  }

  // Only this slot's part is decoded, since encrypting again checks the others.
  Block unseal(std::span<const u8> ciphertext, std::span<const u64>, u64 position, const u8* slot_key) const override {
    const u64 width = SlotCiphertext::bytes();
    SlotCiphertext ct{};
    Archive::read_into(ct, ciphertext.subspan(tag_bytes() + position * width, width));
    return ct.a_prime ^ mask_of(paired(leaf_key(slot_key), ct.b_prime, ct.c_prime));
  }

  const Hierarchy& tree_;
  G2 f_;
};

Hierarchy::Hierarchy(const Generators& curve, TreeShape shape, const Prg& coins, TimeKeys& root)
    : curve_(curve), shape_(shape), g_hat_(curve.g2) {
  require(shape.intervals > 0, "there must be an interval");
  // In a frame of its own, which is then wiped. Even the h's logarithms would give the master secret back.
  [&]() __attribute__((noinline)) {
    WordStream random(coins, 0);
    const auto draw_twins = [&](G1& base, G2& base_hat) {
      const Fr logarithm = random_scalar(random);
      base = curve.g1.times(logarithm);
      base_hat = curve.g2.times(logarithm);
    };
    draw_twins(bases_.g3, bases_hat_.g3);
    for (u64 level = 0; level < shape.levels(); ++level)
      draw_twins(bases_.h.emplace_back(), bases_hat_.h.emplace_back());
    bases_.g3.normalize();
    bases_hat_.g3.normalize();
    group1.normalize(bases_.h);
    group2.normalize(bases_hat_.h);
    NodeKey master{SecretVector<G1>(points_at(0), group1.zero())};  // g2^r, as the root's key with s = 0
    master.a() = curve.g1.times(random_scalar(random));
    z_ = {target, pair({&master.a(), 1}, {&g_hat_.value(), 1})};
    root = {0, std::vector<NodeKey>(shape.time_levels() + 1)};
    root.by_depth[0] = delegate(master, 0, 0, random);
  }();
  wipe_stacks();
  fingerprint_ = Sha256().add(label()).add(Archive::of(*this).written()).finish();
}

Hierarchy::Hierarchy(const Generators& curve, TreeShape shape, Storage& in)
    : curve_(curve), shape_(shape), g_hat_(curve.g2) {
  const Bytes bytes = Archive::load(hierarchy_kind, label(), in);
  Archive::read_into(*this, bytes);
  fingerprint_ = Sha256().add(label()).add(bytes).finish();
}

std::string Hierarchy::label() const {
  return concat("tbbfe ", leaves_names.at(static_cast<u64>(shape_.leaves)), " ", name_of(curve_.curve()), " ",
                shape_.filter.bits, " ", shape_.filter.hashes, " ", shape_.intervals, ":");
}

void Hierarchy::visit(Archive& archive) {
  archive.item(group1, bases_.g3);
  archive.items(group1, bases_.h, shape_.levels());
  archive.item(group2, bases_hat_.g3);
  archive.items(group2, bases_hat_.h, shape_.levels());
  archive.item(groups::FixedBaseCodec<TargetGroup>{}, z_);
}

void Hierarchy::store(Storage& out) const { Archive::of(*this).store(hierarchy_kind, label(), out); }

void Hierarchy::prepare() {
  g_hat_.prepare(Fr::getBitSize(), groups::key_entries);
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

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
