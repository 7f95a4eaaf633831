#pragma once

// From the whole curves to G1 and G2: clearing cofactors, and exact tests. The tests' reference is a multiple by r.

#include "kernels/pairing/library.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {

/// z times a point of the curve, in its subgroup or not. No formula uses b, so it may be a curve with another b.
template <class Point>
Point times_z(const Point& point);

mcl::G1 without_cofactor(const mcl::G1& p);
mcl::G2 without_cofactor(const mcl::G2& q);

/// For a point of the curve.
bool is_in_group(const mcl::G1& p);
bool is_in_group(const mcl::G2& q);

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
