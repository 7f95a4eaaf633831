#include "drivers/fentec/schemes/abe.hpp"

#include "kernels/core/openssl.hpp"

namespace cryptosweep::fentec {
namespace {

constexpr int tag_bytes = 16;
constexpr u64 max_attributes = 1 << 16;

/// Passes `in` through the cipher, and leaves the tag to its caller. The key is used once, so the nonce is zero.
Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> run_cipher(const GT& secret, const Archive& header, bool is_sealing,
                                                      std::span<const u8> in, u8* out) {
  require(in.size() <= max_payload_bytes, "a payload has at most 2^30 bytes");
  Bytes encoded(target.bytes());
  target.encode(secret, encoded.data());
  const Sha256Digest key = Sha256().add("cryptosweep abe payload").add(encoded).finish();
  const std::array<u8, 12> nonce{};
  static EVP_CIPHER* const cipher = EVP_CIPHER_fetch(nullptr, "AES-256-GCM", nullptr);
  Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> context(EVP_CIPHER_CTX_new());
  int done = 0;
  const Bytes& associated = header.written();
  check_openssl(
      EVP_CipherInit_ex(context.get(), cipher, nullptr, key.data(), nonce.data(), is_sealing ? 1 : 0) == 1 &&
          EVP_CipherUpdate(context.get(), nullptr, &done, associated.data(), static_cast<int>(associated.size())) ==
              1 &&
          (in.empty() || EVP_CipherUpdate(context.get(), out, &done, in.data(), static_cast<int>(in.size())) == 1),
      "AES-GCM");
  return context;
}

}  // namespace

std::map<std::string_view, u64> index_map_of(const Attributes& attributes) {
  require(attributes.size() <= max_attributes, "there are more than ", max_attributes, " attributes");
  std::map<std::string_view, u64> indices;
  for (const std::string& name : attributes)
    require(indices.emplace(name, indices.size()).second, "the attribute ", name.substr(0, 40), " is given twice");
  return indices;
}

void visit_attributes(Archive& archive, Attributes& attributes) {
  u64 count = attributes.size();
  archive.number(count, max_attributes);
  attributes.resize(count);
  for (std::string& name : attributes) archive.text(name);
}

SpanProgram visit_policy(Archive& archive, std::string& policy) try {
  archive.text(policy);
  return SpanProgram(policy);
} catch (const BadInput& error) {
  throw CorruptObject(concat("a stored policy is damaged: ", error.what()));
}

Bytes seal(const GT& secret, const Archive& header, std::span<const u8> payload) {
  Bytes sealed(payload.size() + tag_bytes);
  const auto context = run_cipher(secret, header, true, payload, sealed.data());
  int done = 0;
  check_openssl(EVP_CipherFinal_ex(context.get(), sealed.data(), &done) == 1 &&
                    EVP_CIPHER_CTX_ctrl(context.get(), EVP_CTRL_GCM_GET_TAG, tag_bytes, &sealed[payload.size()]) == 1,
                "AES-GCM");
  return sealed;
}

Bytes unseal(const GT& secret, const Archive& header, std::span<const u8> sealed) {
  require<DecryptionFailed>(sealed.size() >= tag_bytes, "the payload is truncated");
  Bytes payload(sealed.size() - tag_bytes);
  Bytes tag(sealed.end() - tag_bytes, sealed.end());
  const auto context = run_cipher(secret, header, false, sealed.first(payload.size()), payload.data());
  int done = 0;
  require<DecryptionFailed>(EVP_CIPHER_CTX_ctrl(context.get(), EVP_CTRL_GCM_SET_TAG, tag_bytes, tag.data()) == 1 &&
                                EVP_CipherFinal_ex(context.get(), tag.data(), &done) == 1,
                            "the key does not open this ciphertext, or the ciphertext was changed");
  return payload;
}

void visit_sealed(Archive& archive, Bytes& sealed) {
  u64 size = sealed.size();
  archive.number(size, max_payload_bytes + tag_bytes);
  archive.bytes(sealed, size);
}

}  // namespace cryptosweep::fentec
