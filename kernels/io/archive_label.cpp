// The part of Archive that hashes an object's label. It stands apart because the GPU check has no OpenSSL.

#include "kernels/core/openssl.hpp"
#include "kernels/io/archive.hpp"

namespace cryptosweep {
namespace {

constexpr u64 label_bytes = 8;

std::vector<u8> mark_of(std::string_view label, u64 records, u64 record_bytes) {
  Archive counts;
  counts.number(records);
  counts.number(record_bytes);
  const Sha256Digest digest = Sha256().add(counts.written()).add(label).finish();
  return {digest.begin(), digest.begin() + label_bytes};
}

}  // namespace

void Archive::store(std::string_view kind, std::string_view label, Storage& out) const {
  const u64 fields = record_bytes_ == 0 ? written_.size() : first_record_;
  std::copy_n(
      written_.begin(), fields,
      Envelope{std::string(kind), records_, record_bytes_, mark_of(label, records_, record_bytes_)}.write(out, fields));
  for (u64 done = fields; done < written_.size(); done += window_bytes)
    out.append(std::span(written_).subspan(done, std::min(window_bytes, written_.size() - done)));
}

std::vector<u8> Archive::load(std::string_view kind, std::string_view label, Storage& in) {
  Envelope envelope = Envelope::read(in, kind);
  std::vector<u8>& bytes = envelope.fields;
  Archive(bytes).constant(mark_of(label, envelope.records, envelope.record_bytes));
  bytes.erase(bytes.begin(), bytes.begin() + label_bytes);
  bytes.reserve(in.size());
  for (u64 done = envelope.header_bytes; done < in.size(); done += window_bytes) {
    const u64 count = std::min(window_bytes, in.size() - done);
    const u8* window = in.read(done, count);
    bytes.insert(bytes.end(), window, window + count);
  }
  return std::move(bytes);
}

}  // namespace cryptosweep
