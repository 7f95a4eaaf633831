#pragma once

// RFC 9380's way from two field elements to G1 or G2 of bls-381, which only the narrow build has. The time depends on
// the elements. The reference is mcl's hashAndMapToG1 or hashAndMapToG2.

#include <span>

#include "kernels/pairing/hash_suites.hpp"
#include "kernels/pairing/subgroups.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {

/// The RFC's map_to_curve(u[0]) + map_to_curve(u[1]).
template <class Point>
Point map_to_curve(const std::array<typename Point::Fp, 2>& u);
/// The same for each pair, in vector lanes and on all threads.
template <class Point>
std::vector<Point> map_each_to_curve(std::span<const std::array<typename Point::Fp, 2>> us);

template <class Point>
Point map_to_group(const std::array<typename Point::Fp, 2>& u) {
  return without_cofactor(map_to_curve<Point>(u));
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
