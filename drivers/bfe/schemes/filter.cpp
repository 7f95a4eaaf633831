#include "drivers/bfe/schemes/filter.hpp"

#include <cmath>

#include "kernels/core/openssl.hpp"
#include "kernels/random/prg.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe) {
namespace {

double hashes_for(double false_positive) {
  require(false_positive > 0 && false_positive <= 0.5, "false_positive must be above 0 and at most 0.5");
  return std::ceil(-std::log2(false_positive));
}

double bits_per_puncture(double false_positive) {
  const double h = hashes_for(false_positive);
  return -h / std::log1p(-std::pow(false_positive, 1 / h));
}

}  // namespace

Filter Filter::for_punctures(u64 punctures, double false_positive) {
  const double bits = std::ceil(static_cast<double>(punctures) * bits_per_puncture(false_positive));
  return of_size(static_cast<u64>(bits), false_positive);
}

Filter Filter::of_size(u64 bits, double false_positive) {
  const auto hashes = static_cast<u64>(hashes_for(false_positive));
  require(bits >= hashes, "a filter of ", bits, " bits is too small for its ", hashes, " hashes");
  return {bits, hashes};
}

u64 Filter::capacity(double false_positive) const {
  return static_cast<u64>(std::ceil(static_cast<double>(bits) / bits_per_puncture(false_positive)));
}

double Filter::failure_rate(u64 punctures) const {
  const auto h = static_cast<double>(hashes);
  return std::pow(1 - std::pow(1 - h / static_cast<double>(bits), static_cast<double>(punctures)), h);
}

std::vector<u64> Filter::slots_of(std::span<const u8> tag) const {
  const Sha256Digest seed = Sha256().add("CRYPTOSWEEP-V01-BFE-FILTER").add(tag).finish();
  return Prg(fastest_aes_backend(), Block::load(seed.data())).subset(0, hashes, bits);
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(bfe)
