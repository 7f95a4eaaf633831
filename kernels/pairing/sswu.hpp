#pragma once

// RFC 9380's way from two field elements to G1 or G2 of bls-381, which only the narrow build has. The time depends on
// the elements. The reference is mcl's hashAndMapToG1 or hashAndMapToG2.

#include "kernels/pairing/hash_suites.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {

/// clear_cofactor(map_to_curve(u[0]) + map_to_curve(u[1]))
template <class Point>
Point map_to_group(const std::array<typename Point::Fp, 2>& u);

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
