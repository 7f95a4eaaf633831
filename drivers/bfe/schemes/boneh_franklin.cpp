// A slot is an identity of Boneh and Franklin's scheme (thesis 3.2.1 and 3.4.1). The master secret is r, the public key
// g^r, and the key of slot i is G(i)^r.

#include "drivers/bfe/schemes/batches.hpp"
#include "drivers/bfe/schemes/constructions.hpp"
#include "kernels/pairing/drawn_multiples.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {
namespace {

using namespace pairing;

constexpr std::string_view slot_oracle = "CRYPTOSWEEP-V01-BFE-SLOT";

struct KeysInG2 {
  static constexpr Construction construction = Construction::thesis;
  static constexpr auto& keys = group2;
  static constexpr auto& tags = group1;
  static const auto& generator(const Generators& curve) { return curve.g1; }
  static G2 point_of(u64 slot) { return draw_g2(slot_oracle, name_of_slot(slot)); }
  static GT paired(const G1& tag, const G2& key) { return pair({&tag, 1}, {&key, 1}); }
  static auto pairing_with(const G1& tag) {
    return [tag](const G2& key) { return paired(tag, key); };
  }
};

struct KeysInG1 {
  static constexpr Construction construction = Construction::compact;
  static constexpr auto& keys = group1;
  static constexpr auto& tags = group2;
  static const auto& generator(const Generators& curve) { return curve.g2; }
  static G1 point_of(u64 slot) { return draw_g1(slot_oracle, name_of_slot(slot)); }
  static GT paired(const G2& tag, const G1& key) { return pair({&key, 1}, {&tag, 1}); }
  /// The lines of a Miller loop depend only on the point of G2.
  static auto pairing_with(const G2& tag) {
    SecretVector<mcl::Fp6> lines(mcl::getPrecomputedQcoeffSize());
    mcl::precomputeG2(lines.data(), tag);
    return [lines = std::move(lines)](const G1& key) {
      GT value;
      mcl::precomputedMillerLoop(value, key, lines.data());
      return final_exponentiation(value);
    };
  }
};

template <class Sides>
class Key final : public BasicPublicKey {
  using TagGroup = std::remove_cvref_t<decltype(Sides::tags)>;
  using Point = decltype(Sides::point_of(0));

  struct Ciphertext {
    void visit(Archive& archive) {
      archive.item(Sides::tags, g_to_s);
      for (Block& each : masked) archive.raw(each);
    }

    typename TagGroup::Element g_to_s;  ///< the tag
    std::vector<Block> masked;          ///< the secret, masked by e(g^(rs), G(i)), for each slot i of the tag
  };

 public:
  Key(const Generators& curve, Filter filter)
      : BasicPublicKey(curve, Sides::construction, filter), g_(Sides::generator(curve)) {}
  Key(const Generators& curve, Filter filter, const Fr& r) : Key(curve, filter) {
    g_to_r_ = {Sides::tags, g_.times(r)};
    identify();
  }

  u64 slot_bytes() const override { return Sides::keys.bytes(); }
  u64 tag_bytes() const override { return Sides::tags.bytes(); }
  u64 ciphertext_bytes() const override { return tag_bytes() + filter().hashes * sizeof(Block); }

  void prepare(Backend backend) override {
    if (backend != Backend::portable) in_lanes_.emplace(backend, 1);
    for (auto* base : {&g_, &g_to_r_}) base->prepare(Fr::getBitSize(), groups::key_entries);
  }

  bool is_key_of(u64 slot, const u8* slot_key) const override {
    return Sides::paired(g_.value(), Sides::keys.decode(slot_key)) ==
           Sides::paired(g_to_r_.value(), Sides::point_of(slot));
  }

 private:
  void visit(Archive& archive) override { archive.item(groups::FixedBaseCodec<TagGroup>{}, g_to_r_); }

  std::vector<Point> points_of(std::span<const u64> slots) const {
    std::vector<Point> points(slots.size());
    // Lanes pay for three points or more.
    const u64 left_over = slots.size() % lane_count < 3 ? slots.size() % lane_count : 0;
    std::vector<std::string> names(in_lanes_ ? slots.size() - left_over : 0);
    std::ranges::transform(slots.first(names.size()), names.begin(), name_of_slot);
    if (in_lanes_) in_lanes_->compute(slot_oracle, names, std::span(points).first(names.size()));
    for (u64 i = names.size(); i < slots.size(); ++i) points[i] = Sides::point_of(slots[i]);
    return points;
  }

  Bytes seal(Block secret, WordStream& random) const override {
    const Fr s = random_scalar(random);
    Ciphertext ct{g_.times(s), {}};
    ct.g_to_s.normalize();  // it is encoded twice
    const Bytes tag = Archive::of(ct).written();
    auto g_to_rs = g_to_r_.times(s);
    g_to_rs.normalize();
    const auto paired = Sides::pairing_with(g_to_rs);
    for (const Point& point : points_of(filter().slots_of(tag))) ct.masked.push_back(secret ^ mask_of(paired(point)));
    return Archive::of(ct).written();
  }

  // e(g^s, G(i)^r) = e(g^(rs), G(i))
  Block unseal(std::span<const u8> ciphertext, std::span<const u64> slots, u64 position,
               const u8* slot_key) const override {
    Ciphertext ct{{}, std::vector<Block>(slots.size())};
    Archive::read_into(ct, ciphertext);
    return ct.masked[position] ^ mask_of(Sides::paired(ct.g_to_s, Sides::keys.decode(slot_key)));
  }

  groups::FixedBase<TagGroup> g_;
  groups::FixedBase<TagGroup> g_to_r_;
  std::optional<DrawnMultiples<Point>> in_lanes_;
};

template <class Sides>
class Master final : public Issuer {
  using Point = decltype(Sides::point_of(0));

 public:
  Master(const Generators& curve, Filter filter, const Prg& coins) {
    WordStream random(coins, 0);
    r_ = random_scalar(random);
    pk = std::make_shared<Key<Sides>>(curve, filter, r_);
  }
  ~Master() override { wipe(r_); }

  void issue(u64 first, std::span<u8> keys, Backend backend) const override {
    const u64 width = Sides::keys.bytes();
    const DrawnMultiples<Point> multiples(backend, r_);
    in_batches(keys.size() / width, 64, [&](u64 done, u64 count) {
      std::vector<std::string> names(count);
      for (u64 i = 0; i < count; ++i) names[i] = name_of_slot(first + done + i);
      SecretVector<Point> points(count);
      multiples.compute(slot_oracle, names, points);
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
