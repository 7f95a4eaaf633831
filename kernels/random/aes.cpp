#include "kernels/random/aes.hpp"

#include <atomic>

#include "kernels/core/errors.hpp"
#include "kernels/random/aes_vector.hpp"

namespace cryptosweep {
namespace {

std::atomic<int> holds_on_vaes;

}  // namespace

WithoutVaes::WithoutVaes() { ++holds_on_vaes; }
WithoutVaes::~WithoutVaes() { --holds_on_vaes; }

u64 aes_register_bits(Backend backend) {
  if (backend == Backend::avx512) return 512;
#ifdef __x86_64__
  if (__builtin_cpu_supports("vaes") && holds_on_vaes == 0) return 256;
#endif
  return 128;
}

void require_aes(Backend backend) {
  require<Unavailable>(aes_runs_on(backend), "this CPU cannot run AES on the ", name_of(backend), " back end");
}

const AesKernels& vector_aes([[maybe_unused]] Backend backend) {
#ifdef __x86_64__
  const u64 bits = aes_register_bits(backend);
  return bits == 512 ? aes_avx512 : bits == 256 ? aes_vaes : aes_avx2;
#else
  throw Unavailable("the vector back ends need x86-64");
#endif
}

bool aes_runs_on(Backend backend) {
#ifdef __x86_64__
  const bool aes_ni = __builtin_cpu_supports("aes") && __builtin_cpu_supports("avx2");
  if (backend == Backend::avx2) return aes_ni;
  if (backend == Backend::avx512)
    return aes_ni && __builtin_cpu_supports("vaes") && __builtin_cpu_supports("avx512f") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512dq");
#endif
  return backend == Backend::portable;
}

Backend fastest_aes_backend() {
  for (const Backend backend : {Backend::avx512, Backend::avx2})
    if (aes_runs_on(backend)) return backend;
  return Backend::portable;
}

Aes128::Aes128(Backend backend, Block key) : backend_(backend) {
  require_aes(backend);
  round_keys_[0] = key;
  if (backend != Backend::portable) vector_aes(backend).expand(key, round_keys_);
}

void Aes128::counter_mode(u64 stream, u64 first, u64 count, u8* out) const {
  if (backend_ != Backend::portable) {
    vector_aes(backend_).counter_mode(round_keys_, stream, first, count, out);
    return;
  }
  for (u64 i = 0; i < count; ++i) Block{first + i, stream}.store(out + 16 * i);
  reference_encrypt(key(), out, count);
}

void Aes128::encrypt_portably(std::span<Block> blocks) const {
  reference_encrypt(key(), bytes_of(blocks.data()), blocks.size());
}

}  // namespace cryptosweep
