#pragma once

#include <filesystem>
#include <fstream>

#include "kernels/core/block.hpp"
#include "kernels/core/errors.hpp"

namespace cryptosweep {

/// parse(text) of a user's file. Any BadInput names the file.
template <class Parse>
auto parse_file(const std::string& path, u64 max_bytes, const Parse& parse) {
  std::error_code error;
  const u64 size = std::filesystem::file_size(path, error);
  require(!error, "cannot read ", path, ": ", error.message());
  require(size <= max_bytes, path, " is larger than the limit of ", max_bytes >> 20, " MiB");
  std::string text(size, '\0');
  require(std::ifstream(path, std::ios::binary).read(text.data(), static_cast<std::streamsize>(size)).good(),
          "cannot read ", path);
  try {
    return parse(text);
  } catch (const BadInput& bad) {
    throw BadInput(concat(path, ": ", bad.what()));
  }
}

}  // namespace cryptosweep
