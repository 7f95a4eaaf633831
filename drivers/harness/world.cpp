#include "drivers/harness/world.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "drivers/harness/mpi/transport.hpp"
#include "kernels/core/errors.hpp"

namespace cryptosweep::harness {
namespace {

const Transport* started = nullptr;

bool launched_with_others() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"})
    if (const char* size = std::getenv(name); size != nullptr && std::string_view(size) != "1") return true;
  return false;
}

const Transport* start_mpi() {
  const auto module = std::filesystem::read_symlink("/proc/self/exe").replace_filename("cryptosweep-mpi.so");
  void* library = dlopen(module.c_str(), RTLD_NOW | RTLD_GLOBAL);  // MPI's own plug-ins need its symbols
  void* start = library != nullptr ? dlsym(library, "cryptosweep_start_mpi") : nullptr;
  if (start == nullptr) throw std::runtime_error(concat("cannot load MPI: ", dlerror()));
  return reinterpret_cast<decltype(&cryptosweep_start_mpi)>(start)();
}

}  // namespace

World::World(u64 ranks) {
  if (ranks == 1 && !launched_with_others()) return;
  started = start_mpi();
  rank_ = started->rank();
  size_ = started->size();
  require<std::runtime_error>(size_ == ranks, "ranks=", ranks, " was asked for, but the MPI world size is ", size_,
                              "; the launcher does not match the driver's MPI (under Slurm, see srun --mpi=list)");
}

const World& World::alone() {
  static const World one(nullptr);
  return one;
}

std::string World::library() const { return size_ > 1 ? started->library() : "not used"; }

void World::barrier() const {
  if (size_ > 1) started->barrier();
}

double World::max(double local) const { return size_ > 1 ? started->max(local) : local; }
u64 World::sum(u64 local) const { return size_ > 1 ? started->sum(local) : local; }

void World::broadcast(std::vector<u8>& bytes, u64 from) const {
  if (size_ == 1) return;
  bytes.resize(sum(rank_ == from ? bytes.size() : 0));
  started->broadcast(bytes.data(), bytes.size(), from);
}

void World::gather_items(const void* local, u64 count, u64 item_bytes, void* all) const {
  if (size_ > 1)
    started->gather(local, count, item_bytes, all);
  else if (count > 0)
    std::memcpy(all, local, count * item_bytes);
}

std::vector<std::string> World::gather_lines(const std::string& line) const {
  std::vector<char> own(line.begin(), line.end());
  own.push_back('\n');
  const std::vector<char> all = gather(own);
  std::istringstream text(std::string(all.begin(), all.end()));
  std::vector<std::string> lines;
  for (std::string each; std::getline(text, each);) lines.push_back(each);
  return lines;
}

Communicator World::comm() const {
  return {rank_, size_, [this](std::vector<u8>& bytes, u64 from) { broadcast(bytes, from); },
          [this](const std::vector<u8>& local) { return gather(local); }};
}

void World::finish() const {
  if (size_ > 1) started->finish();
}

void World::abort(int status) {
  if (started != nullptr) started->abort(status);
  std::_Exit(status);
}

}  // namespace cryptosweep::harness
