#include "drivers/harness/objects.hpp"

#include <algorithm>
#include <format>
#include <functional>
#include <optional>

#include "kernels/core/openssl.hpp"
#include "kernels/io/envelope.hpp"
#include "kernels/io/records.hpp"

namespace cryptosweep::harness {
namespace {

/// Hands rank 0 each rank's `own_bytes` in order, a window at a time; piece(offset, bytes) finds them.
void stream_to_root(const World& world, u64 own_bytes, const std::function<const u8*(u64, u64)>& piece,
                    const std::function<void(std::span<const u8>)>& receive) {
  const std::vector<u64> sizes = world.gather(std::vector{own_bytes});
  std::vector<u8> window;
  for (u64 rank = 0; rank < sizes.size(); ++rank)
    for (u64 done = 0; done < sizes[rank]; done += window_bytes) {
      if (rank == world.rank()) {
        const u64 bytes = std::min(window_bytes, own_bytes - done);
        const u8* found = piece(done, bytes);
        window.assign(found, found + bytes);
      }
      if (rank != 0) world.broadcast(window, rank);
      if (world.rank() == 0) receive(window);
    }
}

}  // namespace

u64 whole_size(Storage& object, const World& world) {
  const u64 header = Envelope::read(object).header_bytes;
  return header + world.sum(object.size() - header);
}

std::string digest_of(Storage& object, const World& world) {
  const Envelope envelope = Envelope::read(object);
  Sha256 whole;
  whole.add({object.read(0, envelope.header_bytes), envelope.header_bytes});
  const u64 size = envelope.record_bytes;
  std::vector<Sha256Digest> hashes(size == 0 ? 0 : (object.size() - envelope.header_bytes) / size);
  for_each_batch(hashes.size(), {{object, envelope.header_bytes, size}}, {}, [&](RecordBatch& batch) {
    std::vector<Sha256> records(batch.count);
    for (u64 done = 0; done < size; done += window_bytes) {
      const u64 bytes = std::min(window_bytes, size - done);
      const auto places = batch.in[0].take(bytes);
      for (u64 i = 0; i < batch.count; ++i) records[i].add({places[i], bytes});
    }
    for (u64 i = 0; i < batch.count; ++i) hashes[batch.first + i] = records[i].finish();
  });
  stream_to_root(
      world, hashes.size() * sizeof(Sha256Digest),
      [&](u64 offset, u64) { return reinterpret_cast<const u8*>(hashes.data()) + offset; },
      [&](std::span<const u8> bytes) { whole.add(bytes); });
  std::string hex;
  for (const u8 byte : whole.finish()) hex += std::format("{:02x}", byte);
  return hex;
}

void write_whole(Storage& object, const World& world, const std::filesystem::path& file) {
  const u64 skipped = world.rank() == 0 ? 0 : Envelope::read(object).header_bytes;
  const std::filesystem::path partial = file.string() + ".partial";
  std::optional<Storage> out;
  if (world.rank() == 0) out.emplace(partial, Storage::Mode::create);
  stream_to_root(
      world, object.size() - skipped, [&](u64 offset, u64 bytes) { return object.read(skipped + offset, bytes); },
      [&](std::span<const u8> bytes) { out->append(bytes); });
  if (!out) return;
  out->flush();
  std::filesystem::rename(partial, file);
}

}  // namespace cryptosweep::harness
