#pragma once

#include "kernels/random/words.hpp"
#include "tests/cpp/support.hpp"

namespace cryptosweep::testing {

/// The number of mutations to try, which CRYPTOSWEEP_MUTATIONS multiplies.
inline u64 effort(u64 default_count) {
  const char* factor = std::getenv("CRYPTOSWEEP_MUTATIONS");
  return default_count * (factor == nullptr ? 1 : std::stoull(factor));
}

/// Half of the damage falls in the first `header` bytes, where the lengths are.
inline std::string mutated(std::string bytes, u64 header, u64 seed) {
  const Prg random = coins(seed);
  WordStream words(random, 0);
  const auto below = [&](u64 bound) { return words.next() % std::max(bound, u64{1}); };
  const u64 at = below(seed % 2 == 0 ? std::min(header, bytes.size()) : bytes.size());
  const u64 length = 1 + below(8);
  switch (below(8)) {
    case 0: return bytes.substr(0, at);
    case 1: return bytes.erase(at, length);
    case 2: return bytes.insert(at, bytes.substr(below(bytes.size()), length));
    case 3: return bytes.replace(at, length, length, '\xff');
    case 4: return bytes.replace(at, length, length, '\0');
    case 5: return bytes.replace(at, 1, 1, bytes[below(bytes.size())]);
    case 6: return bytes.replace(at, length, length, '9');
    default: return bytes.replace(at, 1, 1, static_cast<char>(bytes[at] ^ 1 << below(8)));
  }
}

inline void mutate(Storage& object, u64 seed) {
  const std::vector<u8> whole = contents(object);
  const std::string bytes = mutated({whole.begin(), whole.end()}, 96, seed);
  object.clear();
  object.append({reinterpret_cast<const u8*>(bytes.data()), bytes.size()});
}

}  // namespace cryptosweep::testing
