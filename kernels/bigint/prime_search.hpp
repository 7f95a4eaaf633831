#pragma once

#include "kernels/bigint/lane_moduli.hpp"

namespace cryptosweep::bigint {

/// Draws many primes of one size, each the first after a random start. Safe to share between threads.
class PrimeSearch {
 public:
  /// From this size on Fermat's test alone is trusted: a random number that passes it is composite with a chance
  /// far below 2^-30 (Kim and Pomerance, 1989, and their successors). Smaller ones also take Baillie-PSW.
  static constexpr u64 fermat_suffices_bits = 400;

  /// Searches [minimum, 2^bits), which has `bits` bits throughout: from 16 to LaneModuli::max_bits.
  PrimeSearch(Integer minimum, u64 bits, Backend backend);
  /// Draws a prime, which is the same on every back end.
  Integer draw(const Prg& coins, u64 stream) const;

 private:
  struct Divisors {
    u64 product = 1;
    std::vector<u32> primes;
  };

  std::vector<u8> sieve_from(const Integer& first) const;

  Integer minimum_;
  u64 bits_;
  Backend backend_;
  std::vector<Divisors> divisors_;
};

}  // namespace cryptosweep::bigint
