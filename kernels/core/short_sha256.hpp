#pragma once

#include <openssl/sha.h>

#include "kernels/core/openssl.hpp"

// OpenSSL offers a context on the stack only by its older functions.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace cryptosweep {

/// Sha256 for very many short inputs. That one spends longer on its context than on a block or two, and counts
/// references to its algorithm in one place for all threads.
class ShortSha256 {
 public:
  ShortSha256() { SHA256_Init(&context_); }
  ShortSha256& add(std::span<const u8> bytes) {
    SHA256_Update(&context_, bytes.data(), bytes.size());
    return *this;
  }
  ShortSha256& add(std::string_view text) { return add({reinterpret_cast<const u8*>(text.data()), text.size()}); }
  Sha256Digest finish() {
    Sha256Digest digest;
    SHA256_Final(digest.data(), &context_);
    return digest;
  }

 private:
  SHA256_CTX context_;
};

}  // namespace cryptosweep

#pragma GCC diagnostic pop
