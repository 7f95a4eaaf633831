#include "kernels/bigint/primes.hpp"

#include <flint/ulong_extras.h>
#include <openssl/bn.h>

#include "kernels/core/openssl.hpp"
#include "kernels/core/parallel.hpp"

namespace cryptosweep::bigint {
namespace {

/// Whether 2^(n-1) = 1 mod n.
bool passes_fermat(const Integer& n, Backend backend) {
  const Integer exponent = n - 1;
  if (backend == Backend::portable) return power(2, exponent, n) == 1;
  constexpr u64 window = 5;
  const Montgomery ring(n, backend);
  std::vector<Montgomery::Residue> powers(1 << window, ring.one());
  powers[1] = ring.residue_of(2);
  for (u64 i = 2; i < powers.size(); ++i) ring.multiply(powers[i], powers[i - 1], powers[1]);
  Montgomery::Residue raised = ring.one();
  for (u64 bit = bit_length(exponent), digit = 0; bit-- > 0;) {
    ring.multiply(raised, raised, raised);
    digit = 2 * digit + mpz_tstbit(exponent.get_mpz_t(), bit);
    if (bit % window == 0) ring.multiply(raised, raised, powers[std::exchange(digit, 0)]);
  }
  return ring.integer_of(raised) == 1;
}

/// The i below `count` for which neither q = first + 2i nor 2q + 1 has a factor below `limit`.
std::vector<u64> sieved(const Integer& first, u64 count, u64 limit) {
  std::vector<bool> is_composite(count);
  n_primes_t primes;
  n_primes_init(primes);
  n_primes_next(primes);
  for (u64 prime = 0; (prime = n_primes_next(primes)) < limit;) {
    const u64 rest = mpz_fdiv_ui(first.get_mpz_t(), prime);
    for (const u64 bad : {u64{0}, prime / 2})
      for (u64 i = (bad + prime - rest) * (prime / 2 + 1) % prime; i < count; i += prime) is_composite[i] = true;
  }
  n_primes_clear(primes);
  std::vector<u64> left;
  for (u64 i = 0; i < count; ++i)
    if (!is_composite[i]) left.push_back(i);
  return left;
}

}  // namespace

Integer largest_prime(u64 bits) {
  Integer prime = Integer(1) << bits;
  mpz_prevprime(prime.get_mpz_t(), prime.get_mpz_t());
  return prime;
}

Integer random_safe_prime(u64 bits, Backend backend, const Prg& coins) {
  require(bits >= 64, "a safe prime has at least 64 bits");
  for (u64 attempt = 0;; ++attempt) {
    WordStream random(coins, attempt);
    const Integer first = (Integer(3) << (bits - 3)) + (random_bits(random, bits - 3) | 1);
    // The candidates to a prime grow as bits^2, and the cost of testing one as bits^3.
    const std::vector<u64> candidates = sieved(first, bits * bits, bits * bits * bits / 256);
    std::atomic<u64> next = 0;
    std::atomic<u64> found = candidates.size();
    parallel_for(available_threads(), [&](u64) {
      for (u64 i = 0; (i = next++) < found;) {
        const Integer q = first + 2 * candidates[i];
        // With q prime, Fermat's test proves 2q + 1 prime (Pocklington).
        if (!passes_fermat(2 * q + 1, backend) || !passes_fermat(q, backend) ||
            mpz_probab_prime_p(q.get_mpz_t(), 25) == 0)
          continue;
        for (u64 known = found; i < known && !found.compare_exchange_weak(known, i);) {
        }
      }
    });
    if (found == candidates.size()) continue;
    if (Integer prime = 2 * (first + 2 * candidates[found]) + 1; bit_length(prime) == bits) return prime;
  }
}

Integer standard_safe_prime(u64 bits) {
  require(bits == 2048 || bits == 3072, "the standard groups have 2048 or 3072 bits, not ", bits);
  const Owned<BIGNUM, BN_free> prime((bits == 2048 ? BN_get_rfc3526_prime_2048 : BN_get_rfc3526_prime_3072)(nullptr));
  std::vector<u8> bytes(bits / 8);
  check_openssl(prime && BN_bn2lebinpad(prime.get(), bytes.data(), static_cast<int>(bytes.size())) > 0, "RFC 3526");
  return ResidueCodec{(Integer(1) << bits) - 1}.decode(bytes.data());
}

}  // namespace cryptosweep::bigint
