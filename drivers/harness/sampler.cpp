#include "drivers/harness/sampler.hpp"

#include <algorithm>
#include <cmath>

namespace cryptosweep::harness {
namespace {

/// A quicker operation is called again and again for this long, and its sample is the mean.
constexpr double min_sample_seconds = 0.002;
/// An operation that is mostly disk would otherwise loop for long to gather its clocked time.
constexpr double max_loop_seconds = 0.05;
/// A point's first call of an operation that is quicker than this is never a sample.
constexpr double warm_up_seconds = 0.05;

/// The share of a sample that may be lost to other processes, or to fresh memory.
constexpr double tolerance = 0.02;
/// What the first touch of a page costs in a virtual machine; on bare hardware it is less.
constexpr double page_fault_seconds = 3e-6;

/// A core needs up to this long to be at full speed for the probe after other work: it raises its power in steps after
/// light work or sleep, and lowers its clock for wide vector instructions. Neither is a disturbance.
constexpr double settling_seconds = 0.01;
/// How much longer to wait for a quiet core before a sample.
constexpr double patience = 0.02;
/// A sample is retaken for this long, or twice if that is longer.
constexpr double retake_seconds = 0.1;
constexpr u64 min_retakes = 2;
/// A point may spend this on noise, and half as long again as its samples took.
constexpr double noise_allowance = 0.5;

bool on_any_rank(const World& world, bool here) { return world.max(here ? 1 : 0) > 0; }

double sum_over(const World& world, double own, double unit) {
  return unit * static_cast<double>(world.sum(std::llround(std::max(own, 0.0) / unit)));
}

Cost of_all_ranks(const World& world, const Cost& own) {
  return {.seconds = world.max(own.seconds),
          .cpu_seconds = sum_over(world, own.cpu_seconds, 1e-9),
          .cycles = sum_over(world, own.cycles, 1),
          .instructions = sum_over(world, own.instructions, 1)};
}

}  // namespace

bool Sampler::pause() {
  if (!stopwatch_.is_running()) return false;
  stopwatch_.stop();
  return true;
}

void Sampler::off_clock(const Work& work) {
  const bool was_running = pause();
  work();
  if (was_running) resume();
}

void Sampler::part(const std::string& name, const Work& work, double share) {
  if (!pause()) return work();
  const Cost before = stopwatch_.total();
  resume();
  work();
  pause();
  parts_[name] += (stopwatch_.total() - before) * share;
  resume();
}

double Sampler::spare_for_noise() const {
  return std::min(spare_seconds_, noise_allowance + worked_seconds_ / 2 - noise_seconds_);
}

void Sampler::spend_on_noise(double seconds) {
  spare_seconds_ -= seconds;
  noise_seconds_ += seconds;
}

double Sampler::probe_when_settled(double further_patience) {
  const double start = now();
  const double settling = settling_.is_due() ? settling_seconds : 0;
  const double seconds = probe_.measure_until_quiet(std::min(settling + further_patience, spare_seconds_));
  const double waited = now() - start;
  settling_.note(probe_.is_quiet(seconds));
  spare_seconds_ -= std::min(waited, settling);
  spend_on_noise(std::max(waited - settling, 0.0));
  return seconds;
}

Evidence Sampler::wait_for_quiet() {
  const double start = now();
  const double end = start + std::clamp(spare_for_noise(), 0.0, patience);
  const bool has_sibling = sibling_probe_.finds_sibling_after_waiting(end - start);
  spend_on_noise(now() - start);
  // The products come last, since they also bring the core up to speed.
  return {probe_when_settled(std::max(end - now(), 0.0)), has_sibling};
}

bool Sampler::Take::is_too_short() const { return seconds < min_sample_seconds / 2 && wall < max_loop_seconds / 2; }

Sampler::Take Sampler::clocked(const Operation& operation, const World& world, u64 calls) {
  stopwatch_ = {};
  parts_.clear();
  world.barrier();
  const double start = now();
  stopwatch_.start();
  for (u64 call = 0; call < calls; ++call) operation.call();
  stopwatch_.stop();
  const double wall = now() - start;
  return {calls, world.max(stopwatch_.total().seconds), world.max(wall), stopwatch_.total(), std::move(parts_), {}};
}

Sampler::Take Sampler::watched(const Operation& operation, const World& world, u64 calls) {
  const Evidence before = wait_for_quiet();
  world.barrier();
  const PreemptionWatch watch;
  Take take = clocked(operation, world, calls);
  if (operation.is_repeatable && take.is_too_short()) return take;  // it only tells how many calls to make
  const bool was_preempted = watch.lost_share() > tolerance;
  const bool had_sibling = sibling_probe_.finds_sibling() || before.is_disturbed;
  const double slower = std::max(before.probe, probe_when_settled(0));
  take.evidence = {slower, on_any_rank(world, was_preempted || had_sibling || !probe_.is_quiet(slower))};
  return take;
}

Samples Sampler::take(const Operation& operation, const World& world) {
  const bool is_new = !own_faults_.contains(operation.name);
  double& own_faults = own_faults_[operation.name];
  const auto faults_of = [](const Take& take) { return take.cost.page_faults / static_cast<double>(take.calls); };
  const auto is_cold = [&](const Take& take) {
    return operation.is_repeatable &&
           on_any_rank(world, faults_of(take) > 2 * own_faults &&
                                  take.cost.page_faults * page_fault_seconds > tolerance * take.seconds);
  };
  const auto again = [&](const Take& last) {
    const double more = std::min(min_sample_seconds / last.seconds, max_loop_seconds / last.wall);
    // The calls of a take that was preempted seemed slow, and must not be made fewer for that.
    const auto calls = std::max(last.calls, static_cast<u64>(std::lround(more * static_cast<double>(last.calls))));
    if (operation.tidy) operation.tidy();
    return watched(operation, world, calls);
  };

  const Take first = watched(operation, world, 1);
  Take take = first;
  if (operation.is_repeatable && is_new && take.wall < warm_up_seconds) take = again(take);
  worked_seconds_ += std::max(take.wall, min_sample_seconds);

  u64 retaken = 0;
  for (double spent = 0; operation.is_repeatable; spent += take.wall) {
    if (take.is_too_short()) {
      take = again(take);
      continue;
    }
    if (is_cold(take)) {
      if (on_any_rank(world, take.wall > spare_seconds_)) {
        take.evidence.is_disturbed = true;
        break;
      }
      spare_seconds_ -= take.wall;
      const double earlier = faults_of(take);
      take = again(take);
      if (2 * faults_of(take) > earlier) own_faults = faults_of(take);  // it maps fresh memory at every call
    } else {
      const bool has_tried_enough = retaken >= min_retakes && spent > retake_seconds;
      if (!take.evidence.is_disturbed || has_tried_enough || on_any_rank(world, take.wall > spare_for_noise())) break;
      spend_on_noise(take.wall);
      take = again(take);
    }
    ++retaken;
  }

  const auto sample_of = [&](const Cost& cost, const Cost& of_first) {
    return Sample{of_all_ranks(world, cost) * (1 / static_cast<double>(take.calls)), world.max(of_first.seconds),
                  retaken, take.evidence};
  };
  Samples samples{sample_of(take.cost, first.cost), {}};
  for (const auto& [name, cost] : take.parts) samples.parts[name] = sample_of(cost, first.parts.at(name));
  return samples;
}

}  // namespace cryptosweep::harness
