#pragma once

// mcl's three groups, as kernels/groups wants them. Each is also the Codec of its elements,
// whose decode checks the subgroup.

#include "kernels/groups/discrete_log.hpp"
#include "kernels/groups/fixed_base.hpp"
#include "kernels/pairing/scalars.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {

using mcl::G1;
using mcl::G2;
using mcl::GT;

/// G1 or G2 for the batches of kernels/lanes, or null where those take no lanes.
template <class Point>
const lanes::BatchCurve* batch_curve_of();

template <class Point>
struct CurveGroup {
  using Element = Point;
  using Scalar = Fr;
  static constexpr bool negation_is_free = true;

  Point zero() const;
  void add(Point& out, const Point& a, const Point& b) const;
  void twice(Point& out, const Point& a) const;
  Point negated(const Point& a) const { return -a; }
  bool equal(const Point& a, const Point& b) const;
  void normalize(std::span<Point> points) const;
  u64 fingerprint(const Point& a) const { return a.isZero() ? 0 : a.x.getUnit()[0]; }
  Point multiple(const Point& a, const Fr& k) const;
  double multiple_cost(const Point&, u64) const { return build_width == Width::widest ? 340 : 150; }
  auto words_of(const Fr& k) const { return pairing::words_of(k); }
  const lanes::BatchCurve* batch_curve() const { return batch_curve_of<Point>(); }
  /// Multiplies each point by k, or by its own scalar, and normalizes it.
  void multiply_each(std::span<Point> points, const Fr& k) const { multiply_each(points, {&k, 1}); }
  void multiply_each(std::span<Point> points, std::span<const Fr> ks) const;
  /// For each i, the sum of ks[j] columns[j][i] over j, normalized. There is at least one column.
  std::vector<Point> each_combination(std::span<const Fr> ks, std::span<const std::vector<Point>> columns) const;
  Point multi_scalar_mul(std::vector<Point> bases, std::span<const Fr> ks) const;

  u64 bytes() const { return Point::getSerializedByteSize(); }
  void encode(const Point& a, u8* out) const;
  Point decode(const u8* in) const;
  void decode_each(const u8* in, std::span<Point> points) const;
};

extern template struct CurveGroup<G1>;
extern template struct CurveGroup<G2>;
using Group1 = CurveGroup<G1>;
using Group2 = CurveGroup<G2>;

/// Adding, doubling and negating also suit Miller values that still await their final exponentiation.
struct TargetGroup {
  using Element = GT;
  using Scalar = Fr;
  static constexpr bool negation_is_free = true;

  GT zero() const { return 1; }
  void add(GT& out, const GT& a, const GT& b) const;
  void twice(GT& out, const GT& a) const;
  GT negated(const GT& a) const;
  bool equal(const GT& a, const GT& b) const { return a == b; }
  void normalize(std::span<GT>) const {}
  u64 fingerprint(const GT& a) const { return a.a.getFp0()->getUnit()[0]; }
  GT multiple(const GT& a, const Fr& k) const;
  double multiple_cost(const GT&, u64) const { return build_width == Width::widest ? 220 : 110; }
  auto words_of(const Fr& k) const { return pairing::words_of(k); }

  u64 bytes() const { return 12 * mcl::Fp::getByteSize(); }
  void encode(const GT& a, u8* out) const;
  GT decode(const u8* in) const;
  void decode_each(const u8* in, std::span<GT> values) const;
};

inline constexpr Group1 group1;
inline constexpr Group2 group2;
inline constexpr TargetGroup target;

/// The sum of the pairings, before its final exponentiation.
GT miller_sum(std::span<const G1> ps, std::span<const G2> qs);
GT final_exponentiation(const GT& miller_value);
inline GT pair(std::span<const G1> ps, std::span<const G2> qs) { return final_exponentiation(miller_sum(ps, qs)); }

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)

namespace cryptosweep::groups {

/// A fingerprint comes from an element's first coordinate, which is a twelfth of its trace. So those of a walk obey the
/// recurrence of the step's characteristic polynomial. That is a palindrome, and a step is six products in F_p.
template <>
class Walk<pairing::TargetGroup> {
 public:
  Walk(const pairing::TargetGroup& group, const pairing::GT& start, const pairing::GT& step);
  bool is_fast() const { return false; }
  void next(std::span<u64> fingerprints);

 private:
  static constexpr u64 degree = 12;

  std::array<mcl::Fp, degree / 2> factors_;  ///< minus the coefficients of X to X^6
  std::array<mcl::Fp, 16> ahead_;            ///< a ring with the next `degree` coordinates
  u64 taken_ = 0;
};

}  // namespace cryptosweep::groups

// Most files that pair need these instances, so groups.cpp compiles them once. EXTERN is empty there.
#define CRYPTOSWEEP_GROUP_INSTANCES(EXTERN, G)            \
  EXTERN template class FixedBase<G>;                     \
  EXTERN template void prepare_each(FixedBases<G>&, u64); \
  EXTERN template G::Element multi_scalar_mul_small(const G&, std::span<const G::Element>, std::span<const i64>);

#define CRYPTOSWEEP_CURVE_INSTANCES(EXTERN, G)                                                                        \
  CRYPTOSWEEP_GROUP_INSTANCES(EXTERN, G)                                                                              \
  EXTERN template std::vector<G::Element> each_times(const G&, std::span<const FixedBase<G>>, const G::Scalar&);      \
  EXTERN template void add_short_multiples(const G&, std::span<G::Element>, const G::Element&, std::span<const i64>); \
  EXTERN template std::vector<G::Element> matrix_times(const G&, std::span<const i64>, std::span<const G::Element>);

#ifdef CRYPTOSWEEP_WIDEST_CURVES
#define CRYPTOSWEEP_POINT_INSTANCES(EXTERN, Point)
#else
#define CRYPTOSWEEP_POINT_INSTANCES(EXTERN, Point)                        \
  EXTERN template void ec::addAffine(Point&, const Point&, const Point&); \
  EXTERN template void ec::addJacobi(Point&, const Point&, const Point&); \
  EXTERN template void ec::addProj(Point&, const Point&, const Point&);   \
  EXTERN template void ec::dblJacobi(Point&, const Point&);               \
  EXTERN template void ec::dblProj(Point&, const Point&);                 \
  EXTERN template bool ec::mulSmallInt(Point&, const Point&, Unit, bool); \
  EXTERN template void Point::mulArray(Point&, const Point&, const Unit*, size_t, bool, bool);
#endif

#define CRYPTOSWEEP_PAIRING_INSTANCES(EXTERN)               \
  namespace CRYPTOSWEEP_BY_WIDTH(mcl) {                     \
  CRYPTOSWEEP_POINT_INSTANCES(EXTERN, G1)                   \
  CRYPTOSWEEP_POINT_INSTANCES(EXTERN, G2)                   \
  }                                                         \
  namespace cryptosweep::groups {                           \
  CRYPTOSWEEP_CURVE_INSTANCES(EXTERN, pairing::Group1)      \
  CRYPTOSWEEP_CURVE_INSTANCES(EXTERN, pairing::Group2)      \
  CRYPTOSWEEP_GROUP_INSTANCES(EXTERN, pairing::TargetGroup) \
  EXTERN template class DiscreteLog<pairing::TargetGroup>;  \
  }

CRYPTOSWEEP_PAIRING_INSTANCES(extern)
