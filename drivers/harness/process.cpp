#include "drivers/harness/process.hpp"

#include <malloc.h>
#include <omp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <mutex>
#include <thread>

#include "kernels/core/errors.hpp"

namespace cryptosweep::harness {
namespace {

/// The text after "name :" in a file under /proc.
std::string field_of(const char* file, std::string_view name) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);)
    if (const auto start = line.find_first_not_of(" \t", line.find(':') + 1);
        line.starts_with(name) && start != std::string::npos)
      return line.substr(start);
  return "";
}

/// Held while the process waits for its turn.
std::mutex waiting;

}  // namespace

// Not getrusage, whose peak survives exec and so may be the parent's.
u64 peak_memory() { return 1024 * std::stoull(field_of("/proc/self/status", "VmHWM")); }

std::string cpu_model() {
  const std::string name = field_of("/proc/cpuinfo", "model name");
  if (name.empty()) return concat("CPU part ", field_of("/proc/cpuinfo", "CPU part"));
  // Virtual machines give whole generations one name.
  return concat(name, " (family ", field_of("/proc/cpuinfo", "cpu family"), ", model ",
                field_of("/proc/cpuinfo", "model\t"), ")");
}

std::string host_name() {
  char name[256] = {};
  gethostname(name, sizeof name - 1);
  return name;
}

std::string node_name() {
  const char* name = std::getenv("SLURMD_NODENAME");
  return name != nullptr ? name : host_name();
}

void prepare_process() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  // OpenSSL's tables are countless small blocks, which glibc would merge only later, on another step's clock.
  mallopt(M_MXFAST, 0);
}

void watch_memory(u64 limit, std::function<void()> exceeded) {
  std::thread([limit, exceeded = std::move(exceeded)] {
    while (peak_memory() <= limit) {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      const std::lock_guard awake(waiting);
    }
    exceeded();
  }).detach();
}

void with_threads_asleep(const std::function<void()>& wait) {
  waiting.lock();
#pragma omp parallel
  {
    omp_get_thread_num() == 0 ? wait() : waiting.lock();
    waiting.unlock();
  }
}

std::vector<int> allowed_cpus() {
  cpu_set_t allowed;
  require<std::runtime_error>(sched_getaffinity(0, sizeof allowed, &allowed) == 0, "cannot read this process's CPUs");
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu)
    if (CPU_ISSET(cpu, &allowed)) cpus.push_back(cpu);
  return cpus;
}

u64 start_threads(u64 threads, const std::vector<int>& cores) {
  omp_set_dynamic(0);
  omp_set_max_active_levels(1);
  omp_set_num_threads(static_cast<int>(threads));
  u64 seen = 0;
  u64 unpinned = 0;
#pragma omp parallel reduction(+ : seen, unpinned)
  {
    ++seen;
    if (!cores.empty()) {
      cpu_set_t own;
      CPU_ZERO(&own);
      CPU_SET(cores[omp_get_thread_num()], &own);
      if (sched_setaffinity(0, sizeof own, &own) != 0) ++unpinned;
    }
  }
  require<std::runtime_error>(unpinned == 0, "cannot pin a thread to its core");
  return seen;
}

}  // namespace cryptosweep::harness
