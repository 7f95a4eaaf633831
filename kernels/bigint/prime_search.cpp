#include "kernels/bigint/prime_search.hpp"

#include <flint/ulong_extras.h>

#include "kernels/core/errors.hpp"

namespace cryptosweep::bigint {

PrimeSearch::PrimeSearch(Integer minimum, u64 bits, Backend backend)
    : minimum_(std::move(minimum)), bits_(bits), backend_(backend), divisors_(1) {
  require(bits >= 16 && bits <= LaneModuli::max_bits && bit_length(minimum_) == bits, "primes are drawn with 16 to ",
          LaneModuli::max_bits, " bits");
  // A dearer test is worth a longer sieve.
  const u64 limit = bits * bits / (backend == Backend::portable ? 4 : 16);
  n_primes_t primes;
  n_primes_init(primes);
  n_primes_next(primes);
  for (u64 prime = 0; (prime = n_primes_next(primes)) < limit;) {
    if (u128{divisors_.back().product} * prime >> 62 != 0) divisors_.emplace_back();
    divisors_.back().product *= prime;
    divisors_.back().primes.push_back(static_cast<u32>(prime));
  }
  n_primes_clear(primes);
}

/// For each i, whether first + 2i has a small factor. The window holds about six primes.
std::vector<u8> PrimeSearch::sieve_from(const Integer& first) const {
  std::vector<u8> is_composite(2 * bits_);
  for (const auto& [product, primes] : divisors_) {
    const u64 rests = mpz_cdiv_ui(first.get_mpz_t(), product);
    for (const u64 prime : primes) {
      const u64 gap = rests % prime;
      for (u64 i = (gap + gap % 2 * prime) / 2; i < is_composite.size(); i += prime) is_composite[i] = 1;
    }
  }
  return is_composite;
}

Integer PrimeSearch::draw(const Prg& coins, u64 stream) const {
  const u64 at_once = backend_ == Backend::portable ? 1 : LaneModuli::lanes;
  for (WordStream random(coins, stream);;) {
    const Integer first = (minimum_ + random_below(random, (Integer(1) << bits_) - minimum_)) | 1;
    const std::vector<u8> is_composite = sieve_from(first);
    for (u64 i = 0; i < is_composite.size();) {
      Integers candidates;
      for (; i < is_composite.size() && candidates.size() < at_once; ++i)
        if (is_composite[i] == 0 && bit_length(candidates.emplace_back(first + 2 * i)) > bits_) candidates.pop_back();
      for (u32 passed = candidates.empty() ? 0 : LaneModuli(candidates, backend_).pass_fermat(); passed != 0;
           passed &= passed - 1) {
        const Integer& candidate = candidates[std::countr_zero(passed)];
        if (bits_ >= fermat_suffices_bits || mpz_probab_prime_p(candidate.get_mpz_t(), 1) != 0) return candidate;
      }
    }
  }
}

}  // namespace cryptosweep::bigint
