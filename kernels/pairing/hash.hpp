#pragma once

// Random oracles to the curve in use: RFC 9380's suites on BLS12-381. It has none for our BN curve. There a point
// of G1 is drawn by rejection, and one of G2 is the sum of two Fouque-Tibouchi maps. A tag has at most 255 bytes.

#include <mcl/bn.hpp>
#include <string_view>

namespace cryptosweep::pairing {

mcl::G1 hash_to_g1(std::string_view tag, std::string_view message);
mcl::G2 hash_to_g2(std::string_view tag, std::string_view message);

}  // namespace cryptosweep::pairing
