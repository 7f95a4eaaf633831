#include <map>

#include "kernels/random/aes_pairwise.hpp"
#include "kernels/random/table_aes.hpp"
#include "tests/cpp/aes_support.hpp"

namespace cryptosweep::testing {
namespace {

class AesBackends : public OnAesRegisters {};
INSTANTIATE_TEST_SUITE_P(, AesBackends, register_widths, ::testing::PrintToStringParamName());

TEST(Aes, GivesTheAnswersOfFips197) {
  std::array<u8, 32> key;
  std::array<u8, 16> plain;
  for (u8 i = 0; i < 32; ++i) key[i] = i, plain[i % 16] = 0x11 * (i % 16);
  Block out;
  encrypt_under_each(fastest_aes_backend(), key.data(), 16, Block::load(plain.data()), {&out, 1});
  EXPECT_EQ(out, (Block{0x30047b6ad8e0c469, 0x5ac5b47080b7cdd8}));
  encrypt_under_each(fastest_aes_backend(), key.data(), 32, Block::load(plain.data()), {&out, 1});
  EXPECT_EQ(out, (Block{0xbf456751cab7a28e, 0x8960494b9049fcea}));
}

TEST(Aes, TheTablesAgreeWithOpenssl) {
  for (u64 seed = 0; seed < 200; ++seed) {
    const Block key = coins(seed).block(0);
    const Block place = coins(seed).block(1);
    Block plain;
    Aes128(Backend::portable, key).counter_mode(place.hi, place.lo, 1, bytes_of(&plain));
    ASSERT_EQ(std::bit_cast<Block>(TableAes(key).block(aes_table().data(), place.hi, place.lo)), plain);
  }
}

TEST_P(AesBackends, CounterModeAgreesAtEveryLength) {
  for (u64 count = 0; count < 80; ++count) {
    const Block key = coins(count).block(0);
    std::vector<Block> fast(count + 1);
    std::vector<Block> plain(count + 1);
    Aes128(backend(), key).counter_mode(count, 0xfffffff0, count, bytes_of(fast.data()));
    Aes128(Backend::portable, key).counter_mode(count, 0xfffffff0, count, bytes_of(plain.data()));
    ASSERT_EQ(fast, plain) << count;
  }
}

TEST_P(AesBackends, OneUseKeysAgreeAtEveryCount) {
  std::vector<Block> keys(100);
  coins(1).fill(0, 0, keys);
  for (const u64 key_bytes : {16, 32})
    for (u64 count = 0; count < 50; ++count) {
      std::vector<Block> fast(count + 1);
      std::vector<Block> plain(count + 1);
      encrypt_under_each(backend(), bytes_of(keys.data()), key_bytes, {count, 7}, {fast.data(), count});
      encrypt_under_each(Backend::portable, bytes_of(keys.data()), key_bytes, {count, 7}, {plain.data(), count});
      ASSERT_EQ(fast, plain) << count << " keys of " << key_bytes;
      const Block* inputs = keys.data() + 3;
      encrypt_pairwise(backend(), bytes_of(keys.data()), key_bytes, inputs, {fast.data(), count});
      encrypt_pairwise(Backend::portable, bytes_of(keys.data()), key_bytes, inputs, {plain.data(), count});
      ASSERT_EQ(fast, plain) << count << " keys of " << key_bytes << " with an input each";
    }
}

TEST(Aes, NeverFallsBackToAnotherBackend) { EXPECT_THROW(Aes128(Backend::cuda, {}), Unavailable); }

TEST(Prg, StreamsAndDerivedGeneratorsDiffer) {
  const Prg prg = coins(1);
  EXPECT_NE(prg.block(0), prg.block(1));
  EXPECT_NE(prg.derive("a").block(0), prg.derive("b").block(0));
  EXPECT_NE(prg.derive("a", 0).block(0), prg.derive("a", 1).block(0));
  EXPECT_NE(Prg::from_system().block(0), Prg::from_system().block(0));
}

TEST(Prg, SubsetsAreUniform) {
  std::map<std::vector<u64>, int> seen;
  for (u64 stream = 0; stream < 20000; ++stream) ++seen[coins(1).subset(stream, 3, 6)];
  EXPECT_EQ(seen.size(), 20);
  for (const auto& [subset, count] : seen) EXPECT_NEAR(count, 1000, 150);
}

}  // namespace
}  // namespace cryptosweep::testing
