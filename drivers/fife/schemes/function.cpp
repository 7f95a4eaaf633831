#include "drivers/fife/schemes/function.hpp"

#include <flint/nmod.h>
#include <flint/ulong_extras.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace cryptosweep::fife {
namespace {

/// C(length + degree, degree), or some number above the limit.
u64 monomial_count(u64 length, u64 degree) {
  u64 count = 1;
  for (u64 d = 1; d <= degree && count <= Function::max_monomials; ++d) count = count * (length + d) / d;
  return count;
}

void require_entries(const char* name, View entries, u64 first, u64 bound) {
  const auto bad = std::find_if(entries.begin() + static_cast<std::ptrdiff_t>(first), entries.end(),
                                [&](u64 entry) { return entry >= bound; });
  if (bad != entries.end())
    throw BadInput(
        concat("entry ", bad - entries.begin() + 1, " of ", name, " is ", *bad, ", and must be from 0 to ", bound - 1));
}

void require_vector(const char* name, View entries, u64 expected, u64 bound) {
  require(entries.size() == expected, name, " has the wrong length: ", entries.size(), " entries, where ", expected,
          " are needed");
  require_entries(name, entries, 0, bound);
}

}  // namespace

void Function::validate() const {
  require(masks <= (over_field() ? max_masks : 0), "this circuit cannot have ", masks, " masks");
  if (kind == Kind::bristol) {
    require(circuit != nullptr, "circuit=bristol needs the circuit's file");
    return;
  }
  require(length >= 1 && length <= max_length, "length must be from 1 to ", max_length, ", not ", length);
  if (!over_field()) return;
  require(modulus >= 2 && modulus <= max_modulus, "modulus must be from 2 to 2^62, not ", modulus);
  if (n_is_prime(modulus) == 0)
    throw BadInput(concat("modulus ", modulus, " is composite; the next prime is ", n_nextprime(modulus, 1)));
  if (kind != Kind::polynomial) return;
  require(degree >= 1 && degree <= max_degree, "the degree must be from 1 to ", max_degree, ", not ", degree);
  require(y_size() <= max_monomials, "a polynomial of degree ", degree, " in ", length, " variables has more than ",
          max_monomials, " monomials; lower D or length");
}

u64 Function::x_size() const { return kind == Kind::bristol ? circuit->input_widths()[0] : length; }

u64 Function::y_size() const {
  if (kind == Kind::bristol) return circuit->input_bits() - x_size();
  return kind == Kind::polynomial ? monomial_count(length, degree) : length;
}

void Function::require_x(View x, bool masked) const {
  require_vector("x", x, x_size() + (masked ? masks : 0), entry_bound());
}

void Function::require_y(View y, bool masked) const {
  require_vector("y", y, y_size() + (masked ? masks : 0), entry_bound());
  require_entries("y", y, y_size(), 2);
}

std::vector<u8> Function::describe(View y) const {
  require_y(y, true);
  std::vector<u8> bits(ceil_div(key_bits(), 8));
  const u64 entries = y_size();
  for (u64 i = 0, at = 0; i < y.size(); ++i)
    for (u32 j = 0, width = i < entries ? entry_bits() : 1; j < width; ++j, ++at)
      bits[at / 8] |= ((y[i] >> j) & 1) << (at % 8);
  return bits;
}

View Function::features(View x, Vector& scratch) const {
  if (kind != Kind::polynomial) return x;
  nmod_t field;
  nmod_init(&field, modulus);
  scratch.assign(1, 1);
  // from[i]: where the last degree's monomials without x_1 ... x_i begin.
  std::vector<u64> from(length, 0);
  for (u64 d = 1; d <= degree; ++d) {
    const u64 end = scratch.size();
    for (u64 i = 0; i < length; ++i)
      for (u64 m = std::exchange(from[i], scratch.size()); m < end; ++m)
        scratch.push_back(nmod_mul(x[i], scratch[m], field));
  }
  scratch.insert(scratch.end(), x.begin() + static_cast<std::ptrdiff_t>(length), x.end());
  return scratch;
}

void Function::weights(View x, Vector& out) const {
  Vector scratch;
  const View factors = features(x, scratch);
  const u64 entries = factors.size() - masks;
  const u32 bits = entry_bits();
  const u64 p = modulus;
  out.resize(entries * bits + masks);
  u64* next = out.data();
  for (u64 weight : factors.first(entries))
    for (u32 j = 0; j < bits; ++j, weight = std::min(2 * weight, 2 * weight - p)) *next++ = weight;
  std::ranges::copy(factors.subspan(entries), next);
}

Vector Function::evaluate(View x, View y) const {
  if (kind == Kind::bristol) {
    Vector inputs(x.begin(), x.end());
    inputs.insert(inputs.end(), y.begin(), y.end());
    return circuit->evaluate(inputs);
  }
  if (kind == Kind::hamming)
    return {std::inner_product(x.begin(), x.end(), y.begin(), u64{0}, std::plus{}, std::bit_xor{})};
  Vector scratch;
  const View factors = features(x, scratch);
  u64 sum = 0;
  for (u64 i = 0; i < y.size(); ++i) sum = static_cast<u64>((sum + u128{factors[i]} * y[i]) % entry_bound());
  return {sum};
}

}  // namespace cryptosweep::fife
