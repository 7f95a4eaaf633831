#include "kernels/vectors/vectors.hpp"

namespace cryptosweep::vectors {

void EntryCodec::encode(i64 entry, u8* out) const {
  require(magnitude(entry) <= magnitude(bound), "an entry to be stored is beyond its bound");
  entry += bound;
  std::memcpy(out, &entry, bytes());
}

i64 EntryCodec::decode(const u8* in) const {
  i64 shifted = 0;
  std::memcpy(&shifted, in, bytes());
  require<CorruptObject>(magnitude(shifted) <= 2 * magnitude(bound), "a stored entry is beyond its bound");
  return shifted - bound;
}

std::string format_value(i128 value) {
  if (value < 0) return "-" + format_value(-value);
  return (value < 10 ? "" : format_value(value / 10)) + static_cast<char>('0' + value % 10);
}

Domain::Domain(u64 entries, i64 largest) : length(entries), bound(largest) {
  require(length >= 1 && length <= max_length, "a vector or matrix has 1 to ", max_length, " entries, not ", length);
  require(bound >= 1 && bound <= max_bound, "a bound is from 1 to 2^40, not ", bound);
}

void Domain::check(View vector, std::string_view name) const {
  require(vector.size() == length, name, " has the wrong length: ", vector.size(), " entries, and not ", length);
  for (u64 i = 0; i < length; ++i)
    require(magnitude(vector[i]) <= magnitude(bound), "entry ", i + 1, " of ", name, " is ", vector[i],
            ", which is beyond bound=", bound);
}

Domain Domain::share_of(u64 clients) const {
  require(clients >= 1 && length % clients == 0, "clients=", clients, " does not divide length=", length);
  return {length / clients, bound};
}

i128 QuadraticForm::bound_for(i128 sum_of_sizes) const {
  return std::min(i128{x.bound} * y.bound, i128{1} << 60) * sum_of_sizes;
}

i128 QuadraticForm::result_bound(View given) const {
  i128 sum = 0;
  for (const i64 entry : given) sum += magnitude(entry);
  return bound_for(sum);
}

Vector QuadraticForm::transposed(View given) const {
  matrix.check(given, "matrix");
  Vector turned(given.size());
  for (u64 i = 0; i < x.length; ++i)
    for (u64 j = 0; j < y.length; ++j) turned[j * x.length + i] = given[i * y.length + j];
  return turned;
}

}  // namespace cryptosweep::vectors
