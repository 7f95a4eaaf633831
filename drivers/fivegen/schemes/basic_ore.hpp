#pragma once

// Lewi and Wu's order-revealing encryption for small domains (CCS 2016), as the paper's section 6.2 gives it.
// F is AES cut to lambda bits, and H(k', r) is a bit of AES under r in the Davies-Meyer mode.

#include "kernels/io/storage.hpp"
#include "kernels/random/prg.hpp"

namespace cryptosweep::fivegen {

class BasicOre {
 public:
  static constexpr u64 max_domain = u64{1} << 32;

  struct Key {
    Block k;
    std::vector<u32> pi_inverse;
  };

  /// Needs lambda <= 128.
  BasicOre(u64 domain, u64 lambda, Backend backend);

  /// The size of a ciphertext's two parts, without the header.
  static double ciphertext_bits(double domain, u64 lambda);

  Key setup(const Prg& coins) const;
  void store_key(const Key& key, Storage& out) const;
  /// Throws CorruptObject unless the key is whole, and was made for these parameters.
  Key load_key(Storage& in) const;
  /// Writes both the left part (F(k, pi(x)), pi(x)) and the right one (r, v_1, ..., v_N).
  void encrypt(const Key& key, u64 x, const Prg& coins, Storage& out) const;
  /// Whether the first value is less than the second, from its left part and the other's right one.
  bool is_less(Storage& left, Storage& right) const;

 private:
  struct Header;

  std::string label() const;
  Header header_of(Storage& ciphertext) const;

  u64 domain_;
  u64 lambda_;
  Backend backend_;
  Block mask_;
};

}  // namespace cryptosweep::fivegen
