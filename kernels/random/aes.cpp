#include "kernels/random/aes.hpp"

#include <algorithm>
#include <optional>

#include "kernels/core/openssl.hpp"
#include "kernels/random/aes_vector.hpp"

namespace cryptosweep {
namespace {

void require_backend(Backend backend) {
  require<Unavailable>(aes_runs_on(backend), "this CPU cannot run AES on the ", name_of(backend), " back end");
}

const AesKernels& vector_kernels([[maybe_unused]] Backend backend) {
#ifdef __x86_64__
  return backend == Backend::avx512 ? aes_avx512 : aes_avx2;
#else
  throw Unavailable("the vector back ends need x86-64");
#endif
}

class OpensslAes {
 public:
  explicit OpensslAes(const EVP_CIPHER* cipher) {
    check_openssl(EVP_EncryptInit_ex(context_.get(), cipher, nullptr, nullptr, nullptr) == 1, "AES");
  }
  void set_key(const u8* key) {
    check_openssl(EVP_EncryptInit_ex(context_.get(), nullptr, nullptr, key, nullptr) == 1, "AES");
  }
  void encrypt(const u8* in, u8* out, u64 blocks) {
    constexpr u64 most = u64{1} << 20;  // OpenSSL counts bytes in an int
    for (u64 done = 0; done < blocks; done += most) {
      int bytes = static_cast<int>(16 * std::min(most, blocks - done));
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

}  // namespace

bool aes_runs_on(Backend backend) {
#ifdef __x86_64__
  const bool aes_ni = __builtin_cpu_supports("aes") && __builtin_cpu_supports("avx2");
  if (backend == Backend::avx2) return aes_ni;
  if (backend == Backend::avx512)
    return aes_ni && __builtin_cpu_supports("vaes") && __builtin_cpu_supports("avx512f") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
#endif
  return backend == Backend::portable;
}

Backend fastest_aes_backend() {
  for (const Backend backend : {Backend::avx512, Backend::avx2})
    if (aes_runs_on(backend)) return backend;
  return Backend::portable;
}

Aes128::Aes128(Backend backend, Block key) : backend_(backend) {
  require_backend(backend);
  round_keys_[0] = key;
  if (backend != Backend::portable) vector_kernels(backend).expand(key, round_keys_);
}

void Aes128::counter_mode(u64 stream, u64 first, u64 count, u8* out) const {
  if (backend_ != Backend::portable) {
    vector_kernels(backend_).counter_mode(round_keys_, stream, first, count, out);
    return;
  }
  for (u64 i = 0; i < count; ++i) Block{first + i, stream}.store(out + 16 * i);
  openssl_keyed_with(round_keys_[0]).encrypt(out, out, count);
}

void Aes128::encrypt_portably(std::span<Block> blocks) const {
  openssl_keyed_with(round_keys_[0]).encrypt(bytes_of(blocks.data()), bytes_of(blocks.data()), blocks.size());
}

void encrypt_under_each(Backend backend, const u8* keys, u64 key_bytes, Block input, std::span<Block> out) {
  require(key_bytes == 16 || key_bytes == 32, "an AES key has 16 or 32 bytes, not ", key_bytes);
  require_backend(backend);
  if (backend != Backend::portable) {
    const AesKernels& kernels = vector_kernels(backend);
    (key_bytes == 16 ? kernels.under_each_128 : kernels.under_each_256)(keys, input, out.size(), out.data());
    return;
  }
  OpensslAes aes(key_bytes == 16 ? EVP_aes_128_ecb() : EVP_aes_256_ecb());
  for (u64 i = 0; i < out.size(); ++i) {
    aes.set_key(keys + i * key_bytes);
    aes.encrypt(bytes_of(&input), bytes_of(&out[i]), 1);
  }
}

}  // namespace cryptosweep
