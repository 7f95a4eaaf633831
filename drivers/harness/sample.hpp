#pragma once

// A time's samples, and what a record says of them.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "drivers/harness/probe.hpp"
#include "drivers/harness/stopwatch.hpp"

namespace cryptosweep::harness {

/// What the machine showed while a sample was taken. The sample's own value is no part of it.
struct Evidence {
  double probe = 0;           ///< the slower of those before and after
  bool is_disturbed = false;  ///< on any rank, as it was judged then
};

struct Sample {
  /// The sample of one operation followed by the other.
  Sample& operator+=(const Sample& other);

  Cost cost;         ///< of one call: the slowest rank's seconds, and the sum of all ranks' counters
  double first = 0;  ///< the seconds of the first call, which may not be in `cost`
  u64 retaken = 0;
  Evidence evidence;
};

using Interval = std::array<double, 2>;

double median(std::vector<double> values);
/// A 95% confidence interval for the median; for five values it is their range, which gives 94%. One value has none.
std::optional<Interval> median_interval(std::vector<double> values);
std::vector<double> seconds_in(const std::vector<Sample>& samples);

/// What a record has of a time, besides its samples and their median.
struct TimeSummary {
  /// The samples are judged once more, since `probe` may have found a better time since they were taken.
  TimeSummary(const std::vector<Sample>& samples, const Probe& probe);

  std::optional<Interval> interval;
  u64 retaken = 0;
  /// Most samples were quiet, so the median lies among those.
  bool is_steady;
  double first;
  Cost typical;  ///< the median of each counter
};

}  // namespace cryptosweep::harness
