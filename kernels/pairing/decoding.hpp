#pragma once

// Reading points in mcl's layout: x from its lowest byte up, with the highest bit set for an odd y, or all zeros for
// zero. Each point has one encoding. The reference is mcl's deserialize.

#include <optional>
#include <span>

#include "kernels/pairing/subgroups.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {

template <class Point>
struct CompressedPoint {
  typename Point::Fp x;
  bool is_odd;

  bool is_zero() const { return x.isZero() && !is_odd; }
};

/// Nothing if a number is not below p.
template <class Point>
std::optional<CompressedPoint<Point>> parse_point(const u8* in);

/// The normalized point, or nothing if the bytes are not those of an element of its group.
template <class Point>
std::optional<Point> decode_point(const u8* in);

/// The same for points that lie end to end, in vector lanes and on all threads. Each is tested by itself. Throws
/// CorruptObject unless all are elements.
template <class Point>
void decode_points(const u8* in, std::span<Point> points);

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
