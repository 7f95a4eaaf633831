#include "kernels/io/archive.hpp"

#include <algorithm>

#include "kernels/core/openssl.hpp"

namespace cryptosweep {
namespace {

constexpr u64 label_bytes = 8;

std::vector<u8> mark_of(std::string_view label, u64 records, u64 record_bytes) {
  const Sha256Digest digest =
      Sha256().add(FieldWriter().number(records).number(record_bytes).written()).add(label).finish();
  return {digest.begin(), digest.begin() + label_bytes};
}

}  // namespace

const u8* Archive::take(u64 count, u64 width) {
  require<CorruptObject>(u128{count} * width <= unread_.size(), "the object is truncated");
  return std::exchange(unread_, unread_.subspan(count * width)).data();
}

u8* Archive::extend(u64 count) {
  written_.resize(written_.size() + count);
  return written_.data() + written_.size() - count;
}

void Archive::finish_reading() const { require<CorruptObject>(unread_.empty(), "the object has bytes left over"); }

void Archive::number(u64& value, u64 maximum) {
  if (!is_reading_) return constant(FieldWriter().number(value).written());
  value = FieldReader(unread_).number(maximum);
  constant(FieldWriter().number(value).written());
}

void Archive::bytes(std::vector<u8>& value, u64 count) {
  if (is_reading_) {
    const u8* first = take(count, 1);
    value.assign(first, first + count);
    return;
  }
  require(value.size() == count, "an object has ", value.size(), " bytes where its scheme has ", count);
  constant(value);
}

void Archive::text(std::string& value) {
  u64 length = value.size();
  number(length, ~u64{0});
  if (is_reading_)
    value.assign(reinterpret_cast<const char*>(take(length, 1)), length);
  else
    std::ranges::copy(value, extend(length));
}

void Archive::constant(std::span<const u8> value) {
  if (is_reading_)
    require<CorruptObject>(std::ranges::equal(value, std::span(take(value.size(), 1), value.size())),
                           "the object is damaged, or was made for other parameters");
  else
    written_.insert(written_.end(), value.begin(), value.end());
}

void Archive::begin_records(u64 of_all_ranks, u64 record_bytes) {
  records_ = of_all_ranks;
  record_bytes_ = record_bytes;
  first_record_ = written_.size();
}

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
