#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/io/storage.hpp"

namespace cryptosweep {

/// Builds the fields of a header: numbers in LEB128, byte strings as they are.
class FieldWriter {
 public:
  FieldWriter& number(u64 value);
  /// Writes exactly four bytes, for a value that must not change the object's size.
  FieldWriter& word(u32 value) { return bytes(std::bit_cast<std::array<u8, 4>>(value)); }
  FieldWriter& bytes(std::span<const u8> value);
  FieldWriter& block(Block value) { return bytes({bytes_of(&value), sizeof value}); }
  const std::vector<u8>& written() const { return written_; }

 private:
  std::vector<u8> written_;
};

/// Reads what FieldWriter wrote. Throws CorruptObject rather than pass the end or a limit.
class FieldReader {
 public:
  explicit FieldReader(std::span<const u8> fields) : rest_(fields) {}
  u64 number(u64 maximum = ~u64{0});
  std::span<const u8> bytes(u64 count);
  u32 word() {
    u32 value = 0;
    std::memcpy(&value, bytes(sizeof value).data(), sizeof value);
    return value;
  }
  Block block() { return Block::load(bytes(sizeof(Block)).data()); }
  std::span<const u8> rest() const { return rest_; }

 private:
  std::span<const u8> rest_;
};

/// Every stored object is this header and then `records` records of equal size, its work items.
/// Under MPI each rank stores the whole header and its own run of the records.
/// On disk: "CSW", a version byte, the header's length in 4 bytes, and then the members below.
struct Envelope {
  std::string kind;  ///< such as "fife.ct"
  u64 records = 0;
  u64 record_bytes = 0;
  std::vector<u8> fields;  ///< the scheme's own; they end the header
  u64 header_bytes = 0;    ///< set by read

  /// Replaces what `storage` held. Returns room for `more_fields` bytes after `fields`, for the caller to fill.
  u8* write(Storage& storage, u64 more_fields = 0) const;
  /// Throws CorruptObject on anything but a whole header of a known version.
  static Envelope read(Storage& storage);
  static Envelope read(Storage& storage, std::string_view expected_kind);
};

}  // namespace cryptosweep
