#pragma once

#include <optional>

#include "kernels/random/aes_vector.hpp"
#include "tests/cpp/support.hpp"

namespace cryptosweep::testing {

/// For tests of the AES kernels on registers of so many bits, which skip where the CPU has none.
class OnAesRegisters : public ::testing::TestWithParam<u64> {
 protected:
  static Backend backend() { return GetParam() == 512 ? Backend::avx512 : Backend::avx2; }

  void SetUp() override {
    if (!aes_runs_on(backend()) || aes_register_bits(backend()) < GetParam())
      GTEST_SKIP() << "this CPU lacks AES on " << GetParam() << " bits";
    if (GetParam() == 128) without_vaes_.emplace();
    ASSERT_EQ(aes_register_bits(backend()), GetParam());
  }

 private:
  std::optional<WithoutVaes> without_vaes_;
};

inline const auto register_widths = ::testing::Values<u64>(128, 256, 512);

}  // namespace cryptosweep::testing
