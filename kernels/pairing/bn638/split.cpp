#include "kernels/pairing/bn638/split.hpp"

#include "kernels/pairing/split_scalars.hpp"

namespace cryptosweep::bn638 {

std::array<Integer, 2> split_in_two(const Fr& k) {
  static const auto lattice = pairing::bn_lattice_of_phi(seed());
  return lattice.split(k);
}

std::array<Integer, 4> split_in_four(const Fr& k) {
  static const auto lattice = pairing::bn_lattice_of_p(seed());
  return lattice.split(k);
}

}  // namespace cryptosweep::bn638
