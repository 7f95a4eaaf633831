#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace cryptosweep::harness {

/// This machine's CPUs, as sysfs describes them. execution/topology.py reads the same for a local point, and must tell
/// speeds apart alike.
class Topology {
 public:
  explicit Topology(std::filesystem::path devices = "/sys/devices");

  /// A name that the hardware threads of one physical core share.
  std::string core(int cpu) const;
  int socket(int cpu) const;
  /// 0 for the fastest kind of core, 1 for the next, and so on.
  int tier(int cpu) const;
  /// "fast", "medium" or "slow" on a hybrid CPU, and else empty.
  std::string kind(int cpu) const;
  /// What sets its frequency; empty where the kernel does not, as in a virtual machine.
  std::string governor(int cpu) const;

 private:
  std::filesystem::path devices_;
  std::map<int, int> tiers_;
  int last_tier_ = 0;
};

}  // namespace cryptosweep::harness
