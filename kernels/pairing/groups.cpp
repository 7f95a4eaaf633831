#include "kernels/pairing/groups.hpp"

#include "kernels/core/secrets.hpp"
#include "kernels/pairing/cyclotomic.hpp"
#include "kernels/pairing/decoding.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {
namespace {

template <class Element>
void encode_element(const Element& a, u8* out, u64 bytes) {
  require<std::logic_error>(a.serialize(out, bytes) == bytes, "mcl could not encode an element");
}

}  // namespace

template <class Point>
Point CurveGroup<Point>::zero() const {
  Point point;
  point.clear();
  return point;
}

template <class Point>
void CurveGroup<Point>::add(Point& out, const Point& a, const Point& b) const {
  Point::add(out, a, b);
}

template <class Point>
void CurveGroup<Point>::twice(Point& out, const Point& a) const {
  Point::dbl(out, a);
}

template <class Point>
bool CurveGroup<Point>::equal(const Point& a, const Point& b) const {
  return a == b;
}

template <class Point>
void CurveGroup<Point>::normalize(std::span<Point> points) const {
  if (!points.empty()) Point::normalizeVec(points.data(), points.data(), points.size());
}

template <class Point>
Point CurveGroup<Point>::multiple(const Point& a, const Fr& k) const {
  return a * k;
}

template <class Point>
void CurveGroup<Point>::multiply_each(std::span<Point> points, std::span<const Fr> ks) const {
  require(ks.size() == 1 || ks.size() == points.size(), "there are ", points.size(), " points and ", ks.size(),
          " scalars");
  if (const lanes::BatchCurve* const curve = batch_curve(); lanes::multiples_pay(curve, points.size()))
    return lanes::multiply_each(*curve, lanes::outer(points), groups::scalar_list(*this, ks));
  parallel_for(points.size(), [&](u64 i) { points[i] = multiple(points[i], ks[ks.size() == 1 ? 0 : i]); });
  normalize(points);
}

template <class Point>
std::vector<Point> CurveGroup<Point>::each_combination(std::span<const Fr> ks,
                                                       std::span<const std::vector<Point>> columns) const {
  require(!ks.empty() && ks.size() == columns.size(), "there are ", ks.size(), " scalars for ", columns.size(),
          " columns");
  std::vector<Point> sums(columns[0].size());
  std::vector<lanes::ConstOuterPoints> words;
  for (const std::vector<Point>& column : columns) {
    require(column.size() == sums.size(), "there are ", sums.size(), " points to combine with ", column.size());
    words.push_back(lanes::outer(column));
  }
  if (const lanes::BatchCurve* const curve = batch_curve(); lanes::multiples_pay(curve, sums.size())) {
    lanes::combine_each(*curve, words, groups::scalar_list(*this, ks), lanes::outer(sums));
    return sums;
  }
  parallel_for(sums.size(), [&](u64 i) {
    std::vector<Point> row;
    for (const std::vector<Point>& column : columns) row.push_back(column[i]);
    sums[i] = multi_scalar_mul(std::move(row), ks);
  });
  normalize(sums);
  return sums;
}

template <class Point>
Point CurveGroup<Point>::multi_scalar_mul(std::vector<Point> bases, std::span<const Fr> ks) const {
  require(bases.size() == ks.size(), "there are ", bases.size(), " elements and ", ks.size(), " scalars");
  if (const lanes::BatchCurve* const curve = batch_curve(); lanes::long_sum_pays(curve, bases.size()))
    return groups::lane_sum(*this, *curve, bases, ks);
  Point sum;
  Point::mulVec(sum, bases.data(), ks.data(), bases.size());
  return sum;
}

template <class Point>
void CurveGroup<Point>::encode(const Point& a, u8* out) const {
  encode_element(a, out, bytes());
}

template <class Point>
Point CurveGroup<Point>::decode(const u8* in) const {
  const std::optional<Point> point = decode_point<Point>(in);
  require<CorruptObject>(point.has_value(), "a stored element is outside its group");
  return *point;
}

template <class Point>
void CurveGroup<Point>::decode_each(const u8* in, std::span<Point> points) const {
  decode_points(in, points);
}

template struct CurveGroup<G1>;
template struct CurveGroup<G2>;

void TargetGroup::add(GT& out, const GT& a, const GT& b) const { GT::mul(out, a, b); }
void TargetGroup::twice(GT& out, const GT& a) const { GT::sqr(out, a); }

GT TargetGroup::negated(const GT& a) const {
  GT conjugate;
  GT::unitaryInv(conjugate, a);
  return conjugate;
}

GT TargetGroup::multiple(const GT& a, const Fr& k) const { return power_in_gt(a, k); }

void TargetGroup::encode(const GT& a, u8* out) const { encode_element(a, out, bytes()); }

GT TargetGroup::decode(const u8* in) const {
  GT a;
  require<CorruptObject>(a.deserialize(in, bytes()) == bytes() && is_in_gt(a), "a stored element is outside its group");
  return a;
}

GT final_exponentiation(const GT& miller_value) { return final_power(miller_value); }

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)

CRYPTOSWEEP_PAIRING_INSTANCES()
