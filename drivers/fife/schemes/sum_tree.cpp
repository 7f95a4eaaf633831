#include "drivers/fife/schemes/sum_tree.hpp"

#include <utility>

namespace cryptosweep::fife {

void SumTree::add_leaves(u64 copies, u32 inputs, u32 message_slots, u128 bound,
                         const std::function<Wires(Builder&)>& leaf) {
  if (copies == 0 || inputs == 0) return;
  Builder builder(style_, inputs, message_slots);
  const Wires number = leaf(builder);
  circuit_.add(std::move(builder).finish(number), copies);
  runs_.push_back({copies, static_cast<u32>(number.size()), bound});
}

void SumTree::add_level(u64 fan_in, const Add& add) {
  std::vector<Run> waiting = std::exchange(runs_, {});
  for (auto run = waiting.begin(); run != waiting.end();) {
    // Whole groups within one run are copies; what is left joins the start of the next run.
    const u64 copies = std::max(u64{1}, run->count / fan_in);
    std::vector<u32> widths;
    u32 inputs = 0;
    u128 bound = 0;
    while (widths.size() < fan_in && run != waiting.end()) {
      widths.push_back(run->width);
      inputs += run->width;
      bound += run->bound;
      run->count -= copies;
      if (run->count == 0) ++run;
    }
    add_leaves(copies, inputs, 0, bound, [&](Builder& builder) {
      std::vector<Wires> numbers;
      u32 first = 0;
      for (const u32 width : widths) numbers.push_back(builder.inputs(std::exchange(first, first + width), width));
      return numbers.size() == 1 ? numbers[0] : add(builder, numbers, bound);
    });
  }
}

garble::Circuit SumTree::finish(u64 fan_in, const Add& add,
                                const std::function<Wires(Builder&, const Wires&)>& last) && {
  while (runs_.size() > 1 || runs_[0].count > 1) add_level(fan_in, add);
  const u32 width = runs_[0].width;
  add_leaves(1, width, 0, 0, [&](Builder& builder) { return builder.reveal(last(builder, builder.inputs(0, width))); });
  return std::move(circuit_);
}

}  // namespace cryptosweep::fife
