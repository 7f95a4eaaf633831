#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace cryptosweep {

/// Which implementation of a kernel runs. Every back end gives the same bytes.
enum class Backend : std::uint8_t { portable, avx2, avx512, cuda };

inline constexpr std::array<std::string_view, 4> backend_names{"portable", "avx2", "avx512", "cuda"};

constexpr std::string_view name_of(Backend backend) { return backend_names.at(static_cast<std::size_t>(backend)); }

}  // namespace cryptosweep
