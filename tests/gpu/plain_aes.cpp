// Takes the place of OpenSSL's AES, which the GPU check does without.

#include <bit>

#include "kernels/random/aes_vector.hpp"
#include "kernels/random/table_aes.hpp"

namespace cryptosweep {

void reference_encrypt(Block key, u8* blocks, u64 count) {
  const TableAes aes(key);
  for (u8* bytes = blocks; bytes < blocks + 16 * count; bytes += 16) {
    const Block in = Block::load(bytes);
    std::bit_cast<Block>(aes.block(aes_table().data(), in.hi, in.lo)).store(bytes);
  }
}

}  // namespace cryptosweep
