#include "kernels/garble/builder.hpp"

#include <algorithm>

#include "kernels/core/errors.hpp"

namespace cryptosweep::garble {
namespace {

void count(GateCounts& counts, Op op) {
  counts.xor_gates += op == Op::exclusive_or ? 1 : 0;
  counts.full_ands += op == Op::full_and ? 1 : 0;
  counts.half_ands += op == Op::half_and ? 1 : 0;
  counts.known_ands += op == Op::known_and ? 1 : 0;
  counts.reveals += op == Op::reveal ? 1 : 0;
}

}  // namespace

Builder::Builder(Style style, u32 inputs, u32 message_slots)
    : style_(style), inputs_(inputs), message_(message_slots), known_(Component::first_input + inputs + message_slots) {
  known_[0] = known_[1] = style == Style::lean;
}

Wire Builder::input(u32 index) const {
  require<std::logic_error>(index < inputs_, "the component has no input ", index);
  return Wire{Component::first_input + index};
}

Wires Builder::inputs(u32 first, u32 count) const {
  Wires wires;
  for (u32 i = 0; i < count; ++i) wires.push_back(input(first + i));
  return wires;
}

Wire Builder::message_bit(u64 index) {
  const u64 slot = style_ == Style::lean ? index / 64 : index;
  require<std::logic_error>(slot < message_, "the component has no message bit ", index);
  const Wire source{Component::first_input + inputs_ + static_cast<u32>(slot)};
  return style_ == Style::lean ? add(Op::known_bit, source, source, true, index % 64) : source;
}

Wires Builder::message_bits(u64 first, u32 count) {
  Wires wires;
  for (u32 i = 0; i < count; ++i) wires.push_back(message_bit(first + i));
  return wires;
}

Wire Builder::add(Op op, Wire a, Wire b, bool known, u8 bit) {
  const auto out = static_cast<u32>(known_.size());
  gates_.push_back({op, bit, static_cast<u32>(a), static_cast<u32>(b), out});
  known_.push_back(known);
  return Wire{out};
}

Wire Builder::exclusive_or(Wire a, Wire b) {
  if (style_ == Style::lean) {
    if (a == b) return Wire::zero;
    if (a == Wire::zero) return b;
    if (b == Wire::zero) return a;
  }
  return add(Op::exclusive_or, a, b, is_known(a) && is_known(b));
}

Wire Builder::conjunction(Wire a, Wire b) {
  if (style_ == Style::lean) {
    if (a == Wire::zero || b == Wire::zero) return Wire::zero;
    if (a == Wire::one || a == b) return b;
    if (b == Wire::one) return a;
  }
  if (is_known(a)) std::swap(a, b);
  if (is_known(a)) return add(Op::known_and, a, b, true);
  return add(is_known(b) ? Op::half_and : Op::full_and, a, b, false);
}

Wires Builder::reveal(std::span<const Wire> wires) {
  Wires revealed;
  for (const Wire wire : wires) revealed.push_back(add(Op::reveal, wire, wire, false));
  return revealed;
}

void Builder::order_by_depth() {
  // Hashing gates get odd layers and free gates even ones, so each kind comes in runs. The order of the hashing gates
  // is that of the table's rows, so only free gates are also sorted by their depth within a layer.
  std::vector<std::pair<u32, u32>> depth(known_.size());
  for (const Gate& gate : gates_) {
    const auto [layer, within] = std::max(depth[gate.a], depth[gate.b]);
    if (gate.op == Op::full_and || gate.op == Op::half_and || gate.op == Op::reveal)
      depth[gate.out] = {(layer + 1) | 1, 0};
    else
      depth[gate.out] = {(layer + 1) & ~1U, within + 1};
  }
  std::ranges::stable_sort(gates_, {}, [&](const Gate& gate) { return depth[gate.out]; });
}

void Builder::drop_unused(std::span<const Wire> outputs) {
  std::vector<bool> used(known_.size());
  for (const Wire wire : outputs) used[static_cast<u32>(wire)] = true;
  for (auto gate = gates_.rbegin(); gate != gates_.rend(); ++gate)
    if (used[gate->out]) used[gate->a] = used[gate->b] = true;
  std::erase_if(gates_, [&](const Gate& gate) { return !used[gate.out]; });
}

Component Builder::finish(std::span<const Wire> outputs) && {
  if (style_ == Style::lean) drop_unused(outputs);
  std::vector<u32> readers(known_.size());
  for (const Gate& gate : gates_) ++readers[gate.a], ++readers[gate.b];
  for (const Wire wire : outputs) ++readers[static_cast<u32>(wire)];

  // A slot is free again after its wire's last reader, which keeps the live labels in the cache.
  Component component;
  component.inputs = inputs_;
  component.message = message_;
  component.slots = Component::first_input + inputs_ + message_;
  std::vector<u32> slot_of(known_.size());
  for (u32 wire = 0; wire < component.slots; ++wire) slot_of[wire] = wire;
  std::vector<u32> free;
  const auto read = [&](u32 wire) {
    if (--readers[wire] == 0) free.push_back(slot_of[wire]);
    return slot_of[wire];
  };
  for (Gate& gate : gates_) {
    gate.a = read(gate.a);
    gate.b = read(gate.b);
    if (free.empty()) free.push_back(component.slots++);
    slot_of[gate.out] = free.back();
    if (readers[gate.out] > 0) free.pop_back();
    gate.out = slot_of[gate.out];
    count(component.counts, gate.op);
  }
  for (const Wire wire : outputs) component.outputs.push_back(slot_of[static_cast<u32>(wire)]);
  component.gates = std::move(gates_);
  return component;
}

}  // namespace cryptosweep::garble
