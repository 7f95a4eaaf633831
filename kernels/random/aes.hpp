#pragma once

#include <span>

#include "kernels/core/backend.hpp"
#include "kernels/core/block.hpp"

namespace cryptosweep {

/// Whether this CPU runs the AES kernels of `backend`: avx2 needs AES-NI, and avx512 needs VAES.
bool aes_runs_on(Backend backend);
Backend fastest_aes_backend();
/// The AES back end for the random streams of another kernel's back end.
inline Backend aes_backend_for(Backend backend) { return aes_runs_on(backend) ? backend : fastest_aes_backend(); }

/// AES-128 under one key. The portable back end uses OpenSSL.
class Aes128 {
 public:
  /// Throws Unavailable unless aes_runs_on(backend).
  Aes128(Backend backend, Block key);

  /// out[i] = AES({first + i, stream}), for `count` blocks. `out` need not be aligned.
  void counter_mode(u64 stream, u64 first, u64 count, u8* out) const;
  /// Encrypts in place through OpenSSL, whatever the back end: the portable kernels are built on it.
  void encrypt_portably(std::span<Block> blocks) const;

  Backend backend() const { return backend_; }
  Block key() const { return round_keys_[0]; }
  /// The eleven round keys, on the vector back ends only.
  const Block* round_keys() const { return round_keys_; }

 private:
  Backend backend_;
  Block round_keys_[11]{};
};

/// out[i] = AES(keys[i], input), for keys of 16 or 32 bytes laid end to end.
/// Each key is used once, so its schedule is computed on the way and never stored.
void encrypt_under_each(Backend backend, const u8* keys, u64 key_bytes, Block input, std::span<Block> out);

}  // namespace cryptosweep
