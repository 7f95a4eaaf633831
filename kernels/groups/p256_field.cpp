#include "kernels/groups/p256_field.hpp"

#include <gmp.h>

#include <vector>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace cryptosweep::groups::p256 {
namespace {

/// 2^512 mod p
constexpr Number into_form{{3, 0xfffffffbffffffff, 0xfffffffffffffffe, 0x4fffffffd}};

/// a + b + carry, with the new carry. GCC keeps it in the flag only with the intrinsic.
[[gnu::always_inline]] inline u64 add_words(u64 a, u64 b, u8& carry) {
#ifdef __x86_64__
  unsigned long long sum = 0;
  carry = _addcarry_u64(carry, a, b, &sum);
  return sum;
#else
  const u128 sum = u128{a} + b + carry;
  carry = static_cast<u8>(sum >> 64);
  return static_cast<u64>(sum);
#endif
}

/// The residue of 2^256 top + low, which is below 2p. Adding 2^256 - p carries out if p is to be taken off.
[[gnu::always_inline]] inline Number below_prime(const FourWords& low, u64 top) {
  FourWords less;
  u8 carry = 0;
  for (u64 i = 0; i < 4; ++i) less[i] = add_words(low[i], one.words[i], carry);
  const u64 mask = -(top | carry);
  Number out;
  for (u64 i = 0; i < 4; ++i) {
    u64 word = low[i] ^ ((low[i] ^ less[i]) & mask);
    asm("" : "+r"(word));  // GCC would take the words through memory into vectors, and stall
    out.words[i] = word;
  }
  return out;
}

Number inverse(const Number& a) {
  std::array<u64, 5> number{a.words[0], a.words[1], a.words[2], a.words[3]};
  std::array<u64, 5> modulus{prime[0], prime[1], prime[2], prime[3]};
  std::array<u64, 5> divisor{};
  std::array<u64, 5> factor{};
  mp_size_t signed_size = 0;
  mpn_gcdext(divisor.data(), factor.data(), &signed_size, number.data(), 4, modulus.data(), 4);
  const Number size = Number{{factor[0], factor[1], factor[2], factor[3]}} * into_form * into_form;
  return signed_size < 0 ? -size : size;
}

}  // namespace

std::optional<Number> Number::of(const FourWords& integer) {
  if (below_prime(integer, 0).words != integer) return std::nullopt;
  return Number{integer} * into_form;
}

FourWords Number::integer() const { return (*this * Number{{1}}).words; }

Number operator+(const Number& a, const Number& b) {
  FourWords sum;
  u8 carry = 0;
  for (u64 i = 0; i < 4; ++i) sum[i] = add_words(a.words[i], b.words[i], carry);
  return below_prime(sum, carry);
}

Number operator-(const Number& a, const Number& b) {
  Number out;
  u8 carry = 1;
  for (u64 i = 0; i < 4; ++i) out.words[i] = add_words(a.words[i], ~b.words[i], carry);
  const u64 if_negative = u64{carry} - 1;
  carry = 0;
  for (u64 i = 0; i < 4; ++i) out.words[i] = add_words(out.words[i], prime[i] & if_negative, carry);
  return out;
}

// Montgomery's quotient q is the lowest word itself, and qp is -q + 2^96 q + 2^192 q prime[3].
Number operator*(const Number& a, const Number& b) {
  std::array<u64, 8> wide;
  mpn_mul_n(wide.data(), a.words.data(), b.words.data(), 4);
  FourWords low{wide[0], wide[1], wide[2], wide[3]};
  for (u64 step = 0; step < 4; ++step) {
    const u64 q = low[0];
    const u128 top = u128{q} * prime[3];
    u8 carry = 0;
    low[0] = add_words(low[1], q << 32, carry);
    low[1] = add_words(low[2], q >> 32, carry);
    low[2] = add_words(low[3], static_cast<u64>(top), carry);
    low[3] = add_words(0, static_cast<u64>(top >> 64), carry);
  }
  u8 carry = 0;
  for (u64 i = 0; i < 4; ++i) low[i] = add_words(low[i], wide[4 + i], carry);
  return below_prime(low, carry);
}

// Montgomery's trick.
void invert_each(std::span<Number> numbers) {
  if (numbers.empty()) return;
  std::vector<Number> before(numbers.size());
  Number running = one;
  for (u64 i = 0; i < numbers.size(); ++i) running = (before[i] = running) * numbers[i];
  running = inverse(running);
  for (u64 i = numbers.size(); i-- > 0;) {
    const Number inverted = running * before[i];
    running *= numbers[i];
    numbers[i] = inverted;
  }
}

}  // namespace cryptosweep::groups::p256
