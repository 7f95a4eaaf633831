#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/core/backend.hpp"
#include "kernels/ring/word_kernels.hpp"

namespace cryptosweep::ring {

/// Rows of residues modulo one prime p below 2^50, and their transforms. A residue is an integer in a double, less
/// than p in size. Back ends may differ in its sign, and agree after combine or pack. Lengths are multiples of 32.
/// Safe to share between threads.
class WordPrime {
 public:
  static constexpr u32 max_bits = 50;
  static constexpr u64 min_length = 64;
  static constexpr u64 packed_bytes = 6;

  /// Modulo x^n - 1, or x^n + 1.
  enum class Wrap : u8 { cyclic, negacyclic };

  /// `order` is a power of two that divides p - 1. Cyclic transforms go up to that length, and negacyclic ones to
  /// half of it. Throws Unavailable unless cpu_supports(backend).
  WordPrime(Backend backend, u64 p, u64 order);

  u64 p() const { return p_; }
  u64 order() const { return order_; }
  u64 product_of(u64 a, u64 b) const { return static_cast<u64>(u128{a} * b % p_); }
  u64 power_of(u64 base, u64 exponent) const;
  u64 inverse_of(u64 x) const { return power_of(x, p_ - 2); }
  /// The centred residue of x, as a weight for combine.
  double centred(u64 x) const { return static_cast<double>(x) - (2 * x > p_ ? modulus_.p : 0); }

  /// Transforms in place, for a length that is a power of two from min_length. Every back end has the same order of
  /// points. The input is zero from index `filled` on, whatever it holds there.
  void forward(Wrap wrap, std::span<double> x, u64 filled = ~u64{0}) const;
  /// Undoes forward, but for a factor of the length. The results are below 2p in size, and so only fit for combine.
  void inverse(Wrap wrap, std::span<double> x) const;

  /// out = a b, or out += a b, entry by entry. `out` may be a or b.
  void multiply(const double* a, const double* b, std::span<double> out, bool adds = false) const {
    cpu_kernels_->multiply(modulus_, a, b, adds, out.data(), out.size());
  }
  /// The sum of the terms, in [0, p). Their rows hold any integers below 2^51 in size, and `out` may be one of them.
  void combine(std::span<const WeightedRow> terms, std::span<double> out) const {
    cpu_kernels_->combine(modulus_, terms.data(), terms.size(), out.data(), out.size());
  }

  /// Stores each residue in [0, p) and little-endian, for p below 2^48.
  void pack(std::span<const double> x, u8* out) const { cpu_kernels_->pack(modulus_, x.data(), out, x.size()); }
  /// Reads packed residues, adds `offset` to each, and says whether all are below p then.
  [[nodiscard]] bool unpack(const u8* in, std::span<double> x, double offset = 0) const {
    return cpu_kernels_->unpack(modulus_, in, offset, x.data(), x.size());
  }

 private:
  std::shared_ptr<double> twiddles_of(u64 root) const;
  u64 node_of(Wrap wrap, u64 length) const;

  const WordKernels* cpu_kernels_;
  u64 p_;
  u64 order_;
  WordModulus modulus_;
  std::shared_ptr<double> twiddles_;
  std::shared_ptr<double> inverse_twiddles_;
};

/// The largest primes of that many bits that are 1 modulo `order`, from the largest down.
std::vector<u64> largest_transform_primes(u32 bits, u64 order, u64 count);
/// The smallest such primes, from the smallest up.
std::vector<u64> smallest_transform_primes(u64 order, u64 count);

}  // namespace cryptosweep::ring
