#pragma once

#include <vector>

namespace cryptosweep::harness {

/// Tells whether the other hardware thread of a core is at work, even for microseconds at a time.
///
/// Such a sibling takes up to half of the instructions that a core can issue in a cycle. Unlike `Probe`, this measure
/// does not depend on the clock or on what ran before, so it holds the moment that a sample ends.
class SiblingProbe {
 public:
  SiblingProbe();

  /// Looks for about 0.2 ms on each of OpenMP's threads.
  bool finds_sibling();
  /// Looks until none has been found for a while, or `patience` seconds have passed. Says whether the last look found
  /// one.
  bool finds_sibling_after_waiting(double patience);

 private:
  /// For each thread, the least cost of its no-ops so far. A sibling that never pauses is for `Probe` to find.
  std::vector<double> best_;
  double calm_from_ = 0;
};

/// Whether so many of `costs` lie so far above `best` that interrupts do not explain it.
bool shows_sibling(const std::vector<double>& costs, double best);

}  // namespace cryptosweep::harness
