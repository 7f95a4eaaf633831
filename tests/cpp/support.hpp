#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "kernels/core/errors.hpp"
#include "kernels/io/storage.hpp"
#include "kernels/random/prg.hpp"

namespace cryptosweep::testing {

inline Prg coins(u64 seed) { return {fastest_aes_backend(), {seed, 0}}; }

inline std::vector<u8> contents(Storage& object) {
  const u8* bytes = object.read(0, object.size());
  return {bytes, bytes + object.size()};
}

inline void flip(Storage& object, u64 offset, u8 bits = 1) {
  const u8 changed = *object.read(offset, 1) ^ bits;
  object.overwrite(offset, {&changed, 1});
}

inline std::string backend_name(const ::testing::TestParamInfo<Backend>& info) {
  return std::string(name_of(info.param));
}

template <class Error>
std::string message_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

#define EXPECT_REFUSAL(Error, statement, words) \
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, words, ::cryptosweep::testing::message_of<Error>([&] { statement; }))

}  // namespace cryptosweep::testing
