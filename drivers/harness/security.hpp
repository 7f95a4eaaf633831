#pragma once

// What a record says about the security of the scheme that it measures. docs/security.md defines each field.

#include <optional>
#include <string>

#include "kernels/core/block.hpp"

namespace cryptosweep::harness {

/// Who can encrypt: anyone with the public key, or only the holder of a secret.
enum class KeyModel : u8 { public_key, secret_key };
enum class Notion : u8 { adaptive, selective };
enum class Standing : u8 { sound, toy, experimental, broken };

/// The value of `collusion` when any number of keys may be held together.
inline constexpr u64 unbounded_collusion = ~u64{0};
/// All of a point's randomness grows from seeds of this length, so no scheme built here has more bits.
inline constexpr double seed_bits = 128;
/// A scheme with fewer bits is a toy, however sound its design.
inline constexpr double toy_below_bits = 80;

/// A scheme's security label. A field that is left empty is recorded as not stated.
struct Security {
  std::optional<double> bits = {};  ///< the minimum over all that limits the scheme as it is built
  std::optional<KeyModel> keys = {};
  std::optional<u64> collusion = {};  ///< how many keys may be held together
  std::optional<Notion> notion = {};
  std::string assumption = {};
  std::optional<bool> post_quantum = {};
  std::optional<bool> hides_function = {};
  std::optional<Standing> standing = {};
  std::string note = {};  ///< for people: what the fields do not say, such as the cost model behind `bits`
  /// The level that the field accepts these parameters for, if that is above `bits`, such as 128 for BLS12-381.
  /// It decides whether a point reaches its `security`, and is not recorded.
  std::optional<double> accepted_bits = {};
};

/// The label with the limits that every scheme here shares: `seed_bits` and `toy_below_bits`.
Security with_common_limits(Security stated);

}  // namespace cryptosweep::harness
