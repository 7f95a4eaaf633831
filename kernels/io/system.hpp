#pragma once

#include <filesystem>
#include <system_error>

#include "kernels/core/errors.hpp"

namespace cryptosweep {

/// Throws std::system_error with errno unless `ok`.
inline void check_system(bool ok, const char* action, const std::filesystem::path& subject) {
  if (!ok) throw std::system_error(errno, std::generic_category(), concat("cannot ", action, " ", subject.string()));
}

}  // namespace cryptosweep
