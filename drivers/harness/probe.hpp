#pragma once

#include <filesystem>

#include "kernels/core/block.hpp"

namespace cryptosweep::harness {

/// mpn_mul_n in plain C++. The probe of a GPU driver uses it, since that driver must run where there is no GMP.
extern "C" void cryptosweep_plain_product(u64* product, const u64* a, const u64* b, i64 limbs);

/// Tells whether the cores run at their full speed, by timing a fixed piece of arithmetic on each of OpenMP's threads.
/// A core that shares its execution units with a neighbour is slower, and CPU time does not show that.
class Probe {
 public:
  /// Processes that name the same `file` share their best time, since a short one may never see a quiet moment.
  explicit Probe(std::filesystem::path file = {});

  /// The slowest thread's seconds.
  double measure();
  /// Measures until the cores are quiet or `patience` seconds have passed, and gives the last time.
  double measure_until_quiet(double patience);
  bool is_quiet(double seconds) const;
  double best() const { return best_; }

  /// Takes a better time from the file, or leaves one there.
  void share();

 private:
  std::filesystem::path file_;
  double best_;
  double own_best_;
  double previous_;
};

}  // namespace cryptosweep::harness
