#pragma once

// The vector version of half_gates.cpp: each gate is applied to a tile of R registers of lanes,
// which hides the latency of AES and pays for reading the gate once.

#include <type_traits>

#include "kernels/garble/half_gates_vector.hpp"
#include "kernels/garble/hash_lanes.hpp"

namespace cryptosweep::garble {
namespace {

/// Bit j alone, in both halves of a block.
struct SingleBits {
  constexpr SingleBits() {
    for (int j = 0; j < 64; ++j) at[j] = {u64{1} << j, u64{1} << j};
  }
  Block at[64]{};
};
constexpr SingleBits single_bits;

template <class L, int R, Keying K, class Byte>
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
  static constexpr int labels = garbling ? 2 : 1;  ///< how many are hashed for a row

  /// In each lane, `bit` of the low half of `source`.
  struct Colour {
    V source;
    V bit;
  };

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
  static V if_colour(Colour colour, V value) {
    return L::where_set(L::low_halves(colour.source, colour.source), colour.bit, value);
  }

  /// For each register r, calls use(r, h, c) with the hashes of the gate's first `Rows` inputs: the garbler's of both
  /// labels, h[2 * row + value], and the evaluator's of its own, h[row]. If `Coloured`, c[row] is the input's colour.
  template <int Rows, bool Coloured>
    requires(K == Keying::fixed)
  void with_hashes(const Gate& gate, const auto& use) {
    constexpr int each = Rows * labels;
    constexpr int together = R * each > 8 ? 8 / each : R;  // more than eight at once would spill
    const V step = L::broadcast({1, 0});
    const Slot* inputs[2] = {slots_ + gate.a, slots_ + gate.b};
    unrolled<R / together>([&](int group) {
      V h[together * each];
      unrolled<together>([&](int i) {
        const int r = group * together + i;
        unrolled<Rows>([&](int row) {
          V* k = h + i * each + row * labels;
          k[0] = sigma((*inputs[row])[r]) ^ tweak_[r];
          if constexpr (garbling) k[1] = k[0] ^ sigma_delta_[r];
          tweak_[r] += step;
        });
      });
      hash_under_one<L>(keys_, h);
      unrolled<together>([&](int i) {
        const int r = group * together + i;
        Colour c[Rows];
        unrolled<Rows>([&](int row) { c[row] = {(*inputs[row])[r], V{} + 1}; });
        use(r, h + i * each, c);
      });
    });
    offset_ += u64{16} * Rows;
  }

  template <int Rows, bool Coloured>
    requires(K == Keying::per_row)
  void with_hashes(const Gate& gate, const auto& use) {
    constexpr int each = Rows * (Coloured ? 2 : 1);        // keys: those of the rows, and then those of their colours
    constexpr int together = R * each > 4 ? 4 / each : R;  // more than four schedules at once would spill
    const Slot* inputs[2] = {slots_ + gate.a, slots_ + gate.b};
    for (int first = 0; first < R; first += together) {
      V keys[together * each];
      V h[together * each * labels];
      unrolled<together * each>([&](int j) {
        const int r = first + j / each;
        const int row = j % Rows;
        keys[j] = keys_[0] ^ (tweak_[r] + L::broadcast({static_cast<u64>(row), 0}));
        if (j % each >= Rows) keys[j] ^= L::broadcast(colour_tweak);
        h[j * labels] = sigma((*inputs[row])[r]);
        if constexpr (garbling) h[j * labels + 1] = h[j * labels] ^ sigma_delta_[r];
      });
      if constexpr (L::width == 1)
        hash_single_lanes(keys, h);
      else
        hash_under_each<L>(keys, h);
      unrolled<together>([&](int i) {
        const V* own = h + i * each * labels;
        Colour c[Rows]{};
        if constexpr (Coloured)
          unrolled<Rows>([&](int row) { c[row] = hinted(first + i, 16 * Rows + row, own + (Rows + row) * labels); });
        use(first + i, own, c);
        tweak_[first + i] += L::broadcast({Rows, 0});
      });
    }
    offset_ += u64{Coloured ? 17 : 16} * Rows;
  }

  /// The colour that the hint at byte `at` of the gate's rows picks from hashes[0]. The garbler first writes the hint.
  Colour hinted(int r, int at, const V* hashes) const {
    const auto rows = rows_of(r);
    if constexpr (garbling) {
      Block differing[L::width];
      L::store(differing, hashes[0] ^ hashes[1]);
      unrolled<L::width>([&](int l) { rows(l)[at] = differing[l].lo == 0 ? 64 : __builtin_ctzll(differing[l].lo); });
    }
    return {hashes[0], L::gather([&](int l) { return single_bits.at + rows(l)[at] % 64; })};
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
      with_hashes<2, true>(gate, [&](int r, const V* h, const Colour* c) {
        V first;
        V second;
        if constexpr (garbling) {
          first = h[0] ^ h[1] ^ if_colour(c[1], delta_[r]);
          second = h[2] ^ h[3] ^ a[r];
          L::scatter_pair(rows_of(r), first, second);
        } else {
          L::gather_pair(rows_of(r), first, second);
        }
        out[r] = h[0] ^ h[labels] ^ if_colour(c[0], first) ^ if_colour(c[1], second ^ a[r]);
      });
    } else if (gate.op == Op::half_and) {
      with_hashes<1, true>(gate, [&](int r, const V* h, const Colour* c) {
        out[r] = h[0] ^ if_colour(c[0], exchange_row(r, [&] { return h[0] ^ h[1] ^ b[r]; }));
      });
    } else if (gate.op == Op::known_bit) {
      const V bit = V{} + static_cast<long long>(u64{1} << gate.bit);
      unrolled<R>([&](int r) { out[r] = garbling ? L::where_set(a[r], bit, delta_[r]) : V{}; });
    } else if (gate.op == Op::known_and) {
      unrolled<R>([&](int r) { out[r] = a[r] & b[r]; });
    } else {
      with_hashes<1, false>(gate, [&](int r, const V* h, const Colour*) {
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

/// Runs full tiles first, and then the smallest tile that holds the rest.
template <class L, int R, Keying K, class Byte>
void run_tiles(const Program& program, const Lane<Byte>* lanes, u64 count) {
  constexpr u64 size = Tile<L, R, K, Byte>::size;
  static_assert(size <= max_tile_lanes);
  constexpr u64 smaller = R > 1 ? size / 2 : (L::width > 1 ? 1 : 0);
  while (count > smaller) {
    const u64 taken = count < size ? count : size;
    Tile<L, R, K, Byte>::run(program, lanes, taken);
    lanes += taken;
    count -= taken;
  }
  if constexpr (R > 1)
    run_tiles<L, R / 2, K>(program, lanes, count);
  else if constexpr (L::width > 1)
    run_tiles<Xmm, 1, K>(program, lanes, count);
}

template <class L, Keying K, int R = 4>
constexpr HalfGateKernels half_gate_kernels{run_tiles<L, R, K, u8>, run_tiles<L, R, K, const u8>};

}  // namespace
}  // namespace cryptosweep::garble
