#pragma once

#include <openssl/err.h>
#include <openssl/evp.h>

#include <array>
#include <memory>
#include <span>

#include "kernels/core/block.hpp"
#include "kernels/core/errors.hpp"

namespace cryptosweep {

/// Owns a C library's object, which `Free` releases.
template <class T, auto Free>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(Free), Free>>;

/// Throws with OpenSSL's own reason unless `ok`.
template <class Error = std::runtime_error>
void check_openssl(bool ok, const char* what) {
  if (ok) return;
  const char* reason = ERR_reason_error_string(ERR_get_error());
  ERR_clear_error();
  throw Error(concat(what, " failed: ", reason != nullptr ? reason : "OpenSSL gave no reason"));
}

inline std::string hex_of(std::span<const u8> bytes) {
  std::string hex;
  for (const u8 byte : bytes) hex.append({"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]});
  return hex;
}

using Sha256Digest = std::array<u8, 32>;

class Sha256 {
 public:
  Sha256() {
    static EVP_MD* const algorithm = EVP_MD_fetch(nullptr, "SHA256", nullptr);
    check_openssl(EVP_DigestInit_ex(context_.get(), algorithm, nullptr) == 1, "SHA-256");
  }
  Sha256& add(std::span<const u8> bytes) {
    check_openssl(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) == 1, "SHA-256");
    return *this;
  }
  Sha256& add(std::string_view text) { return add({reinterpret_cast<const u8*>(text.data()), text.size()}); }
  Sha256Digest finish() {
    Sha256Digest digest;
    check_openssl(EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr) == 1, "SHA-256");
    return digest;
  }

 private:
  Owned<EVP_MD_CTX, EVP_MD_CTX_free> context_{EVP_MD_CTX_new()};
};

}  // namespace cryptosweep
