#pragma once

#include <gtest/gtest.h>

#include "drivers/fife/schemes/scheme.hpp"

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

/// For tests of a vector twin, which skip where the CPU cannot run it.
class OnVectorBackend : public ::testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (!aes_runs_on(GetParam())) GTEST_SKIP() << "this CPU lacks " << name_of(GetParam());
  }
};

inline const auto vector_backends = ::testing::Values(Backend::avx2, Backend::avx512);
inline std::string backend_name(const ::testing::TestParamInfo<Backend>& info) {
  return std::string(name_of(info.param));
}

/// A scheme with its master keys, and its latest function key and ciphertext.
struct Party {
  explicit Party(const fife::Parameters& parameters, u64 seed = 1, Backend backend = fastest_aes_backend())
      : scheme(fife::Scheme::make(parameters, backend)), random(backend, {seed, 1}) {
    scheme->setup(fresh(), secret_key, public_key);
  }

  Prg fresh() { return random.derive("call", calls++); }
  void keygen(const fife::Vector& y) { scheme->keygen(secret_key, y, fresh(), function_key); }
  void encrypt(const fife::Vector& x) { scheme->encrypt(public_key, x, fresh(), ciphertext); }
  fife::Vector decrypt() { return scheme->decrypt(function_key, ciphertext); }
  fife::Vector compute(const fife::Vector& x, const fife::Vector& y) {
    keygen(y);
    encrypt(x);
    return decrypt();
  }

  std::unique_ptr<fife::Scheme> scheme;
  Prg random;
  u64 calls = 0;
  Storage secret_key;
  Storage public_key;
  Storage function_key;
  Storage ciphertext;
};

/// The digits of `number` in base `bound`, for trying every vector.
inline fife::Vector digits(u64 number, u64 length, u64 bound) {
  fife::Vector entries;
  for (u64 i = 0; i < length; ++i, number /= bound) entries.push_back(number % bound);
  return entries;
}

inline u64 number_of(fife::View bits) {
  u64 number = 0;
  for (u64 i = 0; i < bits.size(); ++i) number |= bits[i] << i;
  return number;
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
