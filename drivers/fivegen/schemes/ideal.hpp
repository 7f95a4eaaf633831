#pragma once

#include "drivers/fivegen/schemes/parameters.hpp"
#include "drivers/fivegen/schemes/wide_gaussian.hpp"
#include "kernels/ring/transform.hpp"

namespace cryptosweep::fivegen {

inline constexpr auto negacyclic = ring::WordPrime::Wrap::negacyclic;

/// GGHLite's plaintexts: Z[X]/(X^n + 1) modulo a secret short g, each kept as a - g round(a / g).
/// The quotient comes from doubles, since any near one stays in the coset. The remainder is short, so one
/// word prime gives it exactly, however long a was. The norm of g is never formed.
class Ideal final : public PlaintextRing {
 public:
  /// Draws a g that is a unit modulo all of `primes`, which are those of q.
  Ideal(const GghParameters& sizes, std::span<const ring::WordPrime> primes, Backend backend, const Prg& coins);

  const Coefficients& generator() const { return g_; }
  /// A numerator exactly in the coset of a, and about as near to a Gaussian of width sigma' on it as WideGaussian is to
  /// its own.
  WideGaussian numerator(const Plaintext& a, const Prg& coins) const;

  Plaintext constant(i32 value) const override;
  Plaintext random(const Prg& coins, u64 stream) const override;
  void add_multiple(Plaintext& sum, const Plaintext& x, i32 factor) const override;
  PlainMatrix product(const PlainMatrix& a, const PlainMatrix& b) const override;

 private:
  /// A polynomial at the complex roots, and at those modulo the prime.
  struct Image {
    ring::Slots::Values slots;
    std::vector<double> residues;
  };

  Image image_of(const Coefficients& a) const;
  Image image_of(const WideGaussian& a) const;
  Coefficients reduced(Image a) const;
  bool is_well_conditioned() const;

  GghParameters sizes_;
  ring::Slots fft_;
  ring::WordPrime prime_;
  Coefficients g_;
  ring::Slots::Values inverse_g_;
  std::vector<double> minus_g_;  ///< transformed
};

/// The transform of a polynomial whose coefficients are below 2^51.
std::vector<double> transformed(const ring::WordPrime& prime, const Coefficients& a);

}  // namespace cryptosweep::fivegen
