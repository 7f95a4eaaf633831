#pragma once

#include <string>

#include "kernels/bigint/integer.hpp"
#include "kernels/groups/in_lanes.hpp"
#include "kernels/groups/p256_field.hpp"
#include "kernels/groups/walk.hpp"

namespace cryptosweep::groups {

/// NIST's curve P-256. Batches are taken in vector lanes, and long multiples outside them by OpenSSL.
class P256 {
 public:
  /// The point (x / z^2, y / z^3), or the point at infinity if z is zero, as at first. It is normalized if z is 0 or 1.
  struct Element {
    p256::Number x;
    p256::Number y;
    p256::Number z;
  };
  using Scalar = bigint::Integer;
  static constexpr bool negation_is_free = true;

  bigint::Integer order() const;
  Element generator() const;
  std::string name() const { return "p-256"; }

  Element zero() const { return {}; }
  void add(Element& out, const Element& a, const Element& b) const;
  void twice(Element& out, const Element& a) const;
  Element negated(const Element& a) const { return {a.x, -a.y, a.z}; }
  bool equal(const Element& a, const Element& b) const;
  void normalize(std::span<Element> points) const;
  u64 fingerprint(const Element& a) const { return a.z.is_zero() ? 0 : a.x.words[0]; }
  Element multiple(const Element& a, const Scalar& k) const;
  /// OpenSSL has the generator's table, which is quicker than building ours for fewer than own_table_batch multiples.
  bool has_own_table(const Element& a) const { return equal(a, generator()); }
  static constexpr u64 own_table_batch = 32;
  double multiple_cost(const Element& a, u64) const { return has_own_table(a) ? 30 : 170; }
  /// Refuses a negative scalar.
  Words words_of(const Scalar& k) const;
  const lanes::BatchCurve* batch_curve() const;
  Element multi_scalar_mul(std::span<const Element> bases, std::span<const Scalar> ks) const;

  /// The encoding is SEC 1's compressed form, and all zeros for infinity.
  u64 bytes() const { return 33; }
  void encode(const Element& a, u8* out) const;
  Element decode(const u8* in) const;
  void decode_each(const u8* in, std::span<Element> points) const;
};

/// A run of steps adds small multiples of the step to one affine point, and needs only x: five products each.
template <>
class Walk<P256> {
 public:
  Walk(const P256& group, const P256::Element& start, const P256::Element& step);
  bool is_fast() const { return false; }
  void next(std::span<u64> fingerprints);

 private:
  void run(std::span<u64> fingerprints);

  P256 group_;
  P256::Element at_;
  std::vector<P256::Element> multiples_;  ///< the step times 1, 2, and so on
};

}  // namespace cryptosweep::groups
