#include "drivers/harness/sibling_probe.hpp"

#include <omp.h>

#include <algorithm>
#include <cmath>

#include "drivers/harness/stopwatch.hpp"

namespace cryptosweep::harness {
namespace {

constexpr u64 runs = 24;
/// A sibling at work costs a run 1.4 to 2.6 times its best.
constexpr double shared_ratio = 1.25;
constexpr i64 interrupted_runs = 2;
/// A sibling that has just paused is likely to return within the next sample.
constexpr double calm_seconds = 0.002;

/// Only the core's issue width limits these.
double time_no_ops() {
  const double start = now();
  for (int i = 0; i < 400; ++i) asm volatile(".rept 240\n nop\n .endr");
  return now() - start;
}

/// Each product waits for the last, so this follows the clock, and a sibling hardly slows it.
double time_chain() {
  const double start = now();
  u64 value = 3;
  for (int i = 0; i < 2000; ++i) {
    value *= value;
    asm volatile("" : "+r"(value));
  }
  return now() - start;
}

/// The times of some runs of no-ops, in a unit that follows the clock.
std::vector<double> no_op_costs() {
  std::vector<double> costs(runs);
  double unit = INFINITY;
  for (double& cost : costs) {
    cost = time_no_ops();
    unit = std::min(unit, time_chain());
  }
  for (double& cost : costs) cost /= unit;
  return costs;
}

}  // namespace

bool shows_sibling(const std::vector<double>& costs, double best) {
  return std::ranges::count_if(costs, [&](double cost) { return cost > shared_ratio * best; }) > interrupted_runs;
}

SiblingProbe::SiblingProbe() : best_(omp_get_max_threads(), INFINITY) {}

bool SiblingProbe::finds_sibling() {
  bool is_found = false;
#pragma omp parallel num_threads(best_.size()) reduction(|| : is_found)
  {
    const std::vector<double> costs = no_op_costs();
    double& best = best_[omp_get_thread_num()];
    best = std::min(best, std::ranges::min(costs));
    is_found = shows_sibling(costs, best);
  }
  if (is_found) calm_from_ = now() + calm_seconds;
  return is_found;
}

bool SiblingProbe::finds_sibling_after_waiting(double patience) {
  const double end = now() + patience;
  bool is_found = finds_sibling();
  while (now() < std::min(calm_from_, end)) is_found = finds_sibling();
  return is_found;
}

}  // namespace cryptosweep::harness
