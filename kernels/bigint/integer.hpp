#pragma once

// GMP's integers, with random draws and fixed-width encodings.

#include <gmpxx.h>

#include <span>
#include <vector>

#include "kernels/random/words.hpp"

namespace cryptosweep::bigint {

using Integer = mpz_class;
using Integers = std::vector<Integer>;

/// The number of bits of |x|; 0 for 0.
inline u64 bit_length(const Integer& x) { return x == 0 ? 0 : mpz_sizeinbase(x.get_mpz_t(), 2); }
/// The words of |x|, from the lowest.
inline std::span<const u64> words_of(const Integer& x) {
  return {mpz_limbs_read(x.get_mpz_t()), mpz_size(x.get_mpz_t())};
}
double log2_of(const Integer& x);

Integer integer_of(i128 value);
/// The integer with these little-endian bytes.
Integer integer_of(std::span<const u8> bytes);
/// Needs |x| < 2^127.
i128 to_i128(const Integer& x);

/// The residue of x in [0, modulus).
Integer reduced(Integer x, const Integer& modulus);
/// The residue of x in (-modulus/2, modulus/2].
Integer centred(Integer x, const Integer& modulus);
Integer power(Integer base, const Integer& exponent, const Integer& modulus);
/// Throws BadInput unless x is a unit.
Integer inverse(Integer x, const Integer& modulus);
/// The integer nearest to the quotient, for a positive divisor.
Integer rounded_quotient(const Integer& x, const Integer& divisor);
/// sum += x * factor
void add_multiple(Integer& sum, const Integer& x, i64 factor);
Integer inner_product(std::span<const Integer> a, std::span<const i64> b);
Integer inner_product(std::span<const Integer> a, std::span<const Integer> b);

Integer random_bits(WordStream& random, u64 bits);
/// A uniform integer in [0, bound), by rejection sampling.
Integer random_below(WordStream& random, const Integer& bound);
Integers random_below(WordStream& random, const Integer& bound, u64 count);

/// The Codec of numbers in [0, modulus), little-endian.
struct ResidueCodec {
  u64 bytes() const { return ceil_div(bit_length(modulus), 8); }
  void encode(const Integer& x, u8* out) const;
  Integer decode(const u8* in) const;

  Integer modulus;
};

/// The Codec of numbers whose absolute value is at most `maximum`.
class BoundedCodec {
 public:
  explicit BoundedCodec(const Integer& maximum) : maximum_(maximum), shifted_{2 * maximum + 1} {}
  u64 bytes() const { return shifted_.bytes(); }
  void encode(const Integer& x, u8* out) const { shifted_.encode(x + maximum_, out); }
  Integer decode(const u8* in) const { return shifted_.decode(in) - maximum_; }

 private:
  Integer maximum_;
  ResidueCodec shifted_;
};

/// Encodes x in as few bytes as hold it.
std::vector<u8> bytes_of(const Integer& x);

}  // namespace cryptosweep::bigint
