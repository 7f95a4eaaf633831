#pragma once

// The way from mcl's F_p^12 into vector lanes and back, and the constants of the pairing there.

#include "kernels/lanes/miller.hpp"
#include "kernels/pairing/in_lanes.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {

/// The loop of the curve in use, or null where batches take no lanes. It lives as long as the program.
const lanes::MillerLoop* lane_loop();
/// Whether so many pairs or values are quicker in that loop's lanes than one by one. The loop may be null.
bool lanes_pay(const lanes::MillerLoop* loop, u64 count);

/// From one value to as many as there are lanes. The other lanes repeat the first, so they meet no special case.
lanes::Fp12 load_values(const lanes::Tower& tower, std::span<const mcl::GT> values);
void store_values(const lanes::Fp12& f, std::span<mcl::GT> values);

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
