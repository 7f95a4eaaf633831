#pragma once

// The oracles of hash.hpp on many messages, in vector lanes and on all threads. Point is G1 or G2. The points are those
// of hash.hpp, and are not normalized.

#include <span>
#include <string>
#include <vector>

#include "kernels/pairing/library.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {

/// hash_to_g1 or hash_to_g2 of each message.
template <class Point>
std::vector<Point> hash_each(std::string_view tag, std::span<const std::string> messages);

/// draw_g1 or draw_g2 of each message.
template <class Point>
std::vector<Point> draw_each(std::string_view tag, std::span<const std::string> messages);

/// The two halves of hash_each. The first gives points of the whole curve. The second is a homomorphism that commutes
/// with phi, so a sum of multiples of several hashes needs it only once, at the end.
template <class Point>
std::vector<Point> hash_each_to_curve(std::string_view tag, std::span<const std::string> messages);
template <class Point>
void clear_cofactors(std::span<Point> points);

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
