#pragma once

// The arithmetic of Boneh and Franklin's scheme (thesis 3.2.1), for a filter's slots and for named identities.
// The master secret is r, the public key g^r, and the key of an identity G(id)^r. A ciphertext's tag is g^s, and its
// secret value e(g^(rs), G(id)) = e(g^s, G(id)^r). Keys lie in one group and tags in the other, either way round.

#include "drivers/bfe/schemes/width.hpp"
#include "kernels/core/secrets.hpp"
#include "kernels/io/archive.hpp"
#include "kernels/pairing/generators.hpp"
#include "kernels/pairing/pairings.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {

struct KeysInG2 {
  using Point = pairing::G2;
  using TagGroup = pairing::Group1;
  static constexpr auto& keys = pairing::group2;
  static constexpr auto& tags = pairing::group1;

  static const auto& generator(const pairing::Generators& curve) { return curve.g1; }
  static Point point_of(std::string_view oracle, std::string_view id) { return pairing::draw_g2(oracle, id); }
  static pairing::GT paired(const pairing::G1& tag, const Point& key) { return pairing::pair({&tag, 1}, {&key, 1}); }
  /// As paired(), for one tag and many keys.
  static auto paired_each(const pairing::G1& tag, std::span<const Point> keys) {
    return pairing::pair_each({&tag, 1}, keys);
  }
};

struct KeysInG1 {
  using Point = pairing::G1;
  using TagGroup = pairing::Group2;
  static constexpr auto& keys = pairing::group1;
  static constexpr auto& tags = pairing::group2;

  static const auto& generator(const pairing::Generators& curve) { return curve.g2; }
  static Point point_of(std::string_view oracle, std::string_view id) { return pairing::draw_g1(oracle, id); }
  static pairing::GT paired(const pairing::G2& tag, const Point& key) { return pairing::pair({&key, 1}, {&tag, 1}); }
  static auto paired_each(const pairing::G2& tag, std::span<const Point> keys) {
    return pairing::pair_each(keys, {&tag, 1});
  }
};

/// The public key.
template <class Sides>
struct BonehFranklin {
  using TagGroup = typename Sides::TagGroup;

  static BonehFranklin of(const pairing::Generators& curve, const pairing::Fr& r) {
    const auto& g = Sides::generator(curve);
    return {g, {Sides::tags, g.times(r)}};
  }

  void visit(Archive& archive, const pairing::Generators& curve) {
    if (archive.is_reading()) g = Sides::generator(curve);
    archive.item(groups::FixedBaseCodec<TagGroup>{}, g_to_r);
  }
  void prepare() {
    for (auto* base : {&g, &g_to_r}) base->prepare(pairing::Fr::getBitSize(), groups::key_table);
  }

  groups::FixedBase<TagGroup> g;
  groups::FixedBase<TagGroup> g_to_r;
};

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
