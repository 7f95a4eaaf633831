#pragma once

// AES-128 by table look-ups, for a GPU, which has no AES instructions. It gives Prg's streams.

#include <array>

#include "kernels/core/block.hpp"
#include "kernels/core/host_device.hpp"

namespace cryptosweep {

/// SubBytes and MixColumns of a byte in a column's first row. Byte 1 of an entry is the S-box.
using AesTable = std::array<u32, 256>;
const AesTable& aes_table();

struct AesWords {
  u32 column[4];
};

class TableAes {
 public:
  explicit TableAes(Block key);

  CRYPTOSWEEP_HOST_DEVICE AesWords block(const u32* table, u64 stream, u64 index) const {
    u32 state[4] = {static_cast<u32>(index), static_cast<u32>(index >> 32), static_cast<u32>(stream),
                    static_cast<u32>(stream >> 32)};
    for (u32 c = 0; c < 4; ++c) state[c] ^= round_keys_[c];
    AesWords next{};
    for (u32 round = 1; round <= 10; ++round) {
      for (u32 c = 0; c < 4; ++c) {
        next.column[c] = round_keys_[4 * round + c];
        for (u32 row = 0; row < 4; ++row) {
          const u32 entry = table[state[(c + row) % 4] >> 8 * row & 0xff];
          const u32 mixed = round < 10 ? entry : entry >> 8 & 0xff;
          next.column[c] ^= mixed << 8 * row | mixed >> (32 - 8 * row) % 32;
        }
      }
      for (u32 c = 0; c < 4; ++c) state[c] = next.column[c];
    }
    return next;
  }

 private:
  u32 round_keys_[44];
};

}  // namespace cryptosweep
