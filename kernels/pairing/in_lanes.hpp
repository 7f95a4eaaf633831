#pragma once

// The way from mcl's numbers and points into vector lanes, and back.

#include <functional>

#include "kernels/lanes/points.hpp"
#include "kernels/pairing/library.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {

using lanes::PerLane;

/// The field of the curve in use, or null where batches take no lanes.
const lanes::Field* lane_field();

/// The lanes' type for mcl's Fp or Fp2.
template <class Number>
using InLanes = std::conditional_t<std::is_same_v<Number, mcl::Fp>, lanes::Fp, lanes::Fp2>;
template <class Point>
using JacobianLanes = lanes::Jacobian<InLanes<typename Point::Fp>>;
template <class Point>
using AffineLanes = lanes::Affine<InLanes<typename Point::Fp>>;

/// A null number is loaded as 0, and is not stored.
lanes::Fp load(const lanes::Field& field, const PerLane<const mcl::Fp*>& numbers);
lanes::Fp2 load(const lanes::Field& field, const PerLane<const mcl::Fp2*>& numbers);
void store(const lanes::Fp& x, const PerLane<mcl::Fp*>& numbers);
void store(const lanes::Fp2& x, const PerLane<mcl::Fp2*>& numbers);

/// The same number in every lane.
template <class Number>
InLanes<Number> constant(const lanes::Field& field, const Number& number) {
  PerLane<const Number*> numbers;
  numbers.fill(&number);
  return load(field, numbers);
}

/// The address of part(item) for each of the items, of which there are at most as many as lanes.
template <class Item, class Part = std::identity>
auto addresses(std::span<Item> items, Part part = {}) {
  PerLane<decltype(&std::invoke(part, items[0]))> found{};
  for (u64 lane = 0; lane < items.size(); ++lane) found.at(lane) = &std::invoke(part, items[lane]);
  return found;
}

/// There are at most as many points as lanes. mcl's coordinates are Jacobian too, and its zero has z = 0.
template <class Point>
JacobianLanes<Point> load_points(const lanes::Field& field, std::span<const Point> points) {
  return {load(field, addresses(points, &Point::x)), load(field, addresses(points, &Point::y)),
          load(field, addresses(points, &Point::z))};
}

template <class Point>
void store_points(const JacobianLanes<Point>& p, std::span<Point> points) {
  store(p.x, addresses(points, &Point::x));
  store(p.y, addresses(points, &Point::y));
  store(p.z, addresses(points, &Point::z));
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
