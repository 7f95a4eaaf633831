// f(x, y) = sum_j g_j(x, y_j) mod M, so the label of value b for bit j can be g_j(x, b) + r_j with
// masks r_j that sum to zero. The opened labels are uniform given their sum, and nothing is garbled.

#include <algorithm>

#include "drivers/fife/schemes/cipher.hpp"
#include "drivers/fife/schemes/encoding.hpp"

namespace cryptosweep::fife {
namespace {

/// Needs a < 2m.
u64 reduce_once(u64 a, u64 m) { return std::min(a, a - m); }

class Affine final : public Encoding {
 public:
  explicit Affine(Function function) : function_(std::move(function)), key_bits_(function_.key_bits()) {}

  u32 label_bits() const override { return std::bit_width(function_.result_bound() - 1); }
  u64 body_bytes() const override { return 0; }

  void encode(View numbers, std::span<const View> messages, const Prg& coins, Block /*nonce*/, const Seal& seal,
              Writer& /*body*/) const override {
    std::array<Vector, max_batch_size> weights;
    if (function_.over_field())
      for (u64 i = 0; i < numbers.size(); ++i) function_.weights(messages[i], weights[i]);
    seal([&](u64 i, u64 first, std::span<Block> pairs) {
      const u64 count = pairs.size() / 2;
      const u64 modulus = function_.result_bound();
      Block random[Cipher::max_grain + 1];
      u64 pads[Cipher::max_grain + 1];
      coins.fill(numbers[i], first, {random, count + 1});
      for (u64 k = 0; k <= count; ++k) pads[k] = scale_below(random[k], modulus);
      if (first == 0) pads[0] = 0;
      if (first + count == key_bits_) pads[count] = 0;
      affine_labels(function_, (function_.over_field() ? weights[i].data() : messages[i].data()) + first, pads, pairs);
    });
  }

  void decode(View numbers, Block /*nonce*/, const Open& open, Reader& /*body*/,
              std::span<Vector> results) const override {
    const auto labels = std::make_unique_for_overwrite<Block[]>(numbers.size() * key_bits_);
    open(labels.get(), key_bits_);
    for (u64 i = 0; i < numbers.size(); ++i) {
      u128 sum = 0;
      for (u64 j = 0; j < key_bits_; ++j) sum += labels[i * key_bits_ + j].lo;
      results[i] = {static_cast<u64>(sum % function_.result_bound())};
    }
  }

 private:
  Function function_;
  u64 key_bits_;
};

}  // namespace

void affine_labels(const Function& function, const u64* terms, const u64* pads, std::span<Block> pairs) {
  const u64 m = function.result_bound();
  const bool is_hamming = function.kind == Function::Kind::hamming;
  for (u64 j = 0; j < pairs.size() / 2; ++j) {
    const u64 mask = reduce_once(pads[j + 1] + m - pads[j], m);
    pairs[2 * j] = {reduce_once(mask + (is_hamming ? terms[j] : 0), m), 0};
    pairs[2 * j + 1] = {reduce_once(mask + (is_hamming ? terms[j] ^ 1 : terms[j]), m), 0};
  }
}

std::unique_ptr<Encoding> make_affine_encoding(const Function& function) {
  require(function.kind != Function::Kind::bristol, "encoding=affine needs a built-in circuit, not circuit=bristol");
  return std::make_unique<Affine>(function);
}

}  // namespace cryptosweep::fife
