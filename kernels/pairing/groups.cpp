#include "kernels/pairing/groups.hpp"

#include "kernels/core/openssl.hpp"

namespace cryptosweep::pairing {
namespace {

template <class Element>
void encode_element(const Element& a, u8* out, u64 bytes) {
  require<std::logic_error>(a.serialize(out, bytes) == bytes, "mcl could not encode an element");
}

/// mcl checks that a point is on its curve and in its subgroup.
template <class Element>
Element decode_element(const u8* in, u64 bytes) {
  Element a;
  std::vector<u8> again(bytes);
  require<CorruptObject>(a.deserialize(in, bytes) == bytes && a.serialize(again.data(), bytes) == bytes &&
                             std::equal(again.begin(), again.end(), in),
                         "a stored element is outside its group");
  return a;
}

mcl::Fp hash_to_field(std::string_view tag, std::string_view message, u8 index) {
  std::array<u8, 2 * sizeof(Sha256Digest)> wide;
  for (u8 half = 0; half < 2; ++half) {
    const std::array<u8, 3> prefix{index, half, static_cast<u8>(tag.size())};
    std::ranges::copy(Sha256().add(prefix).add(tag).add(message).finish(), &wide[half * sizeof(Sha256Digest)]);
  }
  mcl::Fp x;
  x.setLittleEndianMod(wide.data(), wide.size());
  return x;
}

bool has_standard_hash(std::string_view tag) {
  require(tag.size() < 256, "a hash's tag has at most 255 bytes");
  return mcl::getCurveType() == MCL_BLS12_381;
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
  const Scalars ks(run, k);
  parallel_for(ceil_div(points.size(), run),
               [&](u64 i) { Point::mulEach(&points[i * run], ks.data(), std::min(run, points.size() - i * run)); });
}

template <class Point>
Point CurveGroup<Point>::long_sum(std::vector<Point> bases, std::span<const Fr> ks) const {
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
  return decode_element<Point>(in, bytes());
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

GT TargetGroup::multiple(const GT& a, const Fr& k) const {
  GT power;
  GT::pow(power, a, k);
  return power;
}

void TargetGroup::encode(const GT& a, u8* out) const { encode_element(a, out, bytes()); }

GT TargetGroup::decode(const u8* in) const {
  const GT a = decode_element<GT>(in, bytes());
  require<CorruptObject>(mcl::isValidGT(a), "a stored element is outside its group");
  return a;
}

GT miller_sum(std::span<const G1> ps, std::span<const G2> qs) {
  require(ps.size() == qs.size(), "there are ", ps.size(), " points to pair with ", qs.size());
  return groups::sum_of_shares(target, ps.size(), 2, [&](u64 first, u64 count) {
    GT value = 1;
    if (count > 0) mcl::millerLoopVec(value, &ps[first], &qs[first], count);
    return value;
  });
}

GT finished(const GT& miller_value) {
  GT value;
  mcl::finalExp(value, miller_value);
  return value;
}

G1 hash_to_g1(std::string_view tag, std::string_view message) {
  G1 points[2];
  if (has_standard_hash(tag)) {
    mcl::hashAndMapToG1(points[0], message.data(), message.size(), tag.data(), tag.size());
    return points[0];
  }
  for (u8 i = 0; i < 2; ++i) mcl::mapToG1(points[i], hash_to_field(tag, message, i));
  return points[0] + points[1];
}

G2 hash_to_g2(std::string_view tag, std::string_view message) {
  G2 points[2];
  if (has_standard_hash(tag)) {
    mcl::hashAndMapToG2(points[0], message.data(), message.size(), tag.data(), tag.size());
    return points[0];
  }
  for (u8 i = 0; i < 2; ++i)
    mcl::mapToG2(points[i], {hash_to_field(tag, message, 2 + i), hash_to_field(tag, message, 4 + i)});
  return points[0] + points[1];
}

}  // namespace cryptosweep::pairing

namespace cryptosweep::groups {

Walk<pairing::TargetGroup>::Walk(const pairing::TargetGroup& group, const pairing::GT& start, const pairing::GT& step)
    : twice_step_(step.a + step.a), before_((start * group.negated(step)).a), at_(start.a) {}

void Walk<pairing::TargetGroup>::next(std::span<u64> fingerprints) {
  for (u64& fingerprint : fingerprints) {
    fingerprint = at_.getFp0()->getUnit()[0];
    before_ = std::exchange(at_, at_ * twice_step_ - before_);
  }
}

}  // namespace cryptosweep::groups
