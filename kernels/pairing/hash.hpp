#pragma once

// Random oracles to the curve in use. A tag has at most 255 bytes.

#include <string_view>

#include "kernels/pairing/library.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {

/// Refuses a tag that is too long.
u8 length_of_tag(std::string_view tag);

bool is_on_bls_curve();
/// The number z from which the curve is made, as mcl's own integer.
mcl::Vint curve_seed();

/// A uniform point of the whole curve, before its square root is taken and its cofactor cleared.
template <class Point>
struct Candidate {
  typename Point::Fp x;
  typename Point::Fp square;  ///< of y
  bool is_negated;
};

template <class Point>
Candidate<Point> draw_candidate(std::string_view tag, std::string_view message);
template <>
Candidate<mcl::G1> draw_candidate(std::string_view tag, std::string_view message);
template <>
Candidate<mcl::G2> draw_candidate(std::string_view tag, std::string_view message);
/// The point, which still has its cofactor.
template <class Point>
Point point_of(const Candidate<Point>& drawn);

/// Hashes to G1 by rejection sampling, which takes one square root where RFC 9380 takes two. The time depends on the
/// message.
mcl::G1 draw_g1(std::string_view tag, std::string_view message);
mcl::G2 draw_g2(std::string_view tag, std::string_view message);
mcl::Fr draw_scalar(std::string_view tag, std::string_view message);

/// RFC 9380's suites on BLS12-381. It has none for our other curves, where these draw.
mcl::G1 hash_to_g1(std::string_view tag, std::string_view message);
mcl::G2 hash_to_g2(std::string_view tag, std::string_view message);

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
