#include "kernels/random/prg.hpp"

#include <algorithm>

#include "kernels/core/errors.hpp"

namespace cryptosweep {

Prg Prg::derive(std::string_view purpose, u64 index) const {
  require<std::logic_error>(purpose.size() <= 8, "the purpose '", purpose, "' is too long");
  u64 name = 0;
  std::memcpy(&name, purpose.data(), purpose.size());
  return {backend(), block(name | u64{1} << 63, index)};
}

Block Prg::block(u64 stream, u64 index) const {
  Block result;
  fill(stream, index, {&result, 1});
  return result;
}

std::vector<u64> Prg::uniform(u64 stream, u64 count, u64 bound) const {
  std::vector<u64> numbers(count);
  constexpr u64 step = 256;
  Block random[step];
  for (u64 first = 0; first < count; first += step) {
    const u64 n = std::min(step, count - first);
    fill(stream, first, {random, n});
    for (u64 i = 0; i < n; ++i) numbers[first + i] = scale_below(random[i], bound);
  }
  return numbers;
}

std::vector<u64> Prg::subset(u64 stream, u64 size, u64 universe) const {
  require(size <= universe, "cannot choose ", size, " of ", universe);
  std::vector<Block> random(size);
  fill(stream, 0, random);
  std::vector<u64> chosen;
  chosen.reserve(size);
  for (u64 i = 0; i < size; ++i) {  // Floyd's algorithm
    const u64 newest = universe - size + i;
    const u64 pick = scale_below(random[i], newest + 1);
    const auto place = std::ranges::lower_bound(chosen, pick);
    if (place != chosen.end() && *place == pick)
      chosen.push_back(newest);
    else
      chosen.insert(place, pick);
  }
  return chosen;
}

}  // namespace cryptosweep
