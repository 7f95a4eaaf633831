#include "kernels/ring/moduli.hpp"

#include <openssl/bn.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "kernels/core/openssl.hpp"

// OpenSSL's numbers, and not GMP's, so that a static driver needs one library less.

namespace cryptosweep::ring {
namespace {

using Number = Owned<BIGNUM, BN_free>;

Number number_of(u64 word, u32 shift = 0) {
  Number number(BN_new());
  check_openssl(number && BN_set_word(number.get(), word) == 1 &&
                    BN_lshift(number.get(), number.get(), static_cast<int>(shift)) == 1,
                "making a number");
  return number;
}

bool is_small_prime(u64 odd) {
  for (u64 divisor = 3; divisor * divisor <= odd; divisor += 2)
    if (static_cast<u32>(odd) % static_cast<u32>(divisor) == 0) return false;
  return true;
}

/// The largest prime below `limit` that is 1 mod 2n and is not taken; 0 if there is none.
u64 prime_below(u64 limit, u64 n, const std::vector<u64>& taken) {
  for (u64 p = (limit - 2) / (2 * n) * (2 * n) + 1; p > 1; p -= 2 * n)
    if (std::ranges::count(taken, p) == 0 && is_small_prime(p)) return p;
  return 0;
}

Number prime_modulus(u64 n, u32 bits) {
  Number q = number_of(1, bits);
  BN_add_word(q.get(), 1);
  do BN_sub_word(q.get(), 2 * n);
  while (BN_is_one(q.get()) == 0 && BN_check_prime(q.get(), nullptr, nullptr) != 1);
  return q;
}

/// The nearer q is to 2^bits, the less uniform sampling rejects, so many last pairs are tried.
Number composite_modulus(u64 n, u32 bits) {
  const u64 count = std::max(u64{2}, ceil_div(bits, 29));
  const u64 typical = u64{1} << bits / count;
  std::vector<u64> primes;
  Number remaining = number_of(1, bits);
  for (u64 i = 2; i < count; ++i) {
    primes.push_back(prime_below(u64{1} << (bits + count + 1 - i) / count, n, primes));
    require(primes.back() != 0, "there are too few NTT primes for a composite modulus of ", bits, " bits at n=", n);
    BN_div_word(remaining.get(), primes.back());
  }
  const u64 limit = BN_get_word(remaining.get());
  u64 best = 0;
  for (u64 tries = 0, p = 2 * typical; tries < 64 && (p = prime_below(p, n, primes)) != 0; ++tries) {
    primes.push_back(p);
    if (limit / p < u64{1} << 31) best = std::max(best, p * prime_below(limit / p, n, primes));
    primes.pop_back();
  }
  Number q = number_of(best);
  for (const u64 prime : primes) BN_mul_word(q.get(), prime);
  return q;
}

}  // namespace

u32 min_modulus_bits(u64 n) { return std::bit_width(n) + 6; }

Ring ring_with(u64 n, u32 bits, ModulusKind kind) {
  require(std::has_single_bit(n) && bits >= min_modulus_bits(n) && bits <= Ring::max_bits, "there is no modulus of ",
          bits, " bits at n=", n);
  const Number q = kind == ModulusKind::prime ? prime_modulus(n, bits) : composite_modulus(n, bits);
  require(std::cmp_equal(BN_num_bits(q.get()), bits), "there is no ", modulus_kind_names.at(static_cast<u64>(kind)),
          " modulus of ", bits, " bits from NTT primes at n=", n);
  std::array<u32, Ring::max_words> words{};
  BN_bn2lebinpad(q.get(), reinterpret_cast<u8*>(words.data()), sizeof words);
  return {n, words};
}

}  // namespace cryptosweep::ring
