#pragma once

// Which lanes the batches of all groups use. Every choice gives the same elements.

#include <array>

#include "kernels/core/backend.hpp"

namespace cryptosweep::lanes {

enum class Arithmetic : std::uint8_t {
  scalar,    ///< no lanes: a batch is taken one element at a time
  avx2,      ///< four lanes
  ifma,      ///< eight lanes
  emulated,  ///< the twin of ifma for tests, which runs anywhere and slowly
};

inline constexpr std::array all_arithmetics{Arithmetic::scalar, Arithmetic::avx2, Arithmetic::ifma,
                                            Arithmetic::emulated};

bool runs_here(Arithmetic arithmetic);
/// The back end avx512 stands for ifma, and portable for scalar.
Arithmetic arithmetic_of(Backend backend);
bool runs_on(Backend backend);
Backend fastest_backend();

/// The fastest that this CPU has, unless a Choice is alive.
Arithmetic chosen_arithmetic();

/// While it lives, all threads use this arithmetic for what they start. A table keeps the one that it was built with.
class Choice {
 public:
  /// Throws Unavailable unless it runs here. No other thread may be working.
  explicit Choice(Arithmetic arithmetic);
  Choice(const Choice&) = delete;
  Choice& operator=(const Choice&) = delete;
  ~Choice();

 private:
  Arithmetic before_;
};

}  // namespace cryptosweep::lanes
