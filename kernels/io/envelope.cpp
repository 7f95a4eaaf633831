#include "kernels/io/envelope.hpp"

#include <algorithm>

#include "kernels/core/errors.hpp"

namespace cryptosweep {
namespace {

struct Opening {
  char magic[3] = {'C', 'S', 'W'};
  u8 version = 1;
  u32 header_bytes = 0;
};

}  // namespace

FieldWriter& FieldWriter::number(u64 value) {
  for (; value >= 0x80; value >>= 7) written_.push_back(static_cast<u8>(value | 0x80));
  written_.push_back(static_cast<u8>(value));
  return *this;
}

FieldWriter& FieldWriter::bytes(std::span<const u8> value) {
  written_.insert(written_.end(), value.begin(), value.end());
  return *this;
}

u64 FieldReader::number(u64 maximum) {
  u128 value = 0;
  for (unsigned shift = 0;; shift += 7) {
    const u8 byte = bytes(1)[0];
    value |= u128{byte & 0x7fU} << shift;
    require<CorruptObject>(shift < 64 && value <= maximum, "a number in the object's header is out of range");
    if (byte < 0x80) return static_cast<u64>(value);
  }
}

std::span<const u8> FieldReader::bytes(u64 count) {
  require<CorruptObject>(count <= rest_.size(), "the object's header is truncated");
  const auto taken = rest_.first(count);
  rest_ = rest_.subspan(count);
  return taken;
}

u8* Envelope::write(Storage& storage, u64 more_fields) const {
  FieldWriter members;
  members.number(kind.size()).bytes({reinterpret_cast<const u8*>(kind.data()), kind.size()});
  members.number(records).number(record_bytes);
  const u64 length = sizeof(Opening) + members.written().size() + fields.size() + more_fields;
  require(length <= ~u32{0}, "a header of ", length, " bytes is too long");
  const Opening opening{.header_bytes = static_cast<u32>(length)};
  storage.clear();
  std::memcpy(storage.append(sizeof opening), &opening, sizeof opening);
  storage.append(members.written());
  storage.append(fields);
  return storage.append(more_fields);
}

Envelope Envelope::read(Storage& storage) {
  const Opening known;
  Opening opening;
  std::memcpy(&opening, storage.read(0, sizeof opening), sizeof opening);
  require<CorruptObject>(std::ranges::equal(opening.magic, known.magic), "this is not a cryptosweep object");
  require<CorruptObject>(opening.version == known.version, "the object has format ", int{opening.version},
                         ", and this release reads format ", int{known.version});
  FieldReader reader({storage.read(0, opening.header_bytes), opening.header_bytes});
  reader.bytes(sizeof opening);
  Envelope envelope;
  const auto kind = reader.bytes(reader.number(64));
  envelope.kind.assign(kind.begin(), kind.end());
  envelope.records = reader.number();
  envelope.record_bytes = reader.number();
  envelope.fields.assign(reader.rest().begin(), reader.rest().end());
  envelope.header_bytes = opening.header_bytes;
  return envelope;
}

Envelope Envelope::read(Storage& storage, std::string_view expected_kind) {
  Envelope envelope = read(storage);
  require<CorruptObject>(envelope.kind == expected_kind, "expected a ", expected_kind, " object, not a ",
                         envelope.kind);
  return envelope;
}

}  // namespace cryptosweep
