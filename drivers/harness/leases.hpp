#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace cryptosweep::harness {

/// The locks of execution/cores.py, which keep a user's points on different cores where Slurm confines no job.
/// It never waits for a core, because the point's budget is running, and ranks on other nodes hold theirs.
class Leases {
 public:
  /// With an empty `folder`, or one that cannot be used, every core seems free.
  explicit Leases(std::filesystem::path folder) : folder_(std::move(folder)) {}
  Leases(const Leases&) = delete;
  Leases& operator=(const Leases&) = delete;
  ~Leases() { keep({}); }

  /// Takes all of `cores` that are free, and returns the others. No other process can choose until keep().
  std::set<std::string> take(const std::set<std::string>& cores);
  /// Gives back all but `cores`.
  void keep(const std::set<std::string>& cores);

 private:
  /// False only if another process holds the lock.
  bool lock(const std::string& name, int operation);

  std::filesystem::path folder_;
  std::map<std::string, int> descriptors_;
};

}  // namespace cryptosweep::harness
