#include "drivers/harness/stopwatch.hpp"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <omp.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>

namespace cryptosweep::harness {
namespace {

/// Reading the clocks makes them disagree by this much, which would condemn every operation of a few microseconds.
constexpr double clock_slack = 5e-6;

double seconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

rusage usage_of(int who) {
  rusage usage{};
  getrusage(who, &usage);
  return usage;
}

struct HardwareCounters {
  EventCounter cycles{PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES};
  EventCounter instructions{PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS};
};

const HardwareCounters& hardware() {
  static const HardwareCounters counters;
  return counters;
}

/// All but the seconds.
Cost read_counters() {
  const rusage usage = usage_of(RUSAGE_SELF);
  return {.cpu_seconds = process_cpu_seconds(),
          .cycles = hardware().cycles.count(),
          .instructions = hardware().instructions.count(),
          .page_faults = static_cast<double>(usage.ru_minflt + usage.ru_majflt)};
}

/// How long this thread has stood in its core's queue: the second number of schedstat, in nanoseconds.
double queued_seconds() {
  thread_local const int descriptor = open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
  char text[128] = {};
  if (pread(descriptor, text, sizeof text - 1, 0) <= 0) return 0;
  char* second = nullptr;
  std::strtoull(text, &second, 10);
  return 1e-9 * static_cast<double>(std::strtoull(second, nullptr, 10));
}

}  // namespace

double now() { return seconds_on(CLOCK_MONOTONIC); }
double process_cpu_seconds() { return seconds_on(CLOCK_PROCESS_CPUTIME_ID); }

EventCounter::EventCounter(u32 type, u64 event) {
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = type;
  attributes.config = event;
  attributes.inherit = 1;
  attributes.pinned = 1;  // an event that shared its counter with others would count only part of the time
  attributes.exclude_kernel = 1;
  attributes.exclude_hv = 1;
  descriptor_ = static_cast<int>(syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
}

EventCounter::~EventCounter() {
  if (descriptor_ >= 0) close(descriptor_);
}

double EventCounter::count() const {
  u64 events = 0;
  return descriptor_ >= 0 && read(descriptor_, &events, sizeof events) > 0 ? static_cast<double>(events) : 0;
}

void start_counters() { hardware(); }

Cost& Cost::operator+=(const Cost& other) {
  seconds += other.seconds;
  cpu_seconds += other.cpu_seconds;
  cycles += other.cycles;
  instructions += other.instructions;
  page_faults += other.page_faults;
  return *this;
}

Cost operator*(Cost cost, double factor) {
  for (double* each : {&cost.seconds, &cost.cpu_seconds, &cost.cycles, &cost.instructions, &cost.page_faults})
    *each *= factor;
  return cost;
}

void Stopwatch::start() {
  is_running_ = true;
  started_ = read_counters();
  started_.seconds = now();
}

void Stopwatch::stop() {
  const double end = now();
  Cost ended = read_counters();
  ended.seconds = end;
  total_ += ended - started_;
  is_running_ = false;
}

std::vector<PreemptionWatch::ThreadTimes> PreemptionWatch::read_threads() {
  std::vector<ThreadTimes> threads(omp_get_max_threads());
#pragma omp parallel
  {
    ThreadTimes& own = threads[omp_get_thread_num()];
    own.sleeps = usage_of(RUSAGE_THREAD).ru_nvcsw;
    own.cpu = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    own.wall = now();
    own.queued = queued_seconds();
  }
  return threads;
}

PreemptionWatch::PreemptionWatch() : process_cpu_(process_cpu_seconds()), threads_(read_threads()) {}

double PreemptionWatch::lost_share() const {
  const std::vector<ThreadTimes> later = read_threads();
  // An operation may have threads of its own, as a TLS server does, and waiting for those is part of it.
  double helpers_cpu = process_cpu_seconds() - process_cpu_;
  for (u64 i = 0; i < later.size(); ++i) helpers_cpu -= later[i].cpu - threads_[i].cpu;

  double most = 0;
  for (u64 i = 0; i < later.size(); ++i) {
    const ThreadTimes& first = threads_[i];
    const ThreadTimes& last = later[i];
    const double wall = last.wall - first.wall;
    // Missing CPU time also shows what a hypervisor took, but says nothing of a thread that chose to sleep.
    const double lost = last.sleeps == first.sleeps ? wall - (last.cpu - first.cpu)
                                                    : last.queued - first.queued - std::max(helpers_cpu, 0.0);
    if (lost > clock_slack) most = std::max(most, lost / wall);
  }
  return most;
}

}  // namespace cryptosweep::harness
