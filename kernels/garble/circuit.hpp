#pragma once

#include "kernels/garble/half_gates.hpp"
#include "kernels/io/records.hpp"

namespace cryptosweep::garble {

/// A circuit as stages, each many copies of one component, so that its description stays small
/// and the copies can run as lanes. Wires form a queue, the *tape*: it starts with the circuit's
/// inputs, and each copy takes its inputs from the front and adds its outputs at the back. What is
/// left at the end is the result. The message is a second queue, which nothing adds to.
class Circuit {
 public:
  struct Stage {
    Component component;
    u64 copies;
  };

  explicit Circuit(u64 inputs) : inputs_(inputs), tape_size_(inputs) {}
  void add(Component component, u64 copies);

  const std::vector<Stage>& stages() const { return stages_; }
  u64 inputs() const { return inputs_; }
  u64 message_size() const { return message_size_; }
  u64 tape_size() const { return tape_size_; }
  /// The result is the tape from here on.
  u64 first_output() const { return consumed_; }
  const GateCounts& counts() const { return counts_; }

 private:
  std::vector<Stage> stages_;
  u64 inputs_;
  u64 tape_size_;
  u64 message_size_ = 0;
  u64 consumed_ = 0;
  GateCounts counts_;
};

/// One garbling of a circuit. Row r of instance `number` is hashed with the tweak {r, number}.
struct Instance {
  u64 number;
  Block delta;           ///< as in Lane
  Block* tape;           ///< tape_size() blocks, the first inputs() of them filled in
  const Block* message;  ///< message_size() blocks, as in Lane
};

/// Garble or evaluate up to max_batch_size instances, a window of table rows at a time.
/// A table is the rows of each stage, copy after copy. Uses any free threads.
void garble(const Hash& hash, const Circuit& circuit, std::span<const Instance> instances, Writer& tables);
void evaluate(const Hash& hash, const Circuit& circuit, std::span<const Instance> instances, Reader& tables);

}  // namespace cryptosweep::garble
