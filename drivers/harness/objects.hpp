#pragma once

// An object whose records are spread over the ranks, taken as a whole. See Envelope.

#include <functional>

#include "drivers/harness/world.hpp"
#include "kernels/io/storage.hpp"

namespace cryptosweep::harness {

/// Hands rank 0 each rank's `local_bytes` in order, a window at a time; piece(offset, bytes) finds them.
void stream_to_root(const World& world, u64 local_bytes, const std::function<const u8*(u64, u64)>& piece,
                    const std::function<void(std::span<const u8>)>& receive);

u64 whole_size(Storage& object, const World& world);
/// The object's digest in hex: the SHA-256 of the header and then the SHA-256 of each record.
std::string digest_of(Storage& object, const World& world);
/// Rank 0 writes the file, which appears only when it is complete.
void write_whole(Storage& object, const World& world, const std::filesystem::path& file);

}  // namespace cryptosweep::harness
