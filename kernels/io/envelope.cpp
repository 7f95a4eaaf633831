#include "kernels/io/envelope.hpp"

#include <array>

#include "kernels/io/archive.hpp"

namespace cryptosweep {
namespace {

constexpr u64 max_kind_bytes = 64;

struct Opening {
  static constexpr std::array<u8, 3> magic{'C', 'S', 'W'};
  static constexpr u8 known_version = 1;

  void visit(Archive& archive) {
    archive.constant(magic, "this is not a cryptosweep object");
    archive.raw(version);
    require<CorruptObject>(version == known_version, "the object has format ", int{version},
                           ", and this release reads format ", int{known_version});
    archive.raw(header_bytes);
  }

  u8 version = known_version;
  u32 header_bytes = 0;
};

/// All of a header but its fields.
struct Frame {
  void visit(Archive& archive) {
    opening.visit(archive);
    archive.text(kind, max_kind_bytes);
    archive.number(records);
    archive.number(record_bytes);
  }

  Opening opening;
  std::string kind;
  u64 records = 0;
  u64 record_bytes = 0;
};

}  // namespace

u8* Envelope::write(Storage& storage, u64 more_fields) const {
  Frame frame{{}, kind, records, record_bytes};
  const u64 frame_bytes = Archive::size_of(frame);
  const u64 length = frame_bytes + fields.size() + more_fields;
  require(length <= ~u32{0}, "a header of ", length, " bytes is too long");
  frame.opening.header_bytes = static_cast<u32>(length);
  storage.clear();
  Archive::write_into({storage.append(frame_bytes), frame_bytes}, frame);
  storage.append(fields);
  return storage.append(more_fields);
}

Envelope Envelope::read(Storage& storage) {
  Frame frame;
  const u64 opening_bytes = Archive::size_of(frame.opening);
  Archive::read_into(frame.opening, {storage.read(0, opening_bytes), opening_bytes});
  const u64 length = frame.opening.header_bytes;
  Archive archive({storage.read(0, length), length});
  frame.visit(archive);
  Envelope envelope{std::move(frame.kind), frame.records, frame.record_bytes, {}, length};
  archive.bytes(envelope.fields, archive.unread_bytes());
  return envelope;
}

Envelope Envelope::read(Storage& storage, std::string_view expected_kind) {
  Envelope envelope = read(storage);
  require<CorruptObject>(envelope.kind == expected_kind, "expected a ", expected_kind, " object, not a ",
                         envelope.kind);
  return envelope;
}

}  // namespace cryptosweep
