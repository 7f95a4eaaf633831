#pragma once

// A batch whose elements each take one lane, and do not depend on each other.

#include "kernels/core/parallel.hpp"
#include "kernels/pairing/in_lanes.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {

/// Whether a vector is quicker than scalar code on so many elements. It costs as much as one or two of them.
inline bool pays_for_a_vector(const lanes::Field& field, u64 count) { return count > field.lanes() / 4; }

/// The field for a batch of so many elements, or null if it takes no lanes.
inline const lanes::Field* lane_field_for(u64 count) {
  const lanes::Field* const field = lane_field();
  return field != nullptr && pays_for_a_vector(*field, count) ? field : nullptr;
}

/// Works on `count` elements, on all threads. in_lanes(first, size) takes those of one vector, and returns the lanes
/// that it has settled. alone(i) takes each of the others, which are all of them if `field` is null.
template <class InLanes, class Alone>
void by_vectors(const lanes::Field* field, u64 count, const InLanes& in_lanes, const Alone& alone) {
  const u64 width = field != nullptr ? field->lanes() : 1;
  parallel_for(ceil_div(count, width), [&](u64 vector) {
    const u64 first = vector * width;
    const u64 size = std::min(width, count - first);
    const lanes::Mask settled = field != nullptr && pays_for_a_vector(*field, size) ? in_lanes(first, size) : 0;
    for (u64 lane = 0; lane < size; ++lane)
      if ((settled >> lane & 1) == 0) alone(first + lane);
  });
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
