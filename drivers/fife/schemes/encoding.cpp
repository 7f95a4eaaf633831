// The garbled encodings. The body is the garbled table, after the labels of x in the thesis's style.

#include "drivers/fife/schemes/encoding.hpp"

#include <algorithm>

#include "drivers/fife/schemes/circuits.hpp"

namespace cryptosweep::fife {
namespace {

class Garbled final : public Encoding {
 public:
  Garbled(const Function& function, bool as_thesis, Backend backend, garble::Keying keying)
      : function_(function),
        as_thesis_(as_thesis),
        backend_(backend),
        keying_(keying),
        circuit_(as_thesis ? thesis_circuit(function) : lean_circuit(function)),
        stride_(circuit_.tape_size() + circuit_.message_size()) {}

  u32 label_bits() const override { return 128; }
  u64 body_bytes() const override { return table_bytes() + (as_thesis_ ? 16 * circuit_.message_size() : 0); }
  const garble::Circuit* circuit() const override { return &circuit_; }
  u64 table_bytes() const override { return garble::table_bytes(circuit_.counts(), keying_); }

  void encode(View numbers, std::span<const View> messages, const Prg& coins, Block nonce, const Seal& seal,
              Writer& body) const override {
    // An instance's stream gives delta, then the zero labels of y, then those of x.
    const auto wires = std::make_unique_for_overwrite<Block[]>(numbers.size() * stride_);
    std::array<garble::Instance, max_batch_size> instances{};
    for (u64 i = 0; i < numbers.size(); ++i) {
      Block* tape = wires.get() + i * stride_;
      instances[i] = {numbers[i], garble::delta_of(coins.block(numbers[i]), keying_), tape,
                      tape + circuit_.tape_size()};
    }
    seal([&](u64 i, u64 first, std::span<Block> pairs) {
      const std::span<Block> zero(instances[i].tape + first, pairs.size() / 2);
      const Block delta = instances[i].delta;
      coins.fill(numbers[i], 1 + first, zero);
      for (u64 k = 0; k < zero.size(); ++k) pairs[2 * k] = zero[k], pairs[2 * k + 1] = zero[k] ^ delta;
    });
    const auto labels_of_x = as_thesis_ ? body.take(16 * circuit_.message_size()) : Writer::Pointers{};
    Vector scratch;
    for (u64 i = 0; i < numbers.size(); ++i) {
      const std::span<Block> message(instances[i].tape + circuit_.tape_size(), circuit_.message_size());
      if (as_thesis_) {
        coins.fill(numbers[i], 1 + circuit_.inputs(), message);
        write_labels(function_.features(messages[i], scratch), message, instances[i].delta, labels_of_x[i]);
      } else {
        write_private_words(messages[i], scratch, message);
      }
    }
    garble::garble({Aes128(backend_, nonce), keying_}, circuit_, {instances.data(), numbers.size()}, body);
  }

  void decode(View numbers, Block nonce, const Open& open, Reader& body, std::span<Vector> results) const override {
    const u64 stride = as_thesis_ ? stride_ : circuit_.tape_size();
    const auto wires = std::make_unique_for_overwrite<Block[]>(numbers.size() * stride);
    open(wires.get(), stride);
    const auto labels_of_x = as_thesis_ ? body.take(16 * circuit_.message_size()) : Reader::Pointers{};
    std::array<garble::Instance, max_batch_size> instances{};
    for (u64 i = 0; i < numbers.size(); ++i) {
      Block* tape = wires.get() + i * stride;
      Block* message = as_thesis_ ? tape + circuit_.tape_size() : nullptr;
      if (as_thesis_) std::memcpy(message, labels_of_x[i], 16 * circuit_.message_size());
      instances[i] = {numbers[i], Block{}, tape, message};
    }
    garble::evaluate({Aes128(backend_, nonce), keying_}, circuit_, {instances.data(), numbers.size()}, body);
    for (u64 i = 0; i < numbers.size(); ++i)
      results[i] = read_result({instances[i].tape + circuit_.first_output(), instances[i].tape + circuit_.tape_size()});
  }

 private:
  void write_labels(View features, std::span<const Block> zero, Block delta, u8* out) const {
    const u32 bits = function_.entry_bits();
    for (u64 i = 0, wire = 0; i < features.size(); ++i)
      for (u32 j = 0; j < bits; ++j, ++wire) {
        const u64 mask = -((features[i] >> j) & 1);
        (zero[wire] ^ (delta & Block{mask, mask})).store(out + 16 * wire);
      }
  }

  void write_private_words(View x, Vector& scratch, std::span<Block> words) const {
    if (function_.over_field()) function_.weights(x, scratch);
    for (u64 w = 0; w < words.size(); ++w) {
      u64 word = 0;
      if (function_.over_field())
        word = scratch[w];
      else
        for (u64 j = 64 * w; j < std::min(64 * w + 64, x.size()); ++j) word |= x[j] << (j % 64);
      words[w] = {word, word};
    }
  }

  Vector read_result(std::span<const Block> outputs) const {
    const bool as_bits = function_.kind == Function::Kind::bristol;
    Vector result(as_bits ? outputs.size() : 1);
    for (u64 j = 0; j < outputs.size(); ++j) {
      const std::optional<bool> bit = garble::revealed_bit(outputs[j]);
      if (!bit) throw DecryptionFailed("the garbled circuit gave a label that is neither of its output's two");
      result[as_bits ? j : 0] |= static_cast<u64>(*bit) << (as_bits ? 0 : j);
    }
    return result;
  }

  Function function_;
  bool as_thesis_;
  Backend backend_;
  garble::Keying keying_;
  garble::Circuit circuit_;
  u64 stride_;  ///< an instance's tape, and then its message
};

}  // namespace

std::unique_ptr<Encoding> Encoding::make(Kind kind, const Function& function, Backend backend, garble::Keying keying) {
  if (kind == Kind::affine) return make_affine_encoding(function);
  return std::make_unique<Garbled>(function, kind == Kind::garbled_thesis, backend, keying);
}

}  // namespace cryptosweep::fife
