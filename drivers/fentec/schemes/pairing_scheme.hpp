#pragma once

#include "drivers/fentec/schemes/narrow.hpp"
#include "drivers/fentec/schemes/parts.hpp"
#include "drivers/fentec/schemes/vectors.hpp"
#include "kernels/pairing/generators.hpp"
#include "kernels/pairing/pairings.hpp"

namespace cryptosweep::fentec {

using pairing::Curve;
using pairing::Fr;
using pairing::G1;
using pairing::G2;
using pairing::group1;
using pairing::group2;
using pairing::GT;
using pairing::Scalars;
using pairing::target;

inline constexpr pairing::ScalarCodec scalar_codec;
inline constexpr groups::FixedBaseCodec<pairing::Group1> base1_codec;
inline constexpr groups::FixedBaseCodec<pairing::Group2> base2_codec;
inline constexpr groups::FixedBaseCodec<pairing::TargetGroup> target_base_codec;

/// What prepare(key) does, for a key whose every use pairs with all these points.
inline u64 prepare_lines(pairing::Lines& lines, std::span<const G2> points) {
  lines = pairing::Lines(points);
  return lines.bytes();
}

/// A key is stored without its lines, and one that is read must not keep those of the key that it replaces.
inline void visit_lines(const Archive& archive, pairing::Lines& lines) {
  if (archive.is_reading()) lines = {};
}

/// A scheme whose result is a small multiple of e(g1, g2).
class PairingScheme {
 public:
  void prepare() { curve_.prepare(); }
  void prepare_logarithm() { logarithm_.prepare(bound_); }

 protected:
  PairingScheme(Curve curve, i128 result_bound)
      : curve_(curve), bound_(checked_discrete_log_bound(result_bound)), logarithm_(target, curve_.gt.value()) {}

  std::string label_of(std::string_view scheme, const std::string& shape) const {
    return concat(scheme, " on ", name_of(curve_.curve()), ", ", shape);
  }

  pairing::Generators curve_;
  i64 bound_;
  groups::DiscreteLog<pairing::TargetGroup> logarithm_;
};

}  // namespace cryptosweep::fentec
