#include "kernels/io/archive.hpp"

#include "kernels/core/openssl.hpp"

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

const u8* Archive::take(u64 count, u64 width) {
  require<CorruptObject>(u128{count} * width <= unread_.size(), "the object is truncated");
  return std::exchange(unread_, unread_.subspan(count * width)).data();
}

u8* Archive::extend(u64 count) {
  if (mode_ == Mode::collect) {
    written_.resize(written_.size() + count);
    return written_.data() + written_.size() - count;
  }
  used_ += count;
  if (mode_ == Mode::count) return nullptr;
  require<std::logic_error>(used_ <= room_.size(), "an object does not fit its room");
  return room_.data() + used_ - count;
}

void Archive::put(std::span<const u8> value) {
  if (mode_ == Mode::collect)
    written_.insert(written_.end(), value.begin(), value.end());
  else if (u8* room = extend(value.size()))
    std::ranges::copy(value, room);
}

void Archive::finish_reading() const { require<CorruptObject>(unread_.empty(), "the object has bytes left over"); }

u64 Archive::read_number(u64 maximum) {
  u128 value = 0;
  for (unsigned shift = 0;; shift += 7) {
    const u8 byte = *take(1, 1);
    value |= u128{byte & 0x7fU} << shift;
    require<CorruptObject>(shift < 64 && value <= maximum, "a number in the object is out of range");
    require<CorruptObject>(byte != 0 || shift == 0, "a number in the object is not in its shortest form");
    if (byte < 0x80) return static_cast<u64>(value);
  }
}

void Archive::write_number(u64 value) {
  u8 digits[ceil_div(64, 7)];
  u64 count = 0;
  for (; value >= 0x80; value >>= 7) digits[count++] = static_cast<u8>(value | 0x80);
  digits[count++] = static_cast<u8>(value);
  put({digits, count});
}

void Archive::bytes(std::span<u8> value) {
  if (is_reading())
    std::copy_n(take(value.size(), 1), value.size(), value.begin());
  else
    put(value);
}

void Archive::bytes(std::vector<u8>& value, u64 count) {
  std::span<const u8> seen = value;
  view(seen, count);
  if (is_reading()) value.assign(seen.begin(), seen.end());
}

void Archive::view(std::span<const u8>& value, u64 count) {
  if (is_reading()) {
    value = {take(count, 1), count};
    return;
  }
  require(value.size() == count, "an object has ", value.size(), " bytes where its scheme has ", count);
  put(value);
}

void Archive::text(std::string& value, u64 max_length) {
  u64 length = value.size();
  number(length, max_length);
  if (is_reading())
    value.assign(reinterpret_cast<const char*>(take(length, 1)), length);
  else
    put({reinterpret_cast<const u8*>(value.data()), length});
}

void Archive::constant(std::span<const u8> value, std::string_view refusal) {
  if (is_reading())
    require<CorruptObject>(std::ranges::equal(value, std::span(take(value.size(), 1), value.size())), refusal);
  else
    put(value);
}

void Archive::padding(u64 count) {
  if (is_reading())
    take(count, 1);
  else if (u8* room = extend(count))
    std::fill_n(room, count, 0);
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
