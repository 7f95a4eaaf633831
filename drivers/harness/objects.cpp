#include "drivers/harness/objects.hpp"

#include <algorithm>
#include <functional>
#include <optional>

#include "kernels/core/openssl.hpp"
#include "kernels/io/envelope.hpp"
#include "kernels/io/records.hpp"

namespace cryptosweep::harness {
namespace {

std::vector<Sha256Digest> hashes_of(Storage& object, const Envelope& envelope, u64 first, u64 count) {
  const u64 size = envelope.record_bytes;
  std::vector<Sha256Digest> hashes(count);
  for_each_batch(count, {{object, envelope.header_bytes + first * size, size}}, {}, [&](RecordBatch& batch) {
    std::vector<Sha256> records(batch.count);
    for (u64 done = 0; done < size; done += window_bytes) {
      const u64 bytes = std::min(window_bytes, size - done);
      const auto pointers = batch.in[0].take(bytes);
      for (u64 i = 0; i < batch.count; ++i) records[i].add({pointers[i], bytes});
    }
    for (u64 i = 0; i < batch.count; ++i) hashes[batch.first + i] = records[i].finish();
  });
  return hashes;
}

}  // namespace

void stream_to_root(const World& world, u64 local_bytes, const std::function<const u8*(u64, u64)>& piece,
                    const std::function<void(std::span<const u8>)>& receive) {
  const std::vector<u64> sizes = world.gather(std::vector{local_bytes});
  std::vector<u8> window;
  for (u64 rank = 0; rank < sizes.size(); ++rank)
    for (u64 done = 0; done < sizes[rank]; done += window_bytes) {
      if (rank == world.rank()) {
        const u64 bytes = std::min(window_bytes, local_bytes - done);
        const u8* found = piece(done, bytes);
        window.assign(found, found + bytes);
      }
      if (rank != 0) world.broadcast(window, rank);
      if (world.rank() == 0) receive(window);
      explicit_bzero(window.data(), window.size());  // it may be part of a key
    }
}

u64 whole_size(Storage& object, const World& world) {
  const u64 header = Envelope::read(object).header_bytes;
  return header + world.sum(object.size() - header);
}

std::string digest_of(Storage& object, const World& world) {
  const Envelope envelope = Envelope::read(object);
  Sha256 whole;
  whole.add({object.read(0, envelope.header_bytes), envelope.header_bytes});
  const u64 count = envelope.record_bytes == 0 ? 0 : (object.size() - envelope.header_bytes) / envelope.record_bytes;
  // All ranks hash their first window at once, and later ones only when asked, so that memory stays small.
  constexpr u64 in_window = window_bytes / sizeof(Sha256Digest);
  std::vector<Sha256Digest> hashes = hashes_of(object, envelope, 0, std::min(count, in_window));
  stream_to_root(
      world, count * sizeof(Sha256Digest),
      [&](u64 offset, u64 bytes) {
        if (offset > 0)
          hashes = hashes_of(object, envelope, offset / sizeof(Sha256Digest), bytes / sizeof(Sha256Digest));
        return reinterpret_cast<const u8*>(hashes.data());
      },
      [&](std::span<const u8> bytes) { whole.add(bytes); });
  return hex_of(whole.finish());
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
