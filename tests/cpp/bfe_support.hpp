#pragma once

// These tests are compiled for each width of the curves.

#include <linux/magic.h>
#include <pthread.h>
#include <sys/vfs.h>

#include <fstream>
#include <thread>

#include "drivers/bfe/schemes/constructions.hpp"
#include "tests/cpp/on_curve.hpp"

namespace cryptosweep::testing {

/// The key of a slot that holds these points.
inline std::vector<u8> slot_key_of(std::vector<pairing::G1> points) {
  Archive archive;
  archive.items(pairing::group1, points, points.size());
  return archive.written();
}

/// An unused file name, whose file is removed at the end.
struct ScratchFile {
  ~ScratchFile() { std::filesystem::remove(path); }

  std::vector<u8> bytes() const {
    Storage stored(path, Storage::Mode::read);
    return contents(stored);
  }
  void write(const std::vector<u8>& bytes) const {
    std::ofstream(path, std::ios::binary).write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  }

  std::filesystem::path path = std::filesystem::temp_directory_path() / concat("bfe-", Prg::from_system().block(0).lo);
};

inline bool contains(std::span<const u8> whole, std::span<const u8> part) {
  return memmem(whole.data(), whole.size(), part.data(), part.size()) != nullptr;
}

/// The kilobytes of a mapping that are changed and not yet on the disk.
inline u64 unsynced(const Mapping& mapping) {
  std::ifstream regions("/proc/self/smaps");
  const std::string start = concat(std::hex, reinterpret_cast<std::uintptr_t>(mapping.bytes().data()), "-");
  u64 kilobytes = 0;
  std::string line;
  while (std::getline(regions, line) && !line.starts_with(start)) {
  }
  while (std::getline(regions, line) && !line.starts_with("VmFlags"))
    if (line.starts_with("Shared_Dirty:") || line.starts_with("Private_Dirty:"))
      kilobytes += std::stoull(line.substr(line.find(':') + 1));
  return kilobytes;
}

/// False in a memory file system.
inline bool scratch_can_sync() {
  struct statfs disk{};
  return statfs(std::filesystem::temp_directory_path().c_str(), &disk) == 0 && disk.f_type != TMPFS_MAGIC;
}

/// How many of so many threads succeed.
inline u64 winners_of_race(u64 threads, const std::function<bool()>& attempt) {
  std::atomic<u64> winners = 0;
  {
    std::vector<std::jthread> racing;
    for (u64 i = 0; i < threads; ++i) racing.emplace_back([&] { winners += attempt() ? 1 : 0; });
  }
  return winners;
}

/// Looks for a secret in all of this process's writable memory, without holding a copy that it could find.
class SecretSearch {
 public:
  /// Adds a secret, of which the first 32 bytes count. The caller wipes its own.
  void add(const void* secret) {
    auto& inverted = inverted_.emplace_back();
    for (u64 i = 0; i < inverted.size(); ++i) inverted[i] = ~static_cast<const u8*>(secret)[i];
  }

  u64 copies() const {
    u64 found = 0;
    std::ifstream regions("/proc/self/maps");
    for (std::string line; std::getline(regions, line);) {
      u8* start = nullptr;
      u8* end = nullptr;
      char mode[5] = {};
      if (std::sscanf(line.c_str(), "%p-%p %4s", reinterpret_cast<void**>(&start), reinterpret_cast<void**>(&end),
                      mode) != 3 ||
          mode[0] != 'r' || mode[1] != 'w')
        continue;
      for (const auto& inverted : inverted_)
        for (u8* at = start;
             (at = static_cast<u8*>(std::memchr(at, static_cast<u8>(~inverted[0]), end - at))) != nullptr; ++at) {
          u64 same = 0;
          while (same < inverted.size() && at + same < end && (at[same] ^ inverted[same]) == 0xff) ++same;
          found += same == inverted.size() ? 1 : 0;
        }
    }
    return found;
  }

 private:
  std::vector<std::array<u8, 32>> inverted_;
};

/// How many bytes that are not zero `work` leaves on a fresh stack, below its first frames.
inline i64 bytes_left_on_stack(std::function<void()> work) {
  constexpr i64 first_frames = 16 << 10;
  const Mapping stack(4 << 20);
  const u8* top = nullptr;
  std::function<void()> noting_top = [&] {
    top = static_cast<const u8*>(__builtin_frame_address(0));
    work();
  };
  const auto call = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_t thread;
  require(pthread_attr_init(&attributes) == 0 &&
              pthread_attr_setstack(&attributes, stack.bytes().data(), stack.bytes().size()) == 0 &&
              pthread_create(&thread, &attributes, call, &noting_top) == 0 && pthread_join(thread, nullptr) == 0,
          "cannot start a thread");
  pthread_attr_destroy(&attributes);
  return std::count_if<const u8*>(stack.bytes().data(), top - first_frames, [](u8 byte) { return byte != 0; });
}

}  // namespace cryptosweep::testing
