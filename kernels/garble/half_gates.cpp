#include "kernels/garble/half_gates.hpp"

#include <algorithm>
#include <type_traits>

#include "kernels/garble/half_gates_vector.hpp"

namespace cryptosweep::garble {
namespace {

Block where(bool condition, Block value) { return condition ? value : Block{}; }
bool colour(Block label) { return (label.lo & 1) != 0; }

/// The plain twin: one lane, one gate at a time.
template <class Byte>
class PlainLane {
 public:
  PlainLane(const Aes128& aes, const Lane<Byte>& lane) : aes_(aes), lane_(lane) {}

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

  Block hash(Block label) const {
    const Block k = Block{label.hi, label.lo ^ label.hi} ^ Block { lane_.tweak.lo + row_, lane_.tweak.hi };
    Block encrypted = k;
    aes_.encrypt_portably({&encrypted, 1});
    return encrypted ^ k;
  }

  /// A label for 0 or `payload`, as wire `a` is 0 or 1. Only the garbler's payload matters.
  Block half_gate(Block a, Block payload) {
    const Block own = hash(a);
    if constexpr (garbling) (own ^ hash(a ^ lane_.delta) ^ payload).store(lane_.table + 16 * row_);
    return own ^ where(colour(a), Block::load(lane_.table + 16 * row_++));
  }

  Block reveal(Block a) {
    const u64 tag = hash(a).lo;
    if constexpr (garbling) Block{tag, hash(a ^ lane_.delta).lo}.store(lane_.table + 16 * row_);
    return Block{tag, tag} ^ Block::load(lane_.table + 16 * row_++);
  }

  Block apply(const Gate& gate, Block a, Block b) {
    switch (gate.op) {
      case Op::exclusive_or: return a ^ b;
      case Op::known_and: return a & b;
      case Op::known_bit: return where(((a.lo >> gate.bit) & 1) != 0, lane_.delta);
      case Op::half_and: return half_gate(a, b);
      case Op::reveal: return reveal(a);
      case Op::full_and: break;
    }
    const Block garbler_half = half_gate(a, where(colour(b), lane_.delta));
    return garbler_half ^ half_gate(b, a) ^ where(colour(b), a);
  }

  const Aes128& aes_;
  const Lane<Byte>& lane_;
  u64 row_ = 0;
};

struct alignas(64) CacheLine {
  Block blocks[4];
};

template <class Byte>
void dispatch(const Aes128& hash, const Component& component, std::span<const Lane<Byte>> lanes) {
#ifdef __x86_64__
  if (hash.backend() != Backend::portable) {
    thread_local std::vector<CacheLine> slots;
    slots.resize(std::max(slots.size(), ceil_div(component.slots * (lanes.size() == 1 ? 1 : widest_tile), 4)));
    const Program program{.round_keys = hash.round_keys(),
                          .gates = component.gates.data(),
                          .gates_end = component.gates.data() + component.gates.size(),
                          .output_slots = component.outputs.data(),
                          .inputs = component.inputs,
                          .message = component.message,
                          .outputs = static_cast<u32>(component.outputs.size()),
                          .slots = slots.data()};
    const HalfGateKernels& kernels = hash.backend() == Backend::avx512 ? half_gates_avx512 : half_gates_avx2;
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

void run_lanes(const Aes128& hash, const Component& component, std::span<const Lane<u8>> garbler) {
  dispatch(hash, component, garbler);
}

void run_lanes(const Aes128& hash, const Component& component, std::span<const Lane<const u8>> evaluator) {
  dispatch(hash, component, evaluator);
}

}  // namespace cryptosweep::garble
