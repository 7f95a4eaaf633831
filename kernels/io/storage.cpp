#include "kernels/io/storage.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>

#include "kernels/core/parallel.hpp"
#include "kernels/io/system.hpp"

namespace cryptosweep {
namespace {

/// Each thread moves the share of a window that it also computes on. Were one thread to move it all,
/// the others would have to win their lines back from its cache, which can halve their speed.
template <class Move>
void in_shares(u64 bytes, const Move& move) {
  const u64 shares = bytes < window_bytes / 64 ? 1 : available_threads();
  parallel_for(shares, [&](u64 share) { move(bytes * share / shares, bytes * (share + 1) / shares); });
}

}  // namespace

class Storage::DiskUse {
 public:
  explicit DiskUse(Storage& storage) : storage_(storage) { storage_.entering_disk(); }
  DiskUse(const DiskUse&) = delete;
  DiskUse& operator=(const DiskUse&) = delete;
  ~DiskUse() { storage_.leaving_disk(); }

 private:
  Storage& storage_;
};

Storage::Storage(std::filesystem::path scratch) : path_(std::move(scratch)) {}

Storage::Storage(const std::filesystem::path& file, Mode mode) : path_(file), named_(true) {
  const int flags = mode == Mode::read ? O_RDONLY : mode == Mode::update ? O_RDWR : O_RDWR | O_CREAT | O_TRUNC;
  descriptor_ = open(file.c_str(), flags | O_CLOEXEC, 0600);
  check_system(descriptor_ >= 0, "open", file);
  const bool locked = mode != Mode::update || flock(descriptor_, LOCK_EX) == 0;
  const off_t end = locked ? lseek(descriptor_, 0, SEEK_END) : -1;
  if (end < 0) close(descriptor_);
  check_system(end >= 0, "open", file);
  on_disk_ = end;
}

Storage::~Storage() {
  if (descriptor_ >= 0) close(descriptor_);
}

void Storage::clear() {
  if (named_) check_system(ftruncate(descriptor_, 0) == 0, "empty", path_);
  on_disk_ = buffered_ = 0;
}

void Storage::keep_in_memory(u64 bytes) {
  clear();
  reserve(bytes);
}

void Storage::reserve(u64 bytes) {
  if (buffer_ && bytes <= capacity_) return;
  buffer_.reset();
  capacity_ = std::max(bytes, window_bytes + window_bytes / 16);  // a window and the header before it
  buffer_ = std::make_unique_for_overwrite<u8[]>(capacity_);
}

u8* Storage::append(u64 bytes) {
  if (buffered_ + bytes > capacity_) flush();
  reserve(bytes);
  buffered_ += bytes;
  return buffer_.get() + buffered_ - bytes;
}

void Storage::append(std::span<const u8> bytes) { std::ranges::copy(bytes, append(bytes.size())); }

void Storage::flush() {
  if (buffered_ == 0) return;
  const DiskUse use(*this);
  if (descriptor_ < 0) {
    // Unlinked at once, so that no way of dying leaves it behind.
    std::string name = path_ / "cryptosweep-XXXXXX";
    descriptor_ = mkostemp(name.data(), O_CLOEXEC);
    check_system(descriptor_ >= 0 && unlink(name.c_str()) == 0, "make a scratch file in", path_);
  }
  write_at(on_disk_, buffer_.get(), buffered_);
  on_disk_ += buffered_;
  buffered_ = 0;
}

void Storage::overwrite(u64 offset, std::span<const u8> bytes) {
  require<CorruptObject>(offset <= size() && bytes.size() <= size() - offset, "the object is truncated");
  if (!named_ && on_disk_ == 0) {
    std::ranges::copy(bytes, buffer_.get() + offset);
    return;
  }
  flush();
  const DiskUse use(*this);
  write_at(offset, bytes.data(), bytes.size());
  if (named_) check_system(fdatasync(descriptor_) == 0, "write", path_);
}

void Storage::read(std::span<const u64> offsets, u64 bytes, std::span<const u8*> found) {
  for (const u64 offset : offsets)
    require<CorruptObject>(offset <= size() && bytes <= size() - offset, "the object is truncated");
  if (on_disk_ == 0) {
    for (u64 i = 0; i < offsets.size(); ++i) found[i] = buffer_.get() + offsets[i];
    return;
  }
  flush();
  const DiskUse use(*this);
  reserve(offsets.size() * bytes);
  for (u64 i = 0, run = 0; i < offsets.size(); ++i) {
    found[i] = buffer_.get() + i * bytes;
    if (i + 1 < offsets.size() && offsets[i + 1] == offsets[i] + bytes) continue;  // neighbours share one call
    read_at(offsets[run], buffer_.get() + run * bytes, (i + 1 - run) * bytes);
    run = i + 1;
  }
}

const u8* Storage::read(u64 offset, u64 bytes) {
  const u8* found = nullptr;
  read({&offset, 1}, bytes, {&found, 1});
  return found;
}

void Storage::write_at(u64 offset, const u8* bytes, u64 count) {
  in_shares(count, [&](u64 done, u64 end) {
    while (done < end) {
      const ssize_t written = pwrite(descriptor_, bytes + done, end - done, static_cast<off_t>(offset + done));
      check_system(written >= 0, "write to", path_);
      done += written;
    }
  });
}

void Storage::read_at(u64 offset, u8* bytes, u64 count) {
  in_shares(count, [&](u64 done, u64 end) {
    while (done < end) {
      const ssize_t got = pread(descriptor_, bytes + done, end - done, static_cast<off_t>(offset + done));
      check_system(got >= 0, "read", path_);
      require<CorruptObject>(got > 0, "the object is truncated");
      done += got;
    }
  });
}

}  // namespace cryptosweep
