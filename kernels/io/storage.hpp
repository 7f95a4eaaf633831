#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "kernels/core/block.hpp"

namespace cryptosweep {

/// How many bytes of a large object are worked on at a time.
inline constexpr u64 window_bytes = u64{4} << 20;

/// The bytes of one stored object. It stays in memory up to a window, and beyond that streams
/// through a file. A returned pointer is valid until the next call. Not for concurrent use.
/// Failures of the disk throw std::system_error.
class Storage {
 public:
  enum class Mode : u8 {
    read,    ///< an existing file
    update,  ///< an existing file, which may be changed; locked against other updaters
    create,  ///< a new or emptied file that only its owner may read; call flush() when done
  };

  /// A nameless object, which overflows into the directory `scratch`.
  explicit Storage(std::filesystem::path scratch = std::filesystem::temp_directory_path());
  Storage(const std::filesystem::path& file, Mode mode);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  virtual ~Storage();

  u64 size() const { return on_disk_ + buffered_; }
  void clear();
  /// Empties the object, and keeps its first `bytes` bytes off the disk from now on.
  void keep_in_memory(u64 bytes);
  /// Appends `bytes` bytes, and returns them for the caller to fill.
  u8* append(u64 bytes);
  void append(std::span<const u8> bytes);
  /// Changes existing bytes. In a named file they are durable on return.
  void overwrite(u64 offset, std::span<const u8> bytes);
  /// found[i] points at the `bytes` bytes from offsets[i]. Throws CorruptObject past the end.
  void read(std::span<const u64> offsets, u64 bytes, std::span<const u8*> found);
  const u8* read(u64 offset, u64 bytes);
  void flush();

 protected:
  /// These hooks bracket every use of the disk, so that a harness can stop its clock.
  virtual void entering_disk() {}
  virtual void leaving_disk() {}

 private:
  class DiskUse;
  void reserve(u64 bytes);
  void write_at(u64 offset, const u8* bytes, u64 count);
  void read_at(u64 offset, u8* bytes, u64 count);

  std::filesystem::path path_;
  bool named_ = false;
  int descriptor_ = -1;
  std::unique_ptr<u8[]> buffer_;
  u64 capacity_ = 0;
  u64 on_disk_ = 0;
  u64 buffered_ = 0;  ///< the object's tail, after on_disk_
};

}  // namespace cryptosweep
