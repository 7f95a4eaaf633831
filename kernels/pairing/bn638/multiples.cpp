// Multiples in G1 and G2.

#include <algorithm>

#include "kernels/pairing/bn638/point.hpp"
#include "kernels/pairing/bn638/split.hpp"
#include "kernels/pairing/straus.hpp"

namespace cryptosweep::bn638 {
namespace {

template <class Point>
struct CurveSteps {
  using Element = Point;
  static Point zero() { return {}; }
  static void add(Point& sum, const Point& term) { sum += term; }
  static void subtract(Point& sum, const Point& term) { sum -= term; }
  static void twice(Point& sum) { Point::dbl(sum, sum); }
  static void normalize(std::span<Point> points) { Point::normalizeVec(points.data(), points.data(), points.size()); }
  static Point image(const Point& point) { return point.endomorphism(); }
  static auto split(const Fr& k) {
    if constexpr (std::is_same_v<Point, G1>)
      return split_in_two(k);
    else
      return split_in_four(k);
  }
};

}  // namespace

template <class Field>
void JacobianPoint<Field>::mulVec(JacobianPoint& out, const JacobianPoint* points, const Fr* ks, u64 count) {
  constexpr u64 run = 64;  // with more, the doublings hardly matter and the tables leave the cache
  JacobianPoint sum{};
  for (u64 first = 0; first < count; first += run)
    sum += pairing::straus_sum<CurveSteps<JacobianPoint>>(std::span(points + first, std::min(run, count - first)),
                                                          ks + first);
  out = sum;
}

template void G1::mulVec(G1&, const G1*, const Fr*, u64);
template void G2::mulVec(G2&, const G2*, const Fr*, u64);

}  // namespace cryptosweep::bn638
