#pragma once

// What client and server agree on. A request is a line, "ID TEXT", and its response the line "ID done".

#include <openssl/ssl.h>

#include <vector>

#include "kernels/core/openssl.hpp"

namespace cryptosweep::tls {

using Context = Owned<SSL_CTX, SSL_CTX_free>;
using Connection = Owned<SSL, SSL_free>;
using Session = Owned<SSL_SESSION, SSL_SESSION_free>;
using PreSharedKey = Sha256Digest;

/// The extension bfe_key, from the range for private use. It holds the ciphertext, and its name is the PSK's identity.
inline constexpr unsigned key_extension = 0xffbf;
inline constexpr std::string_view key_identity = "bfe_key";
/// A server that declines early data skips only 16 kB of it.
inline constexpr u64 max_line_bytes = 4096;

/// TLS 1.3 with X25519 and TLS_AES_128_GCM_SHA256 alone. A PSK always goes with a key exchange (psk_dhe_ke).
Context pinned_context(const SSL_METHOD* method);
/// The session that stands for an external PSK which allows early data.
Session session_of(SSL* connection, const PreSharedKey& key);

}  // namespace cryptosweep::tls
