#include "kernels/io/mapping.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "kernels/io/system.hpp"

namespace cryptosweep {

// Each constructor delegates, so that the destructor runs if it throws.
Mapping::Mapping(u64 bytes) : Mapping() { map(bytes); }

Mapping::Mapping(const std::filesystem::path& file, u64 bytes) : Mapping() {
  try {
    open_alone(file, O_CREAT | O_EXCL);
    errno = posix_fallocate(descriptor_, 0, static_cast<off_t>(bytes));  // or a full disk would be a signal later
    check_system(errno == 0, "make room for", file);
    map(bytes);
  } catch (...) {
    if (descriptor_ >= 0) unlink(file.c_str());
    throw;
  }
  // The name must outlast a crash as well. Not every file system can sync a folder.
  if (const int folder = open(absolute(file).parent_path().c_str(), O_RDONLY | O_CLOEXEC); folder >= 0) {
    fsync(folder);
    close(folder);
  }
}

Mapping::Mapping(const std::filesystem::path& file) : Mapping() {
  open_alone(file, 0);
  const off_t end = lseek(descriptor_, 0, SEEK_END);
  check_system(end >= 0, "open", file);
  map(end);
}

Mapping::~Mapping() {
  if (!bytes_.empty()) {
    if (descriptor_ < 0) explicit_bzero(bytes_.data(), bytes_.size());
    munmap(bytes_.data(), bytes_.size());
  }
  if (descriptor_ >= 0) close(descriptor_);
}

void Mapping::open_alone(const std::filesystem::path& file, int flags) {
  path_ = file;
  descriptor_ = open(file.c_str(), O_RDWR | O_CLOEXEC | flags, 0600);
  check_system(descriptor_ >= 0, "open", file);
  check_system(flock(descriptor_, LOCK_EX | LOCK_NB) == 0, "be the only user of", file);
}

void Mapping::map(u64 bytes) {
  if (bytes == 0) return;
  const int kind = descriptor_ < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED;
  void* const start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, kind, descriptor_, 0);
  if (start == MAP_FAILED && errno == ENOMEM) throw std::bad_alloc();
  check_system(start != MAP_FAILED, "map", path_);
  bytes_ = {static_cast<u8*>(start), bytes};
  // Reading ahead would join pages into large ones, each of which a small change writes whole.
  madvise(start, bytes, MADV_RANDOM);
  madvise(start, bytes, MADV_DONTDUMP);
}

void Mapping::sync() const {
  if (descriptor_ >= 0) check_system(msync(bytes_.data(), bytes_.size(), MS_SYNC) == 0, "write", path_);
}

u64 Mapping::resident_bytes() const {
  const u64 page = sysconf(_SC_PAGESIZE);
  std::vector<u8> pages(ceil_div(bytes_.size(), page));
  check_system(mincore(bytes_.data(), bytes_.size(), pages.data()) == 0, "count the pages of", path_);
  return page * std::ranges::count_if(pages, [](u8 state) { return (state & 1) != 0; });
}

}  // namespace cryptosweep
