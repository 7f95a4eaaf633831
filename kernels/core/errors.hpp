#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace cryptosweep {

/// Parameters or inputs that cannot be used. The message is one line and names the cause.
struct BadInput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// This machine lacks what was asked for. Nothing ever falls back silently.
struct Unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Stored bytes are not the object that they should be.
struct CorruptObject : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The key does not open the ciphertext.
struct DecryptionFailed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// Throws Error with the concatenated message unless `holds`, in every build.
template <class Error = BadInput, class... Parts>
void require(bool holds, const Parts&... message) {
  if (!holds) [[unlikely]]
    throw Error(concat(message...));
}

}  // namespace cryptosweep
