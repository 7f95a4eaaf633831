#pragma once

#include <array>
#include <functional>
#include <vector>

#include "kernels/io/storage.hpp"

namespace cryptosweep {

/// The most records that one thread works on side by side.
inline constexpr u64 max_batch_size = 16;

/// Walks through the records of one batch in step, from their first byte to their last.
template <class Byte>
class Cursor {
 public:
  using Pointers = std::array<Byte*, max_batch_size>;

  Cursor() = default;
  /// A cursor over records that are in memory.
  explicit Cursor(std::span<Byte* const> records) : count_(records.size()) {
    for (u64 i = 0; i < count_; ++i) next_[i] = records[i];
  }
  /// A cursor over one record, which `stream` hands out piece by piece.
  explicit Cursor(std::function<Byte*(u64)> stream) : stream_(std::move(stream)) {}

  /// The next `bytes` bytes of each record, valid until the next call.
  /// Ask for about a window at most, or a streamed record ends up in memory after all.
  Pointers take(u64 bytes) {
    if (stream_) return {stream_(bytes)};
    const Pointers taken = next_;
    for (u64 i = 0; i < count_; ++i) next_[i] += bytes;
    return taken;
  }

 private:
  Pointers next_{};
  u64 count_ = 0;
  std::function<Byte*(u64)> stream_;
};

using Reader = Cursor<const u8>;
using Writer = Cursor<u8>;

/// Records to read. Work item i reads record picks[i], or record i if there are no picks.
struct RecordSource {
  Storage& storage;
  u64 header_bytes;
  u64 record_bytes;
  std::span<const u64> picks = {};

  u64 offset_of(u64 item) const { return header_bytes + (picks.empty() ? item : picks[item]) * record_bytes; }
};

/// Records to append, one for each work item.
struct RecordSink {
  Storage& storage;
  u64 record_bytes;
};

/// The work items [first, first + count), with a cursor for each source and each sink.
struct RecordBatch {
  u64 first = 0;
  u64 count = 0;
  std::array<Reader, 2> in;
  std::array<Writer, 2> out;
};

/// Calls `work` on batches that cover [0, items), with at most two sources and two sinks, all distinct.
/// Small records are spread over the threads, a window at a time. A large or lone record is
/// streamed on the calling thread, which leaves the others to `work`. Memory never grows with `items`.
void for_each_batch(u64 items, const std::vector<RecordSource>& sources, const std::vector<RecordSink>& sinks,
                    const std::function<void(RecordBatch&)>& work);

}  // namespace cryptosweep
