#pragma once

#include <filesystem>
#include <span>

#include "kernels/core/block.hpp"

namespace cryptosweep {

/// Bytes that are changed in place, in memory or in a file. A file has one user at a time.
/// Failures of the disk, and a file in use, throw std::system_error.
class Mapping {
 public:
  /// Maps zeros in memory, which are wiped at the end.
  explicit Mapping(u64 bytes);
  /// Maps a new file of zeros that only its owner may read. Its space is allocated now, and no file is ever replaced.
  Mapping(const std::filesystem::path& file, u64 bytes);
  /// Maps an existing file.
  explicit Mapping(const std::filesystem::path& file);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  std::span<u8> bytes() const { return bytes_; }
  /// In a file, all changes so far are durable on return.
  void sync() const;
  /// The mapping's resident memory now, in whole pages.
  u64 resident_bytes() const;

 private:
  Mapping() = default;
  void open_alone(const std::filesystem::path& file, int flags);
  void map(u64 bytes);

  std::filesystem::path path_;
  int descriptor_ = -1;
  std::span<u8> bytes_;
};

}  // namespace cryptosweep
