#pragma once

// A driver's side of docs/protocol.md.

#include <iosfwd>
#include <string>
#include <vector>

namespace cryptosweep::harness {

inline constexpr int protocol_version = 1;

/// Answers the command that `words` give for the registered experiments, and returns the exit status. A point that does
/// not end well ends the process.
int serve(const std::vector<std::string>& words, std::istream& in, std::ostream& out);

}  // namespace cryptosweep::harness
