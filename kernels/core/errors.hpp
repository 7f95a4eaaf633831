#pragma once

#include <initializer_list>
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

namespace message_parts {

/// Refers to any value that a stream can print. With it one function joins all messages, where a function for each
/// list of types would be a tenth of all the code to compile.
class Printable {
 public:
  explicit Printable(const char* text) : value_(text), print_(print_text) {}
  template <class T>
  explicit Printable(const T& value) : value_(reinterpret_cast<const void*>(&value)), print_(print_as<T>) {}

  void print(std::ostream& out) const { print_(out, value_); }

 private:
  static void print_text(std::ostream& out, const void* text);
  template <class T>
  static void print_as(std::ostream& out, const void* value) {
    out << *reinterpret_cast<const T*>(const_cast<void*>(value));  // T is a function for the likes of std::hex
  }

  const void* value_;
  void (*print_)(std::ostream&, const void*);
};

std::string joined(std::initializer_list<Printable> parts);

template <class Error>
[[noreturn, gnu::cold, gnu::noinline]] void fail(std::initializer_list<Printable> message) {
  throw Error(joined(message));
}

extern template void fail<BadInput>(std::initializer_list<Printable>);
extern template void fail<CorruptObject>(std::initializer_list<Printable>);

}  // namespace message_parts

template <class... Parts>
std::string concat(const Parts&... parts) {
  return message_parts::joined({message_parts::Printable(parts)...});
}

/// Throws Error with the concatenated message unless `holds`, in every build.
template <class Error = BadInput, class... Parts>
void require(bool holds, const Parts&... message) {
  if (!holds) message_parts::fail<Error>({message_parts::Printable(message)...});
}

}  // namespace cryptosweep
