#pragma once

// Random oracles to the curve in use. A tag has at most 255 bytes.

#include <mcl/bn.hpp>
#include <string_view>

namespace cryptosweep::pairing {

/// By rejection, which takes one square root where RFC 9380 takes two. The time depends on the message.
mcl::G1 draw_g1(std::string_view tag, std::string_view message);
mcl::G2 draw_g2(std::string_view tag, std::string_view message);
mcl::Fr draw_scalar(std::string_view tag, std::string_view message);

/// RFC 9380's suites on BLS12-381. It has none for our other curves, where these draw.
mcl::G1 hash_to_g1(std::string_view tag, std::string_view message);
mcl::G2 hash_to_g2(std::string_view tag, std::string_view message);

}  // namespace cryptosweep::pairing
