#pragma once

#include <optional>

#include "kernels/policy/policy.hpp"

namespace cryptosweep::policy {

/// A policy and the attributes to try against it, read together.
struct Access {
  std::string text;  ///< for parse(), and so for a scheme to store
  Policy policy;
  /// The attributes. If none were given and the policy compares numbers, some that satisfy it, since not every set of
  /// bit attributes is a number. If none were given otherwise, the choice is the scheme's.
  std::optional<std::vector<std::string>> have;
};

/// Reads both as a user typed them. Throws BadInput on what is malformed, on what could be read two ways, and on a near
/// miss.
Access read_access(std::string_view policy, std::optional<std::string_view> have);

}  // namespace cryptosweep::policy
