// All that this folder needs OpenSSL for. The GPU check is built without this file.

#include "kernels/core/openssl.hpp"

#include <openssl/rand.h>

#include <algorithm>
#include <optional>

#include "kernels/random/aes_pairwise.hpp"
#include "kernels/random/aes_vector.hpp"
#include "kernels/random/prg.hpp"

namespace cryptosweep {
namespace {

class OpensslAes {
 public:
  explicit OpensslAes(const EVP_CIPHER* cipher) {
    check_openssl(EVP_EncryptInit_ex(context_.get(), cipher, nullptr, nullptr, nullptr) == 1, "AES");
  }
  void set_key(const u8* key) {
    check_openssl(EVP_EncryptInit_ex(context_.get(), nullptr, nullptr, key, nullptr) == 1, "AES");
  }
  void encrypt(const u8* in, u8* out, u64 blocks) {
    constexpr u64 max_blocks = u64{1} << 20;  // OpenSSL counts bytes in an int
    for (u64 done = 0; done < blocks; done += max_blocks) {
      int bytes = static_cast<int>(16 * std::min(max_blocks, blocks - done));
      check_openssl(EVP_EncryptUpdate(context_.get(), out + 16 * done, &bytes, in + 16 * done, bytes) == 1, "AES");
    }
  }

 private:
  Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> context_{EVP_CIPHER_CTX_new()};
};

OpensslAes& openssl_keyed_with(Block key) {
  thread_local OpensslAes aes(EVP_aes_128_ecb());
  thread_local std::optional<Block> current;
  if (current != key) aes.set_key(bytes_of(&key));
  current = key;
  return aes;
}

/// Key i encrypts inputs[i * step].
void under_each(Backend backend, const u8* keys, u64 key_bytes, const Block* inputs, u64 step, std::span<Block> out) {
  require(key_bytes == 16 || key_bytes == 32, "an AES key has 16 or 32 bytes, not ", key_bytes);
  require_aes(backend);
  if (backend != Backend::portable) {
    const AesKernels& kernels = vector_aes(backend);
    (key_bytes == 16 ? kernels.under_each_128 : kernels.under_each_256)(keys, inputs, step, out.size(), out.data());
    return;
  }
  OpensslAes aes(key_bytes == 16 ? EVP_aes_128_ecb() : EVP_aes_256_ecb());
  for (u64 i = 0; i < out.size(); ++i) {
    aes.set_key(keys + i * key_bytes);
    aes.encrypt(bytes_of(inputs + i * step), bytes_of(&out[i]), 1);
  }
}

}  // namespace

void reference_encrypt(Block key, u8* blocks, u64 count) { openssl_keyed_with(key).encrypt(blocks, blocks, count); }

void encrypt_under_each(Backend backend, const u8* keys, u64 key_bytes, Block input, std::span<Block> out) {
  under_each(backend, keys, key_bytes, &input, 0, out);
}

void encrypt_pairwise(Backend backend, const u8* keys, u64 key_bytes, const Block* inputs, std::span<Block> out) {
  under_each(backend, keys, key_bytes, inputs, 1, out);
}

Prg Prg::from_system(Backend backend) {
  Block seed;
  check_openssl(RAND_priv_bytes(bytes_of(&seed), sizeof seed) == 1, "drawing a seed");
  return {backend, seed};
}

}  // namespace cryptosweep
