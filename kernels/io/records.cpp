#include "kernels/io/records.hpp"

#include <algorithm>

#include "kernels/core/parallel.hpp"

namespace cryptosweep {
namespace {

using Sources = std::vector<RecordSource>;
using Sinks = std::vector<RecordSink>;
using Work = std::function<void(RecordBatch&)>;

void stream_one(u64 item, const Sources& sources, const Sinks& sinks, const Work& work) {
  RecordBatch batch{item, 1, {}, {}};
  for (u64 s = 0; s < sources.size(); ++s)
    batch.in.at(s) = Reader([&storage = sources[s].storage, next = sources[s].offset_of(item)](u64 bytes) mutable {
      next += bytes;
      return storage.read(next - bytes, bytes);
    });
  for (u64 s = 0; s < sinks.size(); ++s)
    batch.out.at(s) = Writer([&storage = sinks[s].storage](u64 bytes) { return storage.append(bytes); });
  work(batch);
}

void run_window(u64 first, u64 count, u64 batch_size, const Sources& sources, const Sinks& sinks, const Work& work) {
  std::array<std::vector<const u8*>, 2> in;
  std::array<std::vector<u8*>, 2> out;
  std::vector<u64> offsets(count);
  for (u64 s = 0; s < sources.size(); ++s) {
    for (u64 i = 0; i < count; ++i) offsets[i] = sources[s].offset_of(first + i);
    in.at(s).resize(count);
    sources[s].storage.read(offsets, sources[s].record_bytes, in[s]);
  }
  for (u64 s = 0; s < sinks.size(); ++s) {
    u8* destination = sinks[s].storage.append(count * sinks[s].record_bytes);
    out.at(s).resize(count);
    for (u64 i = 0; i < count; ++i) out[s][i] = destination + i * sinks[s].record_bytes;
  }
  parallel_for(ceil_div(count, batch_size), [&](u64 b) {
    const u64 start = b * batch_size;
    RecordBatch batch{first + start, std::min(batch_size, count - start), {}, {}};
    for (u64 s = 0; s < sources.size(); ++s) batch.in[s] = Reader(std::span(in[s]).subspan(start, batch.count));
    for (u64 s = 0; s < sinks.size(); ++s) batch.out[s] = Writer(std::span(out[s]).subspan(start, batch.count));
    work(batch);
  });
}

}  // namespace

void for_each_batch(u64 items, const Sources& sources, const Sinks& sinks, const Work& work) {
  u64 largest = 1;
  for (const auto& source : sources) largest = std::max(largest, source.record_bytes);
  for (const auto& sink : sinks) largest = std::max(largest, sink.record_bytes);
  if (items <= 1 || largest > window_bytes) {
    for (u64 item = 0; item < items; ++item) stream_one(item, sources, sinks, work);
    return;
  }
  const u64 threads = available_threads();
  const u64 batch_size = std::min({max_batch_size, std::bit_floor(window_bytes / largest), ceil_div(items, threads)});
  const u64 round = batch_size * threads;  // whole rounds, so that no thread idles at a window's end
  const u64 window = std::max(u64{1}, window_bytes / std::max(largest, u64{64}) / round) * round;
  for (u64 first = 0; first < items; first += window)
    run_window(first, std::min(window, items - first), batch_size, sources, sinks, work);
}

}  // namespace cryptosweep
