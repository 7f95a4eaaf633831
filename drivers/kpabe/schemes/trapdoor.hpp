#pragma once

#include "drivers/kpabe/schemes/gadget.hpp"
#include "drivers/kpabe/schemes/parameters.hpp"
#include "kernels/ring/cpu_engine.hpp"

namespace cryptosweep::kpabe {

/// Integers in doubles, n for each polynomial. A short vector can pass q at toy sizes, so it is no Row.
using Integers = std::vector<double>;

/// T, with k polynomials in each of its two rows.
struct Trapdoor {
  ring::Row rho;
  ring::Row upsilon;
};

/// Algorithm 1: A = (a, 1, b^i - (a rho_i + upsilon_i)), so that A (T; I) = G.
ring::Row public_row(const ring::CpuEngine& engine, const Sizes& sizes, const ring::Row& a, const Trapdoor& trapdoor);

/// Writes the a and the 1.
void begin_public_row(const ring::CpuEngine& engine, const ring::Row& a, const ring::Row& row);

/// `count` polynomials from D(0, deviation).
Integers wide_gaussian(u64 n, u64 count, double deviation, const Prg& coins);

/// GaussSamp of algorithm 2. It finds short alpha with A alpha = t, spherical with deviation s whatever the trapdoor.
class PreimageSampler {
 public:
  PreimageSampler(const ring::CpuEngine& engine, const Sizes& sizes, const Trapdoor& trapdoor, double s);

  /// Whether s is wide enough for this trapdoor. Nothing else may be called if not.
  bool hides_trapdoor() const { return hides_trapdoor_; }
  /// Perturb: p, with covariance s^2 I - sigma_G^2 (T; I)(T; I)^T. Its top is rounded as Peikert does.
  Integers perturbation(const Prg& coins) const;
  /// p + (T z, z), where z is a sample of the G-lattice with G z = t - A p.
  Integers preimage(const ring::Row& a_row, const ring::Row& t, Integers p, const Prg& coins) const;

 private:
  using Values = ring::Slots::Values;

  std::vector<Values> slots_of(std::span<const double> polys) const;
  /// T z = (rho z, upsilon z), for k polynomials z.
  std::array<Values, 2> times_trapdoor(std::span<const double> z) const;
  /// SampleG.
  Integers gadget_preimage(const ring::Row& u, const Prg& coins) const;

  const ring::CpuEngine& engine_;
  Sizes sizes_;
  double s_;
  ring::Slots slots_;
  std::vector<Values> rho_;
  std::vector<Values> upsilon_;
  /// In each slot, a triangular square root of the top's covariance less r^2.
  std::vector<double> l00_;
  Values l01_;
  std::vector<double> l11_;
  bool hides_trapdoor_ = true;
};

}  // namespace cryptosweep::kpabe
