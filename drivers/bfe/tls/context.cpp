#include "drivers/bfe/tls/context.hpp"

namespace cryptosweep::tls {

Context pinned_context(const SSL_METHOD* method) {
  Context context(SSL_CTX_new(method));
  check_openssl(context && SSL_CTX_set_min_proto_version(context.get(), TLS1_3_VERSION) == 1 &&
                    SSL_CTX_set_ciphersuites(context.get(), "TLS_AES_128_GCM_SHA256") == 1 &&
                    SSL_CTX_set1_groups_list(context.get(), "X25519") == 1,
                "setting up TLS");
  SSL_CTX_clear_options(context.get(), SSL_OP_ALLOW_NO_DHE_KEX);
  SSL_CTX_set_options(context.get(), SSL_OP_CLEANSE_PLAINTEXT);
  return context;
}

Session session_of(SSL* connection, const PreSharedKey& key) {
  const u8 aes_128_gcm_sha256[] = {0x13, 0x01};
  Session session(SSL_SESSION_new());
  const bool is_set = session && SSL_SESSION_set1_master_key(session.get(), key.data(), key.size()) == 1 &&
                      SSL_SESSION_set_cipher(session.get(), SSL_CIPHER_find(connection, aes_128_gcm_sha256)) == 1 &&
                      SSL_SESSION_set_protocol_version(session.get(), TLS1_3_VERSION) == 1 &&
                      SSL_SESSION_set_max_early_data(session.get(), max_line_bytes) == 1;
  return is_set ? std::move(session) : nullptr;
}

}  // namespace cryptosweep::tls
