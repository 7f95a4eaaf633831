#include "drivers/harness/sample.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cryptosweep::harness {
namespace {

constexpr double tail = 0.025;

/// No two of so few values hold the median often enough, so their logarithms are taken to be normal.
Interval student_interval(const std::vector<double>& sorted) {
  constexpr std::array quantiles{12.706, 4.303, 3.182};  // of Student's t at 97.5%, by degrees of freedom
  const auto count = static_cast<double>(sorted.size());
  double mean = 0;
  double squares = 0;
  for (const double value : sorted) mean += std::log(value) / count;
  for (const double value : sorted) squares += std::pow(std::log(value) - mean, 2);
  const double median_error = std::sqrt(std::numbers::pi / 2 * squares / (count - 1) / count);
  const double factor = std::exp(quantiles.at(sorted.size() - 2) * median_error);
  return {median(sorted) / factor, median(sorted) * factor};
}

/// How many values to leave out at each end: the most for which the median lies among them with at most `tail`.
u64 left_out(u64 count) {
  const auto n = static_cast<double>(count);
  double below = 0;
  for (u64 k = 0;; ++k) {
    const auto heads = static_cast<double>(k);
    below += std::exp(std::lgamma(n + 1) - std::lgamma(heads + 1) - std::lgamma(n - heads + 1) - n * std::numbers::ln2);
    if (below > tail) return std::max(k, u64{1}) - 1;
  }
}

double median_of(const std::vector<Sample>& samples, double Cost::* counter) {
  std::vector<double> values;
  for (const Sample& sample : samples) values.push_back(sample.cost.*counter);
  return median(values);
}

}  // namespace

Sample& Sample::operator+=(const Sample& other) {
  cost += other.cost;
  first += other.first;
  retaken += other.retaken;
  evidence = {std::max(evidence.probe, other.evidence.probe), evidence.is_disturbed || other.evidence.is_disturbed};
  return *this;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::optional<Interval> median_interval(std::vector<double> values) {
  if (values.size() < 2) return std::nullopt;
  std::ranges::sort(values);
  if (values.size() < 5 && values.front() > 0) return student_interval(values);
  const u64 outside = left_out(values.size());
  return Interval{values[outside], values[values.size() - 1 - outside]};
}

std::vector<double> seconds_in(const std::vector<Sample>& samples) {
  std::vector<double> seconds;
  for (const Sample& sample : samples) seconds.push_back(sample.cost.seconds);
  return seconds;
}

TimeSummary::TimeSummary(const std::vector<Sample>& samples, const Probe& probe)
    : interval(median_interval(seconds_in(samples))), first(samples.front().first) {
  u64 quiet = 0;
  for (const Sample& sample : samples) {
    retaken += sample.retaken;
    quiet += !sample.evidence.is_disturbed && probe.is_quiet(sample.evidence.probe) ? 1 : 0;
  }
  is_steady = 2 * quiet > samples.size();
  for (const auto counter : {&Cost::cpu_seconds, &Cost::cycles, &Cost::instructions})
    typical.*counter = median_of(samples, counter);
}

}  // namespace cryptosweep::harness
