// The lanes settle only what they find to be an element other than zero. All else is left to decode_point.

#include "kernels/lanes/roots.hpp"
#include "kernels/pairing/by_vectors.hpp"
#include "kernels/pairing/decoding.hpp"
#include "kernels/pairing/groups.hpp"
#include "kernels/pairing/subgroup_formulas.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {
namespace {

/// A y for each x, and the lanes where the two make an element of the group.
template <class F>
struct Ordinates {
  F y;
  lanes::Mask are_elements;
};

Ordinates<lanes::Fp> ordinates_at(const lanes::Fp& x, const lanes::Fp& square) {
  const lanes::Fp y = lanes::square_root(square);
  const lanes::Mask is_on_curve = zeros(squared(y) - square);
  if (!curve_constants().is_bls) return {y, is_on_curve};
  return {y, is_on_curve & subgroup_formulas::is_in_bls_g1(jacobian(lanes::Affine{x, y}))};
}

/// On a BLS curve the test gives the norm of y away, as bls_element_at in decoding.cpp explains.
Ordinates<lanes::Fp2> ordinates_at(const lanes::Fp2& x, const lanes::Fp2& square) {
  using namespace subgroup_formulas;
  if (!curve_constants().is_bls) {
    const lanes::Fp2 y = lanes::square_root(square);
    return {y, zeros(squared(y) - square) & is_in_g2(jacobian(lanes::Affine{x, y}))};
  }
  auto multiple = subgroup_formulas::times_z(jacobian(lanes::Affine{x * square, squared(square)}));
  const lanes::Fp2 divisor = constant(field_of(x), curve_constants().psi_y) * squared(multiple.z) * multiple.z * square;
  const lanes::Fp d = norm(divisor);
  const lanes::Fp2 y = complex_root(square * d, dot(multiple.y.a, divisor.a, multiple.y.b, divisor.b), d);
  multiple.z *= y;
  return {y, zeros(squared(y) - square) & are_equal(subgroup_formulas::psi(jacobian(lanes::Affine{x, y})), multiple)};
}

}  // namespace

template <class Point>
void decode_points(const u8* in, std::span<Point> points) {
  using Number = typename Point::Fp;
  const u64 bytes = Point::getSerializedByteSize();
  const lanes::Field* const field = lane_field_for(points.size());
  const auto in_lanes = [&](u64 first, u64 size) {
    PerLane<CompressedPoint<Point>> compressed;
    PerLane<Number> squares;
    for (u64 lane = 0; lane < size; ++lane) {
      compressed[lane] = parse_point<Point>(in + (first + lane) * bytes).value_or(CompressedPoint<Point>{0, false});
      Point::getWeierstrass(squares[lane], compressed[lane].x);
    }
    const auto [y, are_elements] = ordinates_at(
        load(*field,
             addresses(std::span<const CompressedPoint<Point>>(compressed).first(size), &CompressedPoint<Point>::x)),
        load(*field, addresses(std::span<const Number>(squares).first(size))));
    store(y, addresses(points.subspan(first, size), &Point::y));
    lanes::Mask settled = are_elements;
    for (u64 lane = 0; lane < size; ++lane) {
      Point& point = points[first + lane];
      const auto& [x, is_odd] = compressed[lane];
      point.set(x, point.y.isOdd() == is_odd ? point.y : -point.y, false);
      if (compressed[lane].is_zero() || point.y.isOdd() != is_odd) settled &= ~(lanes::Mask{1} << lane);
    }
    return settled;
  };
  by_vectors(field, points.size(), in_lanes, [&](u64 i) { points[i] = CurveGroup<Point>().decode(in + i * bytes); });
}

template void decode_points(const u8*, std::span<G1>);
template void decode_points(const u8*, std::span<G2>);

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
