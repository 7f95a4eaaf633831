#pragma once

#include <functional>

#include "drivers/fife/schemes/function.hpp"
#include "kernels/garble/circuit.hpp"
#include "kernels/random/prg.hpp"

namespace cryptosweep::fife {

/// A decomposable randomized encoding of f(x, .): two labels for each bit of y, and a body.
/// The body and one label for each bit give f(x, y) and nothing else.
/// It works on a batch of instances at once; instance i of the batch has the number numbers[i].
class Encoding {
 public:
  enum class Kind : u8 { garbled, garbled_thesis, affine };
  static constexpr std::array<std::string_view, 3> kind_names{"garbled", "garbled-thesis", "affine"};

  /// Writes to pairs[2k + b] the label for value b of key bit first + k of instance i. Thread-safe.
  using LabelPairs = std::function<void(u64 i, u64 first, std::span<Block> pairs)>;
  /// Fetches all the labels, before the body is written.
  using Seal = std::function<void(const LabelPairs&)>;
  /// Puts the opened labels of instance i at labels + i * stride, before the body is read.
  using Open = std::function<void(Block* labels, u64 stride)>;

  static std::unique_ptr<Encoding> make(Kind kind, const Function& function, Backend backend,
                                        garble::Keying keying = garble::Keying::fixed);
  virtual ~Encoding() = default;

  virtual u32 label_bits() const = 0;
  virtual u64 body_bytes() const = 0;
  /// The garbled circuit, or null if nothing is garbled.
  virtual const garble::Circuit* circuit() const { return nullptr; }
  /// The garbled table's part of the body.
  virtual u64 table_bytes() const { return 0; }

  /// `nonce` is public and fresh. Instance i draws on stream numbers[i] of `coins`.
  virtual void encode(View numbers, std::span<const View> messages, const Prg& coins, Block nonce, const Seal& seal,
                      Writer& body) const = 0;
  /// Throws DecryptionFailed where it can tell that a label is wrong.
  virtual void decode(View numbers, Block nonce, const Open& open, Reader& body, std::span<Vector> results) const = 0;
};

std::unique_ptr<Encoding> make_affine_encoding(const Function& function);

/// The affine labels g_j(x, b) + r_j mod M of a run of key bits, laid out as in LabelPairs.
/// terms[j] is key bit j's weight, or its bit of x. With r_j = pads[j + 1] - pads[j], the masks sum
/// to zero, and are otherwise uniform, when the pads are uniform but for a zero at each end.
void affine_labels(const Function& function, const u64* terms, const u64* pads, std::span<Block> pairs);

}  // namespace cryptosweep::fife
