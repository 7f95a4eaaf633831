#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace cryptosweep {

static_assert(std::endian::native == std::endian::little, "stored objects are little-endian");

using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using u128 = __uint128_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
using i128 = __int128_t;

constexpr u64 ceil_div(u64 a, u64 b) { return (a + b - 1) / b; }
constexpr u64 magnitude(i64 x) { return x < 0 ? -static_cast<u64>(x) : static_cast<u64>(x); }

/// 128 bits: an AES block, a key or a wire label.
struct alignas(16) Block {
  u64 lo;
  u64 hi;

  static Block load(const u8* bytes) {
    Block block;
    std::memcpy(&block, bytes, sizeof block);
    return block;
  }
  void store(u8* bytes) const { std::memcpy(bytes, this, sizeof *this); }

  friend Block operator^(Block a, Block b) { return {a.lo ^ b.lo, a.hi ^ b.hi}; }
  friend Block operator&(Block a, Block b) { return {a.lo & b.lo, a.hi & b.hi}; }
  friend bool operator==(Block a, Block b) = default;
};

inline u8* bytes_of(Block* blocks) { return reinterpret_cast<u8*>(blocks); }
inline const u8* bytes_of(const Block* blocks) { return reinterpret_cast<const u8*>(blocks); }

/// Bit i of a packed string; bit 0 is the lowest of the first byte.
inline bool bit_at(const u8* bits, u64 i) { return ((bits[i / 8] >> (i % 8)) & 1) != 0; }

}  // namespace cryptosweep
