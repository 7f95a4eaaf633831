#include "kernels/garble/half_gates.hpp"

#include <algorithm>
#include <type_traits>

#include "kernels/garble/half_gates_vector.hpp"
#include "kernels/random/aes_vector.hpp"

namespace cryptosweep::garble {
namespace {

Block where(bool condition, Block value) { return condition ? value : Block{}; }

/// The portable back end: one lane, one gate at a time.
template <class Byte>
class PlainLane {
 public:
  PlainLane(const Hash& hash, const Lane<Byte>& lane)
      : key_(hash.aes.key()), rekeyed_(hash.keying == Keying::per_row), lane_(lane), table_(lane.table) {}

  void run(const Component& component) {
    std::vector<Block> slots(component.slots);
    slots[1] = lane_.delta;
    Block* message = std::copy_n(lane_.inputs, component.inputs, slots.data() + Component::first_input);
    if (lane_.message != nullptr) std::copy_n(lane_.message, component.message, message);
    for (const Gate& gate : component.gates) slots[gate.out] = apply(gate, slots[gate.a], slots[gate.b]);
    for (u64 i = 0; i < component.outputs.size(); ++i) lane_.outputs[i] = slots[component.outputs[i]];
  }

 private:
  static constexpr bool garbling = !std::is_const_v<Byte>;

  /// The hash of a label at the gate's `row`-th row.
  Block hash(Block label, u64 row, Block purpose = {}) const {
    const Block sigma{label.hi, label.lo ^ label.hi};
    const Block tweak = Block{lane_.tweak.lo + rows_done_ + row, lane_.tweak.hi} ^ purpose;
    const Block k = rekeyed_ ? sigma : sigma ^ tweak;
    Block encrypted = k;
    reference_encrypt(rekeyed_ ? key_ ^ tweak : key_, bytes_of(&encrypted), 1);
    return encrypted ^ k;
  }

  /// The colour of a label at the `row`-th of the gate's `rows` rows.
  bool colour(Block label, u64 row, u64 rows) const {
    if (!rekeyed_) return (label.lo & 1) != 0;
    const u64 own = hash(label, row, colour_tweak).lo;
    Byte& hint = table_[16 * rows + row];
    if constexpr (garbling) hint = std::countr_zero(own ^ hash(label ^ lane_.delta, row, colour_tweak).lo);
    return ((own >> (hint % 64)) & 1) != 0;
  }

  /// A label for 0 or `payload`, as wire `a` is 0 or 1. Only the garbler's payload matters.
  Block half_gate(Block a, bool colour_of_a, Block payload, u64 row) const {
    const Block own = hash(a, row);
    if constexpr (garbling) (own ^ hash(a ^ lane_.delta, row) ^ payload).store(table_ + 16 * row);
    return own ^ where(colour_of_a, Block::load(table_ + 16 * row));
  }

  Block full_and(Block a, Block b) const {
    const bool colour_of_b = colour(b, 1, 2);
    const Block garbler_half = half_gate(a, colour(a, 0, 2), where(colour_of_b, lane_.delta), 0);
    return garbler_half ^ half_gate(b, colour_of_b, a, 1) ^ where(colour_of_b, a);
  }

  Block reveal(Block a) const {
    const u64 tag = hash(a, 0).lo;
    if constexpr (garbling) Block{tag, hash(a ^ lane_.delta, 0).lo}.store(table_);
    return Block{tag, tag} ^ Block::load(table_);
  }

  /// Moves past the rows of the gate that gave `output`.
  Block after(const GateCounts& gate, Block output) {
    rows_done_ += gate.rows();
    table_ += table_bytes(gate, rekeyed_ ? Keying::per_row : Keying::fixed);
    return output;
  }

  Block apply(const Gate& gate, Block a, Block b) {
    switch (gate.op) {
      case Op::exclusive_or: return a ^ b;
      case Op::known_and: return a & b;
      case Op::known_bit: return where(((a.lo >> gate.bit) & 1) != 0, lane_.delta);
      case Op::half_and: return after({.half_ands = 1}, half_gate(a, colour(a, 0, 1), b, 0));
      case Op::reveal: return after({.reveals = 1}, reveal(a));
      case Op::full_and: break;
    }
    return after({.full_ands = 1}, full_and(a, b));
  }

  Block key_;
  bool rekeyed_;
  const Lane<Byte>& lane_;
  Byte* table_;  ///< at the next gate's rows
  u64 rows_done_ = 0;
};

struct alignas(64) CacheLine {
  Block blocks[4];
};

#ifdef __x86_64__
const HalfGateKernels& kernels_of(const Hash& hash) {
  const bool rekeyed = hash.keying == Keying::per_row;
  switch (aes_register_bits(hash.aes.backend())) {
    case 512: return rekeyed ? rekeyed_gates_avx512 : half_gates_avx512;
    case 256: return rekeyed ? rekeyed_gates_vaes : half_gates_vaes;
    default: return rekeyed ? rekeyed_gates_avx2 : half_gates_avx2;
  }
}
#endif

template <class Byte>
void dispatch(const Hash& hash, const Component& component, std::span<const Lane<Byte>> lanes) {
#ifdef __x86_64__
  if (hash.aes.backend() != Backend::portable) {
    thread_local std::vector<CacheLine> slots;
    slots.resize(std::max(slots.size(), ceil_div(component.slots * (lanes.size() == 1 ? 1 : max_tile_lanes), 4)));
    const Program program{.round_keys = hash.aes.round_keys(),
                          .gates = component.gates.data(),
                          .gates_end = component.gates.data() + component.gates.size(),
                          .output_slots = component.outputs.data(),
                          .inputs = component.inputs,
                          .message = component.message,
                          .outputs = static_cast<u32>(component.outputs.size()),
                          .slots = slots.data()};
    const HalfGateKernels& kernels = kernels_of(hash);
    if constexpr (std::is_const_v<Byte>)
      kernels.evaluate(program, lanes.data(), lanes.size());
    else
      kernels.garble(program, lanes.data(), lanes.size());
    return;
  }
#endif
  for (const auto& lane : lanes) PlainLane<Byte>(hash, lane).run(component);
}

}  // namespace

void run_lanes(const Hash& hash, const Component& component, std::span<const Lane<u8>> garbler) {
  dispatch(hash, component, garbler);
}

void run_lanes(const Hash& hash, const Component& component, std::span<const Lane<const u8>> evaluator) {
  dispatch(hash, component, evaluator);
}

}  // namespace cryptosweep::garble
