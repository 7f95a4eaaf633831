#include "kernels/core/errors.hpp"

namespace cryptosweep::message_parts {

void Printable::print_text(std::ostream& out, const void* text) { out << static_cast<const char*>(text); }

std::string joined(std::initializer_list<Printable> parts) {
  std::ostringstream text;
  for (const Printable& part : parts) part.print(text);
  return text.str();
}

template void fail<BadInput>(std::initializer_list<Printable>);
template void fail<CorruptObject>(std::initializer_list<Printable>);

}  // namespace cryptosweep::message_parts
