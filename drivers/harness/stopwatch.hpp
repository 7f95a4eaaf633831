#pragma once

// What a stretch of work costs, by the clock and by the kernel's counters.

#include <vector>

#include "kernels/core/block.hpp"

namespace cryptosweep::harness {

/// Seconds on a clock that never jumps.
double now();
double process_cpu_seconds();

/// One of the kernel's performance events, counted in user space for this thread and all that it starts later.
class EventCounter {
 public:
  EventCounter(u32 type, u64 event);
  EventCounter(const EventCounter&) = delete;
  EventCounter& operator=(const EventCounter&) = delete;
  ~EventCounter();

  /// Always 0 where the kernel refuses the event, as most virtual machines do.
  double count() const;

 private:
  int descriptor_;
};

/// Starts counting cycles and instructions. Threads that exist already are left out.
void start_counters();

/// The cost of some work to this whole process.
struct Cost {
  Cost& operator+=(const Cost& other);
  friend Cost operator*(Cost cost, double factor);
  friend Cost operator-(Cost a, const Cost& b) { return a += b * -1; }

  double seconds = 0;
  double cpu_seconds = 0;
  double cycles = 0;
  double instructions = 0;
  double page_faults = 0;
};

/// Adds up what is spent between start() and stop(). Reading the counters is left out of the seconds.
class Stopwatch {
 public:
  void start();
  void stop();
  bool is_running() const { return is_running_; }
  /// Up to the last stop().
  const Cost& total() const { return total_; }

 private:
  bool is_running_ = false;
  Cost started_;
  Cost total_;
};

/// Watches OpenMP's threads for time in which they wanted their cores and something else had them.
class PreemptionWatch {
 public:
  PreemptionWatch();
  /// The most that one thread has lost since the watch began, as a share of that time.
  double lost_share() const;

 private:
  struct ThreadTimes {
    double wall;
    double cpu;
    double queued;
    long sleeps;
  };
  static std::vector<ThreadTimes> read_threads();

  double process_cpu_;
  std::vector<ThreadTimes> threads_;
};

}  // namespace cryptosweep::harness
