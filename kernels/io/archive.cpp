#include "kernels/io/archive.hpp"

namespace cryptosweep {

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

}  // namespace cryptosweep
