#include "kernels/bigint/integer.hpp"

#include <cmath>

#include "kernels/core/errors.hpp"

namespace cryptosweep::bigint {

double log2_of(const Integer& x) {
  long exponent = 0;
  const double fraction = mpz_get_d_2exp(&exponent, x.get_mpz_t());
  return std::log2(fraction) + static_cast<double>(exponent);
}

Integer integer_of(i128 value) { return (Integer(static_cast<i64>(value >> 64)) << 64) + static_cast<u64>(value); }

Integer integer_of(std::span<const u8> bytes) {
  Integer x;
  const auto count = static_cast<mp_size_t>(ceil_div(bytes.size(), 8));
  if (count == 0) return x;
  u64* words = mpz_limbs_write(x.get_mpz_t(), count);
  words[count - 1] = 0;
  std::memcpy(words, bytes.data(), bytes.size());
  mpz_limbs_finish(x.get_mpz_t(), count);
  return x;
}

i128 to_i128(const Integer& x) {
  const auto size = static_cast<i128>(u128{mpz_getlimbn(x.get_mpz_t(), 1)} << 64 | mpz_getlimbn(x.get_mpz_t(), 0));
  return x < 0 ? -size : size;
}

Integer reduced(Integer x, const Integer& modulus) {
  mpz_mod(x.get_mpz_t(), x.get_mpz_t(), modulus.get_mpz_t());
  return x;
}

Integer centred(Integer x, const Integer& modulus) {
  x = reduced(std::move(x), modulus);
  if (2 * x > modulus) x -= modulus;
  return x;
}

Integer power(Integer base, const Integer& exponent, const Integer& modulus) {
  mpz_powm(base.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
  return base;
}

Integer inverse(Integer x, const Integer& modulus) {
  require(mpz_invert(x.get_mpz_t(), x.get_mpz_t(), modulus.get_mpz_t()) != 0, "a residue is not a unit");
  return x;
}

Integer rounded_quotient(const Integer& x, const Integer& divisor) { return (x - centred(x, divisor)) / divisor; }

void add_multiple(Integer& sum, const Integer& x, i64 factor) {
  (factor < 0 ? mpz_submul_ui : mpz_addmul_ui)(sum.get_mpz_t(), x.get_mpz_t(), magnitude(factor));
}

Integer inner_product(std::span<const Integer> a, std::span<const i64> b) {
  require(a.size() == b.size(), "the vectors have ", a.size(), " and ", b.size(), " entries");
  Integer sums[2];  // apart, because a sum that changes its sign is slow
  for (u64 i = 0; i < a.size(); ++i) add_multiple(sums[(a[i] < 0) != (b[i] < 0) ? 1 : 0], a[i], b[i]);
  sums[0] += sums[1];
  return std::move(sums[0]);
}

Integer inner_product(std::span<const Integer> a, std::span<const Integer> b) {
  require(a.size() == b.size(), "the vectors have ", a.size(), " and ", b.size(), " entries");
  Integer sum;
  for (u64 i = 0; i < a.size(); ++i) mpz_addmul(sum.get_mpz_t(), a[i].get_mpz_t(), b[i].get_mpz_t());
  return sum;
}

Integer random_bits(WordStream& random, u64 bits) {
  Integer x;
  const auto count = static_cast<mp_size_t>(ceil_div(bits, 64));
  if (count == 0) return x;
  u64* words = mpz_limbs_write(x.get_mpz_t(), count);
  for (mp_size_t i = 0; i < count; ++i) words[i] = random.next();
  words[count - 1] >>= -bits % 64;
  mpz_limbs_finish(x.get_mpz_t(), count);
  return x;
}

Integer random_below(WordStream& random, const Integer& bound) {
  for (;;)
    if (Integer x = random_bits(random, bit_length(bound)); x < bound) return x;
}

Integers random_below(WordStream& random, const Integer& bound, u64 count) {
  Integers all(count);
  for (Integer& each : all) each = random_below(random, bound);
  return all;
}

void ResidueCodec::encode(const Integer& x, u8* out) const {
  require(x >= 0 && x < modulus, "a number is outside the range of its encoding");
  const u64 used = ceil_div(bit_length(x), 8);
  if (used > 0) std::memcpy(out, words_of(x).data(), used);
  std::memset(out + used, 0, bytes() - used);
}

Integer ResidueCodec::decode(const u8* in) const {
  Integer x = integer_of({in, bytes()});
  require<CorruptObject>(x < modulus, "a stored number is out of range");
  return x;
}

std::vector<u8> bytes_of(const Integer& x) {
  const auto* first = reinterpret_cast<const u8*>(words_of(x).data());
  return {first, first + ceil_div(bit_length(x), 8)};
}

}  // namespace cryptosweep::bigint
