#include "drivers/harness/topology.hpp"

#include <algorithm>
#include <fstream>
#include <set>
#include <vector>

#include "kernels/core/errors.hpp"

namespace cryptosweep::harness {
namespace {

using std::filesystem::path;

/// A favoured core's turbo is up to an eighth above its neighbours', and a dense or little core is a quarter below.
constexpr double same_kind_ratio = 0.85;

/// `absent` for a file that this kernel or this CPU does not have.
template <class T>
T fact_of(const path& devices, int cpu, const char* name, T absent) {
  T value;
  return std::ifstream(devices / concat("system/cpu/cpu", cpu) / name) >> value ? value : absent;
}

/// Of a list such as 0-3,8.
std::set<int> numbers_in(const path& file) {
  std::set<int> numbers;
  std::ifstream list(file);
  for (int first = 0; list >> first; list.ignore()) {
    int last = first;
    if (list.peek() == '-') list.ignore() >> last;
    for (int number = first; number <= last; ++number) numbers.insert(number);
  }
  return numbers;
}

/// Arm states capacities. AMD's dense cores show only in their top frequency.
std::map<int, double> speeds_of(const path& devices, const std::set<int>& cpus) {
  for (const char* name : {"cpu_capacity", "cpufreq/cpuinfo_max_freq"}) {
    std::map<int, double> speeds;
    std::set<double> distinct;
    for (const int cpu : cpus) distinct.insert(speeds[cpu] = fact_of(devices, cpu, name, -1.0));
    if (distinct.size() > 1 && !distinct.contains(-1)) return speeds;
  }
  return {};
}

}  // namespace

Topology::Topology(path devices) : devices_(std::move(devices)) {
  const std::set<int> online = numbers_in(devices_ / "system/cpu/online");
  // Intel's P cores, whose clock may be near the E cores'.
  const std::set<int> performance = numbers_in(devices_ / "cpu_core/cpus");
  std::map<int, double> speeds = speeds_of(devices_, online);
  std::vector<int> ordered(online.begin(), online.end());
  std::ranges::sort(ordered, std::greater(),
                    [&](int cpu) { return std::pair(performance.contains(cpu), speeds[cpu]); });
  for (std::size_t i = 1; i < ordered.size(); ++i) {
    const int faster = ordered[i - 1];
    const int cpu = ordered[i];
    if (performance.contains(cpu) != performance.contains(faster) || speeds[cpu] < same_kind_ratio * speeds[faster])
      ++last_tier_;
    tiers_[cpu] = last_tier_;
  }
}

std::string Topology::core(int cpu) const {
  return fact_of(devices_, cpu, "topology/thread_siblings_list", std::to_string(cpu));
}

int Topology::socket(int cpu) const { return fact_of(devices_, cpu, "topology/physical_package_id", 0); }

int Topology::tier(int cpu) const { return tiers_.contains(cpu) ? tiers_.at(cpu) : 0; }

std::string Topology::kind(int cpu) const {
  if (last_tier_ == 0) return "";
  if (tier(cpu) == 0) return "fast";
  return tier(cpu) == last_tier_ ? "slow" : "medium";
}

std::string Topology::governor(int cpu) const {
  return fact_of(devices_, cpu, "cpufreq/scaling_governor", std::string());
}

}  // namespace cryptosweep::harness
