#include "kernels/random/table_aes.hpp"

namespace cryptosweep {
namespace {

u8 doubled(u8 element) { return static_cast<u8>(element << 1 ^ (element >> 7) * 0x1b); }

AesTable make_table() {
  std::array<u8, 255> powers_of_3{1};
  for (u64 i = 1; i < 255; ++i) powers_of_3[i] = powers_of_3[i - 1] ^ doubled(powers_of_3[i - 1]);
  std::array<u8, 256> inverses{};
  for (u64 i = 0; i < 255; ++i) inverses[powers_of_3[i]] = powers_of_3[(255 - i) % 255];
  AesTable table;
  for (u64 i = 0; i < 256; ++i) {
    u8 s = 0x63;
    for (int turn = 0; turn < 5; ++turn) s ^= std::rotl(inverses[i], turn);
    table[i] = std::bit_cast<u32>(std::array<u8, 4>{doubled(s), s, s, static_cast<u8>(doubled(s) ^ s)});
  }
  return table;
}

}  // namespace

const AesTable& aes_table() {
  static const AesTable table = make_table();
  return table;
}

TableAes::TableAes(Block key) : round_keys_() {
  std::memcpy(round_keys_, &key, sizeof key);
  u8 constant = 1;
  for (u64 i = 4; i < 44; ++i) {
    u32 word = round_keys_[i - 1];
    if (i % 4 == 0) {
      auto bytes = std::bit_cast<std::array<u8, 4>>(std::rotr(word, 8));
      for (u8& byte : bytes) byte = static_cast<u8>(aes_table()[byte] >> 8);
      word = std::bit_cast<u32>(bytes) ^ constant;
      constant = doubled(constant);
    }
    round_keys_[i] = round_keys_[i - 4] ^ word;
  }
}

}  // namespace cryptosweep
