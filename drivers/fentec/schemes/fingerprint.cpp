#include "drivers/fentec/schemes/fingerprint.hpp"

#include "kernels/core/openssl.hpp"

namespace cryptosweep::fentec {

using namespace bigint;

Fingerprint::Fingerprint(const Integers& residues, const Integer& q) {
  for (u64 i = 0; i < entries; ++i)
    bytes_.push_back(static_cast<u8>(Integer(256 * reduced(residues.at(i), q) / q).get_ui()));
}

Fingerprint Fingerprint::masked_by(View y) const {
  const Sha256Digest mask = Sha256().add(std::span(reinterpret_cast<const u8*>(y.data()), y.size_bytes())).finish();
  Fingerprint masked = *this;
  for (u64 i = 0; i < bytes_.size(); ++i) masked.bytes_[i] ^= mask[i];
  return masked;
}

void Fingerprint::require_match(const Fingerprint& other, std::string_view what) const {
  if (bytes_.empty() || other.bytes_.empty()) return;
  // Noise may carry an entry into the next byte, either way.
  const auto are_near = [](u8 a, u8 b) { return static_cast<u8>(a - b + 1) <= 2; };
  require<DecryptionFailed>(std::ranges::equal(bytes_, other.bytes_, are_near), what,
                            " do not match: one is of another setup, or was changed");
}

void Fingerprint::visit(Archive& archive, u64 bytes_after) {
  const bool is_present = archive.is_reading() ? archive.unread_bytes() > bytes_after : !bytes_.empty();
  archive.bytes(bytes_, is_present ? entries : 0);
}

}  // namespace cryptosweep::fentec
