#pragma once

// Takes samples on a machine that may be busy. docs/measuring.md has the method.

#include <functional>
#include <map>

#include "drivers/harness/sample.hpp"
#include "drivers/harness/sibling_probe.hpp"
#include "drivers/harness/world.hpp"

namespace cryptosweep::harness {

using Work = std::function<void()>;

struct Operation {
  std::string name;  ///< tells its later samples from its first
  Work call;
  /// Runs off the clock before each stretch of calls but the first, to free what the last one made.
  Work tidy = nullptr;
  bool is_repeatable = true;
};

/// A sample, and those of the parts that its operation marked.
struct Samples {
  Sample whole;
  std::map<std::string, Sample> parts;
};

/// Says when to try something that may be futile: always until it has failed some times in a row, and then seldom.
class Backoff {
 public:
  bool is_due() const { return failures_ < period || failures_ % period == 0; }
  /// For each occasion, whether or not it was tried.
  void note(bool is_success) { failures_ = is_success ? 0 : failures_ + 1; }

 private:
  static constexpr u64 period = 16;
  u64 failures_ = 0;
};

class Sampler {
 public:
  /// No more than `spare_seconds` go to waiting and retaking.
  Sampler(Probe probe, double spare_seconds) : probe_(std::move(probe)), spare_seconds_(spare_seconds) {}

  /// All ranks of `world` must call this together.
  Samples take(const Operation& operation, const World& world);

  /// These are for the operation to call. At any other time they only do the work.
  void off_clock(const Work& work);
  void part(const std::string& name, const Work& work, double share);
  /// off_clock() in two halves: pause() says whether to resume().
  bool pause();
  void resume() { stopwatch_.start(); }

  Probe& probe() { return probe_; }

 private:
  /// The calls that make up one try at a sample, with this rank's costs.
  struct Take {
    bool is_too_short() const;

    u64 calls = 0;
    double seconds = 0;  ///< of the slowest rank
    double wall = 0;     ///< the same, with what was off the clock
    Cost cost;
    std::map<std::string, Cost> parts;
    Evidence evidence;
  };

  Take clocked(const Operation& operation, const World& world, u64 calls);
  Take watched(const Operation& operation, const World& world, u64 calls);
  Evidence wait_for_quiet();
  double probe_when_settled(double further_patience);
  double spare_for_noise() const;
  void spend_on_noise(double seconds);

  Probe probe_;
  SiblingProbe sibling_probe_;
  Backoff settling_;      ///< a core that stays slow, as when its clock is down, is not waited for at every probe
  double spare_seconds_;  ///< what is left of them
  Stopwatch stopwatch_;
  std::map<std::string, Cost> parts_;
  /// The page faults of one call that retaking did not remove, for each operation that has run.
  std::map<std::string, double> own_faults_;
  double worked_seconds_ = 0;
  double noise_seconds_ = 0;
};

}  // namespace cryptosweep::harness
