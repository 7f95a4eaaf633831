#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/io/storage.hpp"

namespace cryptosweep {

/// Every stored object is this header and then `records` records of equal size, its work items.
/// Under MPI each rank stores the whole header and its own run of the records.
/// On disk: "CSW", a version byte, the header's length in 4 bytes, and then the members below.
struct Envelope {
  std::string kind;  ///< such as "fife.ct"
  u64 records = 0;
  u64 record_bytes = 0;
  std::vector<u8> fields;  ///< the scheme's own, as an Archive lays them out; they end the header
  u64 header_bytes = 0;    ///< set by read

  /// Replaces what `storage` held. Returns room for `more_fields` bytes after `fields`, for the caller to fill.
  u8* write(Storage& storage, u64 more_fields = 0) const;
  /// Throws CorruptObject on anything but a whole header of a known version.
  static Envelope read(Storage& storage);
  static Envelope read(Storage& storage, std::string_view expected_kind);
};

}  // namespace cryptosweep
