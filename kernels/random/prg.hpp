#pragma once

#include <string_view>
#include <vector>

#include "kernels/random/aes.hpp"

namespace cryptosweep {

/// A random block as a number below `bound`, within bound / 2^128 of uniform.
inline u64 scale_below(Block random, u64 bound) {
  return static_cast<u64>((u128{random.hi} * bound + (u128{random.lo} * bound >> 64)) >> 64);
}

/// Numbered random streams from one seed: AES-128 in counter mode.
/// Any block of any stream can be had directly, so threads and ranks never change a result.
/// Give each use its own generator or stream: the same numbers give the same blocks.
class Prg {
 public:
  Prg(Backend backend, Block seed) : aes_(backend, seed) {}
  /// A generator seeded by the operating system.
  static Prg from_system(Backend backend = fastest_aes_backend());

  /// An independent generator. `purpose` is a constant of at most 8 characters.
  Prg derive(std::string_view purpose, u64 index = 0) const;

  /// Writes a stream's blocks from `first` on. Streams are numbered below 2^63; the rest are derive's.
  void fill(u64 stream, u64 first, u64 blocks, u8* out) const { aes_.counter_mode(stream, first, blocks, out); }
  void fill(u64 stream, u64 first, std::span<Block> out) const {
    fill(stream, first, out.size(), bytes_of(out.data()));
  }
  Block block(u64 stream, u64 index = 0) const;

  /// The start of a stream as numbers below `bound`.
  std::vector<u64> uniform(u64 stream, u64 count, u64 bound) const;
  /// A uniform subset of [0, universe), in ascending order. Needs size <= universe.
  std::vector<u64> subset(u64 stream, u64 size, u64 universe) const;

  Backend backend() const { return aes_.backend(); }
  Block seed() const { return aes_.key(); }

 private:
  Aes128 aes_;
};

}  // namespace cryptosweep
