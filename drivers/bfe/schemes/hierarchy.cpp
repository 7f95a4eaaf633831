// The public key, and encryption to an interval's slots.

#include "drivers/bfe/schemes/hierarchy.hpp"

#include "kernels/pairing/pairings.hpp"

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

}  // namespace

/// A ciphertext is a random tag, and a SlotCiphertext for each of its slots, each with a t of its own.
/// Were t shared, the differences of the F(id)^t would give that of any other slot.
class Hierarchy::IntervalKey final : public PublicKey {
 public:
  IntervalKey(const Hierarchy& tree, u64 interval)
      : PublicKey(tree.shape_.filter),
        tree_(tree),
        f_(tree.f_of(tree.pk_.bases_hat, interval, tree.shape_.time_levels())) {
    identify(concat("interval ", interval), tree.fingerprint_);
  }

  u64 slot_bytes() const override { return tree_.slot_bytes(); }
  u64 tag_bytes() const override { return sizeof(Block); }
  u64 ciphertext_bytes() const override { return tag_bytes() + filter().hashes * SlotCiphertext::bytes(); }

  bool is_key_of(u64 slot, const u8* slot_key) const override {
    return BonehBoyenGoh::paired(leaf_key(slot_key), tree_.pk_.g_hat.value(), f_of(slot)) == tree_.pk_.z.value();
  }

 private:
  LeafKey leaf_key(const u8* slot_key) const {
    LeafKey key{};
    Archive::read_into(key, {slot_key, slot_bytes()});
    return key;
  }

  G2 f_of(u64 slot) const {
    const auto h = std::span(tree_.pk_.bases_hat.h).last(tree_.shape_.slot_levels());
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
    SecretVector<Fr> ts;
    std::vector<G2> c_primes;
    for (const u64 slot : filter().slots_of(ciphertext.written())) {
      ts.push_back(random_scalar(random));
      c_primes.push_back(f_of(slot));
    }
    group2.multiply_each(c_primes, ts);
    const std::vector<G2> b_primes = tree_.pk_.g_hat.times_each(ts);
    const SecretVector<GT> z_to_ts = power_each(tree_.pk_.z, ts);
    for (u64 i = 0; i < ts.size(); ++i)
      SlotCiphertext{.a_prime = secret ^ mask_of(z_to_ts[i]), .b_prime = b_primes[i], .c_prime = c_primes[i]}.visit(
          ciphertext);
    return ciphertext.written();
  }

  // Only this slot's part is decoded, since encrypting again checks the others.
  Block unseal(std::span<const u8> ciphertext, std::span<const u64>, u64 position, const u8* slot_key) const override {
    const u64 width = SlotCiphertext::bytes();
    SlotCiphertext ct{};
    Archive::read_into(ct, ciphertext.subspan(tag_bytes() + position * width, width));
    return ct.a_prime ^ mask_of(BonehBoyenGoh::paired(leaf_key(slot_key), ct.b_prime, ct.c_prime));
  }

  const Hierarchy& tree_;
  G2 f_;
};

Hierarchy::Hierarchy(const Generators& curve, TreeShape shape, const Prg& coins, TimeKeys& root)
    : curve_(curve), shape_(shape) {
  require(shape.intervals > 0, "there must be an interval");
  // In a frame of its own, which is then wiped. Even the h's logarithms would give the master secret back.
  [&]() __attribute__((noinline)) {
    WordStream random(coins, 0);
    const NodeKey master = pk_.generate(curve, shape.levels(), random);
    root = {0, std::vector<NodeKey>(shape.time_levels() + 1)};
    root.by_depth[0] = delegate(master, 0, 0, random);
  }();
  wipe_stacks();
  fingerprint_ = Sha256().add(label()).add(Archive::of(*this).written()).finish();
}

Hierarchy::Hierarchy(const Generators& curve, TreeShape shape, Storage& in) : curve_(curve), shape_(shape) {
  const Bytes bytes = Archive::load(hierarchy_kind, label(), in);
  Archive::read_into(*this, bytes);
  fingerprint_ = Sha256().add(label()).add(bytes).finish();
}

std::string Hierarchy::label() const {
  return concat("tbbfe ", leaves_names.at(static_cast<u64>(shape_.leaves)), " ", name_of(curve_.curve()), " ",
                shape_.filter.bits, " ", shape_.filter.hashes, " ", shape_.intervals, ":");
}

void Hierarchy::visit(Archive& archive) { pk_.visit(archive, curve_, shape_.levels()); }

void Hierarchy::store(Storage& out) const { Archive::of(*this).store(hierarchy_kind, label(), out); }

void Hierarchy::prepare() { pk_.prepare(); }

void Hierarchy::require_interval(u64 interval) const {
  require(interval < shape_.intervals, "the intervals are numbered from 0 to ", shape_.intervals - 1, ", and not ",
          interval);
}

std::unique_ptr<PublicKey> Hierarchy::at(u64 interval) const {
  require_interval(interval);
  return std::make_unique<IntervalKey>(*this, interval);
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
