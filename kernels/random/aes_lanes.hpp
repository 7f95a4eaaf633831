#pragma once

// The AES kernels, written once over the registers of lanes.hpp.

#include "kernels/random/aes_vector.hpp"
#include "kernels/random/lanes.hpp"

namespace cryptosweep {
namespace {

constexpr u64 round_constants[10] = {0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80, 0x1b, 0x36};

/// The round key after `older`, given the one just before it (the same, in AES-128).
/// With four equal columns ShiftRows does nothing, so a last round is the schedule's SubWord:
/// far quicker than aeskeygenassist, and it exists for whole registers.
template <class L, class V = L::V>
V next_round_key(V older, V newer, bool rotate, u64 constant) {
  const u64 last_word = rotate ? 0x0c0f0e0d0c0f0e0d : 0x0f0e0d0c0f0e0d0c;
  const V spread = L::shuffle_bytes(newer, V{} + static_cast<long long>(last_word));
  const V substituted = L::last_round(spread, V{} + static_cast<long long>(constant * 0x100000001));
  older ^= older << 32;
  older ^= L::shuffle_bytes(older, L::broadcast({~u64{0}, 0x0706050407060504}));
  return older ^ substituted;
}

inline void expand(Block key, Block* round_keys) {
  Xmm::V current = Xmm::load(&key);
  for (int r = 0; r < 10; ++r) {
    current = next_round_key<Xmm>(current, current, true, round_constants[r]);
    Xmm::store(round_keys + r + 1, current);
  }
}

/// Calls beside(tile, n) before round n of each tile, from 0 to 9, for work that the CPU can overlap with the rounds.
template <class L, int R, class Beside = decltype([](u64, int) {})>
[[gnu::flatten]] u64 counter_mode_tiles(const Block* keys, u64 stream, u64 first, u64 done, u64 count, u8* out,
                                        const Beside& beside = {}) {
  using V = L::V;
  const V step = L::broadcast({L::width, 0});
  V counter = L::broadcast({first + done, stream}) + L::lane_numbers();
  for (u64 tile = 0; done + u64{R} * L::width <= count; done += u64{R} * L::width, ++tile) {
    V state[R];
    unrolled<R>([&](int r) {
      state[r] = counter ^ L::broadcast(keys[0]);
      counter += step;
    });
    unrolled<9>([&](int n) {
      beside(tile, n);
      unrolled<R>([&](int r) { state[r] = L::round(state[r], L::broadcast(keys[n + 1])); });
    });
    beside(tile, 9);
    unrolled<R>(
        [&](int r) { L::store(out + 16 * (done + r * L::width), L::last_round(state[r], L::broadcast(keys[10]))); });
  }
  return done;
}

template <class L>
void counter_mode(const Block* keys, u64 stream, u64 first, u64 count, u8* out) {
  u64 done = counter_mode_tiles<L, 8>(keys, stream, first, 0, count, out);
  done = counter_mode_tiles<L, 1>(keys, stream, first, done, count, out);
  counter_mode_tiles<Xmm, 1>(keys, stream, first, done, count, out);
}

template <class L, int R, int KeyBytes>
[[gnu::flatten]] void under_each_tile(const u8* keys, const Block* inputs, u64 step, Block* out) {
  using V = L::V;
  V state[R];
  V older[R];
  V newer[R];
  unrolled<R>([&](int r) {
    const u8* own = keys + u64{KeyBytes} * r * L::width;
    const V input = step == 0 ? L::broadcast(*inputs) : L::load(inputs + r * L::width);
    if constexpr (KeyBytes == 16) {
      older[r] = newer[r] = L::load(own);
      state[r] = input ^ older[r];
    } else {
      L::gather_pair([&](u64 lane) { return own + 32 * lane; }, older[r], newer[r]);
      state[r] = L::round(input ^ older[r], newer[r]);
    }
  });
  constexpr int rounds = KeyBytes == 16 ? 10 : 13;
  unrolled<rounds>([&](int n) {
    const bool rotate = KeyBytes == 16 || n % 2 == 0;
    const u64 constant = rotate ? round_constants[KeyBytes == 16 ? n : n / 2] : 0;
    unrolled<R>([&](int r) {
      const V key = next_round_key<L>(older[r], newer[r], rotate, constant);
      older[r] = KeyBytes == 16 ? key : newer[r];
      newer[r] = key;
      state[r] = n + 1 < rounds ? L::round(state[r], key) : L::last_round(state[r], key);
    });
  });
  unrolled<R>([&](int r) { L::store(out + r * L::width, state[r]); });
}

template <class L, int R, int KeyBytes>
void under_each(const u8* keys, const Block* inputs, u64 step, u64 count, Block* out) {
  constexpr u64 tile = u64{R} * L::width;
  if (count < tile) {
    if constexpr (R > 1)
      under_each<L, R / 2, KeyBytes>(keys, inputs, step, count, out);
    else if constexpr (L::width > 1)
      under_each<Xmm, 2, KeyBytes>(keys, inputs, step, count, out);
    return;
  }
  for (u64 next = 0; next < count; next += tile) {
    const u64 at = next + tile <= count ? next : count - tile;  // the last tile overlaps the one before
    under_each_tile<L, R, KeyBytes>(keys + at * KeyBytes, inputs + at * step, step, out + at);
  }
}

template <class L>
constexpr AesKernels aes_kernels{expand, counter_mode<L>, under_each<L, 4, 16>, under_each<L, 4, 32>};

}  // namespace
}  // namespace cryptosweep
