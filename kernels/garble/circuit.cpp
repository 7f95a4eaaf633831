#include "kernels/garble/circuit.hpp"

#include <algorithm>

#include "kernels/core/errors.hpp"
#include "kernels/core/parallel.hpp"

namespace cryptosweep::garble {
namespace {

constexpr u64 lanes_per_task = 16;

/// Where the next copy finds its things, within one instance.
struct Position {
  u64 input = 0;
  u64 message = 0;
  u64 output = 0;
  u64 row = 0;

  Position after(u64 copies, const Component& component) const {
    return {input + copies * component.inputs, message + copies * component.message,
            output + copies * component.outputs.size(), row + copies * component.counts.rows()};
  }
};

template <class Byte>
void run_copies(const Hash& hash, const Component& component, u64 copies, const Position& start,
                std::span<const Instance> instances, Cursor<Byte>& tables) {
  const u64 copy_bytes = table_bytes(component.counts, hash.keying);
  const auto pointers = tables.take(copies * copy_bytes);
  const u64 total = copies * instances.size();
  parallel_for(ceil_div(total, lanes_per_task), [&](u64 task) {
    Lane<Byte> lanes[lanes_per_task];
    const u64 first = task * lanes_per_task;
    const u64 count = std::min(lanes_per_task, total - first);
    for (u64 l = 0, i = first / copies, copy = first % copies; l < count; ++l) {
      const Instance& instance = instances[i];
      const Position at = start.after(copy, component);
      lanes[l] = {.delta = instance.delta,
                  .tweak = {at.row, instance.number},
                  .inputs = instance.tape + at.input,
                  .message = instance.message != nullptr ? instance.message + at.message : nullptr,
                  .outputs = instance.tape + at.output,
                  .table = pointers[i] + copy * copy_bytes};
      if (++copy == copies) copy = 0, ++i;
    }
    run_lanes(hash, component, std::span<const Lane<Byte>>(lanes, count));
  });
}

template <class Byte>
void run(const Hash& hash, const Circuit& circuit, std::span<const Instance> instances, Cursor<Byte>& tables) {
  Position position{.output = circuit.inputs()};
  for (const auto& [component, copies] : circuit.stages()) {
    const u64 round = lanes_per_task * available_threads();
    const u64 piece = round * std::max(u64{1}, window_bytes / (table_bytes(component.counts, hash.keying) + 1) / round);
    for (u64 done = 0; done < copies; done += piece) {
      const u64 count = std::min(piece, copies - done);
      run_copies(hash, component, count, position, instances, tables);
      position = position.after(count, component);
    }
  }
}

}  // namespace

void Circuit::add(Component component, u64 copies) {
  if (copies == 0) return;
  consumed_ += copies * component.inputs;
  require<std::logic_error>(consumed_ <= tape_size_, "a stage reads wires that are not yet made");
  tape_size_ += copies * component.outputs.size();
  message_size_ += copies * component.message;
  for (const auto kind : {&GateCounts::xor_gates, &GateCounts::full_ands, &GateCounts::half_ands,
                          &GateCounts::known_ands, &GateCounts::reveals})
    counts_.*kind += copies * component.counts.*kind;
  stages_.push_back({std::move(component), copies});
}

void garble(const Hash& hash, const Circuit& circuit, std::span<const Instance> instances, Writer& tables) {
  run(hash, circuit, instances, tables);
}

void evaluate(const Hash& hash, const Circuit& circuit, std::span<const Instance> instances, Reader& tables) {
  run(hash, circuit, instances, tables);
}

}  // namespace cryptosweep::garble
