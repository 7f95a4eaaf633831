#pragma once

// What the two pairing ABE schemes share: lists of attributes, and the payload's authenticated encryption.
// Policies and attributes are not hidden.

#include <map>

#include "drivers/fentec/schemes/pairing_scheme.hpp"
#include "drivers/fentec/schemes/span_program.hpp"

namespace cryptosweep::fentec {

using Attributes = std::vector<std::string>;
using Bytes = std::vector<u8>;

inline constexpr u64 max_payload_bytes = u64{1} << 30;

/// Each name's index. Throws BadInput if one is there twice.
std::map<std::string_view, u64> index_map_of(const Attributes& attributes);
void visit_attributes(Archive& archive, Attributes& attributes);
/// Stores or reads a policy as its text. Throws CorruptObject if that is no policy.
SpanProgram visit_policy(Archive& archive, std::string& policy);

/// AES-256-GCM under a key that is derived from `secret`, which must be fresh. `header` is authenticated too.
Bytes seal(const GT& secret, const Archive& header, std::span<const u8> payload);
/// Throws DecryptionFailed on a wrong secret, or if anything was changed.
Bytes unseal(const GT& secret, const Archive& header, std::span<const u8> sealed);
void visit_sealed(Archive& archive, Bytes& sealed);

/// The sum of the points, each times its weight; most weights are 1.
template <class Point>
class WeightedSum {
 public:
  void add(const Point& point, const Fr& weight) {
    if (weight.isOne()) return void(plain_ += point);
    points_.push_back(point);
    weights_.push_back(weight);
  }
  Point total() const { return plain_ + group_.multi_scalar_mul(points_, weights_); }

 private:
  pairing::CurveGroup<Point> group_;
  Point plain_ = group_.zero();
  std::vector<Point> points_;
  Scalars weights_;
};

}  // namespace cryptosweep::fentec
