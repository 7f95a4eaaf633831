// The scheme of examples/toy/schemes.py, in C++.

#include <unordered_map>

#include "drivers/classes/inner_products.hpp"
#include "drivers/harness/life_cycle.hpp"

namespace {

using namespace cryptosweep;
using namespace cryptosweep::harness;

constexpr u64 p = (u64{1} << 61) - 1;
constexpr u64 g = 37;

u64 times(u64 a, u64 b) { return static_cast<u64>(u128{a} * b % p); }

u64 power(u64 base, i128 exponent) {
  const auto order = static_cast<i128>(p - 1);
  u64 result = 1;
  for (auto rest = static_cast<u64>((exponent % order + order) % order); rest > 0; rest >>= 1) {
    if (rest % 2 == 1) result = times(result, base);
    base = times(base, base);
  }
  return result;
}

class Toy {
 public:
  struct PublicKey {
    static constexpr std::string_view kind = "toy.mpk";
    std::vector<u64> h;
  };
  struct SecretKey {
    static constexpr std::string_view kind = "toy.msk";
    std::vector<u64> s;
  };
  struct FunctionKey {
    static constexpr std::string_view kind = "toy.key";
    u64 z;  // <s, y>
    std::vector<i64> y;
  };
  struct Ciphertext {
    static constexpr std::string_view kind = "toy.ct";
    u64 c0;
    std::vector<u64> c;
  };

  Toy(u64 length, u64 largest)
      : length_(length), largest_(largest), stride_(static_cast<u64>(std::sqrt(2 * largest)) + 1) {
    for (u64 j = 0, step = 1; j < stride_; ++j, step = times(step, g)) baby_steps_[step] = j;
  }

  std::pair<PublicKey, SecretKey> setup(const Prg& coins) const {
    const SecretKey msk{coins.uniform(0, length_, p - 1)};
    PublicKey mpk;
    for (const u64 s_i : msk.s) mpk.h.push_back(power(g, s_i));
    return {mpk, msk};
  }
  FunctionKey keygen(const SecretKey& msk, vectors::View y) const {
    i128 z = 0;
    for (u64 i = 0; i < length_; ++i) z += static_cast<i128>(msk.s[i]) * y[i];
    return {static_cast<u64>(z % (p - 1) + (p - 1)), {y.begin(), y.end()}};
  }
  Ciphertext encrypt(const PublicKey& mpk, vectors::View x, const Prg& coins) const {
    const u64 r = coins.uniform(0, 1, p - 1)[0];
    Ciphertext ct{power(g, r), {}};
    for (u64 i = 0; i < length_; ++i) ct.c.push_back(times(power(mpk.h[i], r), power(g, x[i])));
    return ct;
  }
  i64 decrypt(const FunctionKey& key, const Ciphertext& ct) const {
    u64 target = times(power(g, largest_), power(ct.c0, -static_cast<i128>(key.z)));
    for (u64 i = 0; i < length_; ++i) target = times(target, power(ct.c[i], key.y[i]));
    const u64 giant_step = power(g, -static_cast<i128>(stride_));
    for (u64 i = 0; i < stride_; ++i, target = times(target, giant_step))
      if (const auto found = baby_steps_.find(target); found != baby_steps_.end())
        return static_cast<i64>(i * stride_ + found->second - largest_);
    throw DecryptionFailed("the result is beyond the bound");
  }

  // One description serves to write an object and to read it.
  std::string label() const { return concat("toy ", length_, " ", largest_); }
  void visit(Archive& archive, PublicKey& mpk) const { words(archive, mpk.h); }
  void visit(Archive& archive, SecretKey& msk) const { words(archive, msk.s); }
  void visit(Archive& archive, FunctionKey& key) const {
    archive.raw(key.z);
    words(archive, key.y);
  }
  void visit(Archive& archive, Ciphertext& ct) const {
    archive.raw(ct.c0);
    words(archive, ct.c);
  }

 private:
  template <class Word>
  void words(Archive& archive, std::vector<Word>& values) const {
    values.resize(length_);
    for (Word& value : values) archive.raw(value);
  }

  u64 length_;
  u64 largest_;
  u64 stride_;
  std::unordered_map<u64, u64> baby_steps_;
};

const Registration toy({
    .name = "toy-compiled",
    .summary = "Inner products from DDH modulo a prime of 61 bits, in C++",
    .parameters = InnerProducts::parameters(),
    .metrics = metrics_of<Toy>(),
    .run =
        [](Run& run) {
          const InnerProducts products(run.params());
          const i128 largest = products.shape.result_bound();
          require(largest <= i128{1} << 44, "results pass 2^44; lower bound or length");
          run.security({.bits = 0, .keys = KeyModel::public_key, .note = "the group's order is smooth"});
          measure_scheme(run, products,
                         [&](const Prg&) { return Toy(products.shape.length(), static_cast<u64>(largest)); });
        },
});

}  // namespace
