// A slot is an identity of Boneh and Franklin's scheme (thesis 3.4.1).

#include "drivers/bfe/schemes/boneh_franklin.hpp"

#include <ranges>

#include "drivers/bfe/schemes/batches.hpp"
#include "drivers/bfe/schemes/constructions.hpp"
#include "kernels/pairing/hash_batches.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {
namespace {

using namespace pairing;

constexpr std::string_view slot_oracle = "CRYPTOSWEEP-V01-BFE-SLOT";

/// G(i) for each slot i.
template <class Point>
std::vector<Point> points_of_slots(const auto& slots) {
  std::vector<std::string> names(slots.size());
  std::ranges::transform(slots, names.begin(), name_of_slot);
  return draw_each<Point>(slot_oracle, names);
}

template <class Sides>
class Key final : public BasicPublicKey {
  using Point = typename Sides::Point;

  struct Ciphertext {
    void visit(Archive& archive) {
      archive.item(Sides::tags, g_to_s);
      for (Block& each : masked) archive.raw(each);
    }

    typename Sides::TagGroup::Element g_to_s;  ///< the tag
    std::vector<Block> masked;                 ///< the secret, masked by e(g^(rs), G(i)), for each slot i of the tag
  };

 public:
  Key(const Generators& curve, Filter filter)
      : BasicPublicKey(curve, std::same_as<Sides, KeysInG2> ? Construction::thesis : Construction::compact, filter) {}
  Key(const Generators& curve, Filter filter, const Fr& r) : Key(curve, filter) {
    pk_ = BonehFranklin<Sides>::of(curve, r);
    identify();
  }

  u64 slot_bytes() const override { return Sides::keys.bytes(); }
  u64 tag_bytes() const override { return Sides::tags.bytes(); }
  u64 ciphertext_bytes() const override { return tag_bytes() + filter().hashes * sizeof(Block); }

  void prepare() override { pk_.prepare(); }

  bool is_key_of(u64 slot, const u8* slot_key) const override {
    return Sides::paired(pk_.g.value(), Sides::keys.decode(slot_key)) ==
           Sides::paired(pk_.g_to_r.value(), Sides::point_of(slot_oracle, name_of_slot(slot)));
  }

 private:
  void visit(Archive& archive) override { pk_.visit(archive, curve_); }

  Bytes seal(Block secret, WordStream& random) const override {
    const Fr s = random_scalar(random);
    Ciphertext ct{pk_.g.times(s), {}};
    ct.g_to_s.normalize();  // it is encoded twice
    const Bytes tag = Archive::of(ct).written();
    auto g_to_rs = pk_.g_to_r.times(s);
    g_to_rs.normalize();
    for (const GT& value : Sides::paired_each(g_to_rs, points_of_slots<Point>(filter().slots_of(tag))))
      ct.masked.push_back(secret ^ mask_of(value));
    return Archive::of(ct).written();
  }

  Block unseal(std::span<const u8> ciphertext, std::span<const u64> slots, u64 position,
               const u8* slot_key) const override {
    Ciphertext ct{{}, std::vector<Block>(slots.size())};
    Archive::read_into(ct, ciphertext);
    return ct.masked[position] ^ mask_of(Sides::paired(ct.g_to_s, Sides::keys.decode(slot_key)));
  }

  BonehFranklin<Sides> pk_;
};

template <class Sides>
class Master final : public Issuer {
  using Point = typename Sides::Point;

 public:
  Master(const Generators& curve, Filter filter, const Prg& coins, u64) {
    WordStream random(coins, 0);
    r_ = random_scalar(random);
    pk = std::make_shared<Key<Sides>>(curve, filter, r_);
  }
  ~Master() override { wipe(r_); }

  void issue(u64 first, std::span<u8> keys) const override {
    const u64 width = Sides::keys.bytes();
    in_shrinking_batches(keys.size() / width, 128, [&](u64 done, u64 count) {
      const auto drawn = points_of_slots<Point>(std::views::iota(first + done, first + done + count));
      SecretVector<Point> points(drawn.begin(), drawn.end());
      Sides::keys.multiply_each(points, r_);
      for (u64 i = 0; i < count; ++i) Sides::keys.encode(points[i], &keys[(done + i) * width]);
    });
  }

 private:
  Fr r_;
};

}  // namespace

const Factory thesis_factory = factory_of<Master<KeysInG2>, Key<KeysInG2>>;
const Factory compact_factory = factory_of<Master<KeysInG1>, Key<KeysInG1>>;

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
