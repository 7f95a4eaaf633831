#include "drivers/harness/leases.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace cryptosweep::harness {

bool Leases::lock(const std::string& name, int operation) {
  const int descriptor = open((folder_ / name).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
  if (descriptor < 0) return true;
  descriptors_[name] = descriptor;
  return flock(descriptor, operation) == 0;
}

std::set<std::string> Leases::take(const std::set<std::string>& cores) {
  if (folder_.empty()) return {};
  mkdir(folder_.c_str(), 0700);
  lock("choosing", LOCK_EX);
  std::set<std::string> busy;
  for (const std::string& core : cores)
    if (!lock(core, LOCK_EX | LOCK_NB)) busy.insert(core);
  return busy;
}

void Leases::keep(const std::set<std::string>& cores) {
  // A core's name starts with a digit, so "choosing" is given back last.
  std::erase_if(descriptors_, [&](const auto& held) {
    if (cores.contains(held.first)) return false;
    close(held.second);
    return true;
  });
}

}  // namespace cryptosweep::harness
