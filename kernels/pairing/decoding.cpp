#include "kernels/pairing/decoding.hpp"

#include "kernels/pairing/endomorphisms.hpp"
#include "kernels/pairing/roots.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {
namespace {

using mcl::Fp;
using mcl::Fp2;
using mcl::G1;
using mcl::G2;

/// One of the two elements of the group with this x, whose y has this square.
template <class Point, class Field>
std::optional<Point> element_at(const Field& x, const Field& square) {
  Point point;
  point.set(x, square_root(square), false);
  if (point.y * point.y != square || !is_in_group(point)) return std::nullopt;
  return point;
}

/// The same for G2 of a BLS curve, with one power in F_p where a square root takes two. z(x, y) is some (X, Y, Zy),
/// and X, Y and Z need only y^2. In G2 that is psi(x, y), whose second coordinate then gives the norm y y^p away.
std::optional<G2> bls_element_at(const Fp2& x, const Fp2& square) {
  G2 point;
  point.set(x * square, square * square, false);
  G2 multiple = times_z(point);
  const Fp2 divisor = curve_constants().psi_y * multiple.z * multiple.z * multiple.z * square;  // of Y, for the norm
  const Fp d = norm_of(divisor);
  const Fp n = multiple.y.a * divisor.a + multiple.y.b * divisor.b;
  point.set(x, ComplexRoot(Fp2(square.a * d, square.b * d), n, d).root(), false);
  multiple.z *= point.y;
  if (point.y * point.y != square || psi(point) != multiple) return std::nullopt;
  return point;
}

}  // namespace

template <class Point>
std::optional<CompressedPoint<Point>> parse_point(const u8* in) {
  constexpr u8 odd_y_bit = 0x80;
  const u64 size = Point::getSerializedByteSize();
  CompressedPoint<Point> point{{}, in[size - 1] >= odd_y_bit};
  std::array<u8, sizeof point.x> bytes;
  std::copy_n(in, size, bytes.begin());
  bytes[size - 1] &= odd_y_bit - 1;
  for (u64 part = 0; part < size / Fp::getByteSize(); ++part) {
    bool is_in_range = false;
    point.x.getFp0()[part].setArray(&is_in_range, &bytes[part * Fp::getByteSize()], Fp::getByteSize());
    if (!is_in_range) return std::nullopt;
  }
  return point;
}

template <class Point>
std::optional<Point> decode_point(const u8* in) {
  const auto compressed = parse_point<Point>(in);
  if (!compressed) return std::nullopt;
  std::optional<Point> point;
  if (compressed->is_zero()) {
    point.emplace().clear();
    return point;
  }
  const auto& [x, is_odd] = *compressed;
  typename Point::Fp square;
  Point::getWeierstrass(square, x);
  if constexpr (std::is_same_v<Point, G2>)
    point = curve_constants().is_bls ? bls_element_at(x, square) : element_at<G2>(x, square);
  else
    point = element_at<G1>(x, square);
  if (!point || point->y.isOdd() == is_odd) return point;
  point->y = -point->y;
  return point->y.isOdd() == is_odd ? point : std::nullopt;  // to mcl, both signs of a multiple of i are even
}

template std::optional<CompressedPoint<G1>> parse_point(const u8*);
template std::optional<CompressedPoint<G2>> parse_point(const u8*);
template std::optional<G1> decode_point(const u8*);
template std::optional<G2> decode_point(const u8*);

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
