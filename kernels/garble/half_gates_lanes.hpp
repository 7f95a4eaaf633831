#pragma once

// The vector twin of half_gates.cpp: each gate is applied to a tile of R registers of lanes,
// which hides the latency of AES and pays for reading the gate once.

#include <type_traits>

#include "kernels/garble/half_gates_vector.hpp"
#include "kernels/random/lanes.hpp"

namespace cryptosweep::garble {
namespace {

template <class L, int R, class Byte>
class Tile {
 public:
  static constexpr u64 size = u64{R} * L::width;

  /// A tile that is not full repeats its last lane, which writes the same bytes again.
  [[gnu::flatten, gnu::noinline]] static void run(const Program& program, const Lane<Byte>* lanes, u64 count) {
    const Lane<Byte>* own[size];
    for (u64 l = 0; l < size; ++l) own[l] = lanes + (l < count ? l : count - 1);
    Tile tile(program, own);
    for (const Gate *gate = program.gates, *end = program.gates_end; gate != end; ++gate) tile.apply(*gate);
    for (u32 i = 0; i < program.outputs; ++i)
      unrolled<R>([&](int r) {
        L::scatter([&](int l) { return own[r * L::width + l]->outputs + i; }, tile.slots_[program.output_slots[i]][r]);
      });
  }

 private:
  using V = L::V;
  using Slot = V[R];
  static constexpr bool garbling = !std::is_const_v<Byte>;

  Tile(const Program& program, const Lane<Byte>* const* lanes) : slots_(static_cast<Slot*>(program.slots)) {
    for (int n = 0; n < 11; ++n) keys_[n] = L::broadcast(program.round_keys[n]);
    for (u64 l = 0; l < size; ++l) tables_[l] = lanes[l]->table;
    for (int r = 0; r < R; ++r) {
      const Lane<Byte>* const* own = lanes + r * L::width;
      delta_[r] = L::gather([&](int l) { return &own[l]->delta; });
      sigma_delta_[r] = sigma(delta_[r]);
      tweak_[r] = L::gather([&](int l) { return &own[l]->tweak; });
      slots_[0][r] = V{};
      slots_[1][r] = delta_[r];
      Slot* next = slots_ + Component::first_input;
      for (u32 i = 0; i < program.inputs; ++i) (*next++)[r] = L::gather([&](int l) { return own[l]->inputs + i; });
      if (own[0]->message == nullptr) continue;
      for (u32 i = 0; i < program.message; ++i) (*next++)[r] = L::gather([&](int l) { return own[l]->message + i; });
    }
  }

  static V sigma(V x) { return L::swap_halves(x) ^ (x & L::broadcast({0, ~u64{0}})); }
  static V if_colour(V label, V value) { return L::where_set(L::low_halves(label, label), V{} + 1, value); }

  /// k = AES(k) ^ k, round by round across all N; the last round key carries the feed-forward.
  template <int N>
  void hash(V (&k)[N]) const {
    V state[N];
    unrolled<N>([&](int i) { state[i] = k[i] ^ keys_[0]; });
    unrolled<9>([&](int n) { unrolled<N>([&](int i) { state[i] = L::round(state[i], keys_[n + 1]); }); });
    unrolled<N>([&](int i) { k[i] = L::last_round(state[i], keys_[10] ^ k[i]); });
  }

  /// For each register r, calls use(r, h) with the hashes of the gate's first `Rows` inputs:
  /// the garbler's of both labels, h[2 * row + value], and the evaluator's of its own, h[row].
  template <int Rows>
  void with_hashes(const Gate& gate, const auto& use) {
    constexpr int each = Rows * (garbling ? 2 : 1);
    constexpr int together = R * each > 8 ? 8 / each : R;  // more than eight at once would spill
    const V step = L::broadcast({1, 0});
    const Slot* inputs[2] = {slots_ + gate.a, slots_ + gate.b};
    unrolled<R / together>([&](int group) {
      V h[together * each];
      unrolled<together>([&](int i) {
        const int r = group * together + i;
        unrolled<Rows>([&](int row) {
          V* k = h + i * each + row * (each / Rows);
          k[0] = sigma((*inputs[row])[r]) ^ tweak_[r];
          if constexpr (garbling) k[1] = k[0] ^ sigma_delta_[r];
          tweak_[r] += step;
        });
      });
      hash(h);
      unrolled<together>([&](int i) { use(group * together + i, h + i * each); });
    });
    offset_ += u64{16} * Rows;
  }

  auto rows_of(int r) const {
    return [tables = tables_ + r * L::width, offset = offset_](int l) { return tables[l] + offset; };
  }

  /// The garbler writes `made` as the next row, and the evaluator reads it.
  V exchange_row(int r, const auto& made) const {
    if constexpr (garbling) {
      const V row = made();
      L::scatter(rows_of(r), row);
      return row;
    } else {
      return L::gather(rows_of(r));
    }
  }

  void apply(const Gate gate) {
    const V* a = slots_[gate.a];
    const V* b = slots_[gate.b];
    V* out = slots_[gate.out];
    if (gate.op == Op::exclusive_or) {
      unrolled<R>([&](int r) { out[r] = a[r] ^ b[r]; });
    } else if (gate.op == Op::full_and) {
      with_hashes<2>(gate, [&](int r, const V* h) {
        V first;
        V second;
        if constexpr (garbling) {
          first = h[0] ^ h[1] ^ if_colour(b[r], delta_[r]);
          second = h[2] ^ h[3] ^ a[r];
          L::scatter_pair(rows_of(r), first, second);
        } else {
          L::gather_pair(rows_of(r), first, second);
        }
        out[r] = h[0] ^ h[garbling ? 2 : 1] ^ if_colour(a[r], first) ^ if_colour(b[r], second ^ a[r]);
      });
    } else if (gate.op == Op::half_and) {
      with_hashes<1>(gate, [&](int r, const V* h) {
        out[r] = h[0] ^ if_colour(a[r], exchange_row(r, [&] { return h[0] ^ h[1] ^ b[r]; }));
      });
    } else if (gate.op == Op::known_bit) {
      const V bit = V{} + static_cast<long long>(u64{1} << gate.bit);
      unrolled<R>([&](int r) { out[r] = garbling ? L::where_set(a[r], bit, delta_[r]) : V{}; });
    } else if (gate.op == Op::known_and) {
      unrolled<R>([&](int r) { out[r] = a[r] & b[r]; });
    } else {
      with_hashes<1>(gate, [&](int r, const V* h) {
        out[r] = L::low_halves(h[0], h[0]) ^ exchange_row(r, [&] { return L::low_halves(h[0], h[1]); });
      });
    }
  }

  V keys_[11];
  V delta_[R];
  V sigma_delta_[R];
  V tweak_[R];
  Byte* tables_[size];
  Slot* slots_;
  u64 offset_ = 0;
};

/// Full tiles first, and then the smallest tile that holds the rest.
template <class L, int R, class Byte>
void run_tiles(const Program& program, const Lane<Byte>* lanes, u64 count) {
  constexpr u64 size = Tile<L, R, Byte>::size;
  static_assert(size <= widest_tile);
  constexpr u64 smaller = R > 1 ? size / 2 : (L::width > 1 ? 1 : 0);
  while (count > smaller) {
    const u64 taken = count < size ? count : size;
    Tile<L, R, Byte>::run(program, lanes, taken);
    lanes += taken;
    count -= taken;
  }
  if constexpr (R > 1)
    run_tiles<L, R / 2>(program, lanes, count);
  else if constexpr (L::width > 1)
    run_tiles<Xmm, 1>(program, lanes, count);
}

template <class L>
constexpr HalfGateKernels half_gate_kernels{run_tiles<L, 4, u8>, run_tiles<L, 4, const u8>};

}  // namespace
}  // namespace cryptosweep::garble
