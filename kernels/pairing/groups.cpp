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
void CurveGroup<Point>::multiply_each(std::span<Point> points, const Fr& k) const {
  constexpr u64 run = 16;
  const SecretVector<Fr> ks(run, k);
  parallel_for(ceil_div(points.size(), run),
               [&](u64 i) { Point::mulEach(&points[i * run], ks.data(), std::min(run, points.size() - i * run)); });
}

template <class Point>
Point CurveGroup<Point>::multi_scalar_mul(std::vector<Point> bases, std::span<const Fr> ks) const {
  require(bases.size() == ks.size(), "there are ", bases.size(), " elements and ", ks.size(), " scalars");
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

std::vector<G1> each_combination(const Fr& k, std::vector<G1> a, const Fr& l, std::vector<G1> b) {
  require(a.size() == b.size(), "there are ", a.size(), " points to combine with ", b.size());
  if (G1::mulEachOpti != nullptr) {  // vector lanes gain more than shared doublings
    group1.multiply_each(a, k);
    group1.multiply_each(b, l);
    std::ranges::transform(a, b, a.begin(), std::plus());
  } else {
    parallel_for(a.size(), [&](u64 i) { a[i] = group1.multi_scalar_mul({a[i], b[i]}, std::array{k, l}); });
  }
  group1.normalize(a);
  return a;
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)

CRYPTOSWEEP_PAIRING_INSTANCES()
