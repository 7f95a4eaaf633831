#pragma once

#include "kernels/core/backend.hpp"
#include "kernels/core/block.hpp"

namespace cryptosweep {

/// One vector back end of aes.hpp, with the same contracts.
struct AesKernels {
  void (*expand)(Block key, Block* round_keys);
  void (*counter_mode)(const Block* round_keys, u64 stream, u64 first, u64 count, u8* out);
  /// Key i encrypts inputs[i * step], where step is 0 or 1.
  void (*under_each_128)(const u8* keys, const Block* inputs, u64 step, u64 count, Block* out);
  void (*under_each_256)(const u8* keys, const Block* inputs, u64 step, u64 count, Block* out);
};

extern const AesKernels aes_avx2;
extern const AesKernels aes_vaes;
extern const AesKernels aes_avx512;

/// The bits of the registers in which a vector back end computes AES on this CPU.
/// They are 512 for avx512. For avx2 they are 256 where the CPU has VAES, and otherwise 128.
u64 aes_register_bits(Backend backend);

/// While one of these lives, the avx2 back end runs in all threads as it does on a CPU without VAES.
class WithoutVaes {
 public:
  WithoutVaes();
  WithoutVaes(const WithoutVaes&) = delete;
  WithoutVaes& operator=(const WithoutVaes&) = delete;
  ~WithoutVaes();
};

/// Throws Unavailable unless aes_runs_on(backend).
void require_aes(Backend backend);
const AesKernels& vector_aes(Backend backend);
/// The portable back end's encryption, in place.
void reference_encrypt(Block key, u8* blocks, u64 count);

}  // namespace cryptosweep
