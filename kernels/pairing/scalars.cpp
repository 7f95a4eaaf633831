#include "kernels/pairing/scalars.hpp"

#include "kernels/core/errors.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {

std::array<u64, scalar_bits / 64> words_of(const Fr& k) {
  std::array<u64, scalar_bits / 64> words{};
  k.getUnitArray(words.data());
  return words;
}

Fr random_scalar(WordStream& random) {
  const u64 count = Fr::getUnitSize();
  for (Fr k;;) {
    std::array<u64, scalar_bits / 64> words{};
    for (u64 i = 0; i < count; ++i) words[i] = random.next();
    words[count - 1] >>= 64 * count - Fr::getBitSize();
    bool is_in_range = false;
    k.setArray(&is_in_range, words.data(), count);
    if (is_in_range && !k.isZero()) return k;
  }
}

Scalars random_scalars(WordStream& random, u64 count) {
  Scalars ks(count);
  for (Fr& k : ks) k = random_scalar(random);
  return ks;
}

Scalars scalars_of(std::span<const i64> integers) { return {integers.begin(), integers.end()}; }

Fr inverse(const Fr& k) {
  Fr inverted;
  Fr::inv(inverted, k);
  return inverted;
}

Scalars inverses(std::span<const Fr> ks) {
  Scalars inverted(ks.size());
  mcl::invVec(inverted.data(), ks.data(), ks.size());
  return inverted;
}

Fr inner_product(std::span<const Fr> a, std::span<const Fr> b) {
  require(a.size() == b.size(), "the vectors have ", a.size(), " and ", b.size(), " entries");
  Fr sum = 0;
  for (u64 i = 0; i < a.size(); ++i) sum += a[i] * b[i];
  return sum;
}

void ScalarCodec::encode(const Fr& k, u8* out) const { std::memcpy(out, words_of(k).data(), bytes()); }

Fr ScalarCodec::decode(const u8* in) const {
  Fr k;
  bool is_in_range = false;
  k.setArray(&is_in_range, in, bytes());
  require<CorruptObject>(is_in_range, "a stored scalar is out of range");
  return k;
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
