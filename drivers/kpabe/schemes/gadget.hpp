#pragma once

#include <span>
#include <vector>

#include "kernels/random/gaussian.hpp"

namespace cryptosweep::kpabe {

/// Samples the lattice of G = (1, b, ..., b^(k-1)) for any modulus
/// (Genise and Micciancio, "Faster Gaussian sampling for trapdoor lattices with arbitrary modulus", 2018).
class GadgetSampler {
 public:
  /// q's k >= 2 digits in that base, from the lowest. The last is `base` itself if q = base^k.
  GadgetSampler(double base, std::vector<double> q);

  /// Samples, from the k digits of u, a z with <G, z> = u mod q, spherical with deviation (b + 1) * smoothing.
  void sample(std::span<const double> u, GaussianStream& random, std::span<double> z) const;

 private:
  double base_;
  std::vector<double> q_;
  std::vector<double> d_;
  std::vector<double> l_;
  std::vector<double> h_;
};

}  // namespace cryptosweep::kpabe
