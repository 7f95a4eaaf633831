#include <algorithm>
#include <system_error>

#include "kernels/io/envelope.hpp"
#include "tests/cpp/support.hpp"

namespace cryptosweep::testing {
namespace {

TEST(Storage, ReadsBackWhatOverflowedToDisk) {
  std::vector<Block> blocks(3 * window_bytes / 16);
  coins(1).fill(0, 0, blocks);
  const std::span<const u8> all(bytes_of(blocks.data()), 16 * blocks.size());
  Storage object;
  for (u64 done = 0; done < all.size(); done += 700001)
    object.append(all.subspan(done, std::min<u64>(700001, all.size() - done)));
  const std::array<u64, 4> offsets{9000000, 9000100, 5, all.size() - 100};
  std::array<const u8*, 4> found{};
  object.read(offsets, 100, found);
  for (u64 i = 0; i < 4; ++i)
    EXPECT_TRUE(std::ranges::equal(std::span(found[i], 100), all.subspan(offsets[i], 100))) << i;
  EXPECT_TRUE(std::ranges::equal(contents(object), all));
  EXPECT_THROW(object.read(all.size() - 99, 100), CorruptObject);
  EXPECT_THROW(object.read(~u64{0}, 2), CorruptObject);
}

TEST(Storage, SaysWhyItCannotOverflow) {
  Storage object("/no/such/folder");
  object.append(window_bytes);
  EXPECT_REFUSAL(std::system_error, object.append(window_bytes), "/no/such/folder");
}

TEST(Envelope, RoundTripsAndRefusesOtherKindsAndNewerFormats) {
  Storage object;
  Envelope{"test.a", 300, u64{1} << 40, FieldWriter().number(~u64{0}).word(7).written()}.write(object);
  const Envelope read = Envelope::read(object, "test.a");
  FieldReader fields(read.fields);
  EXPECT_EQ(read.records, 300);
  EXPECT_EQ(read.record_bytes, u64{1} << 40);
  EXPECT_EQ(read.header_bytes, object.size());
  EXPECT_EQ(fields.number(), ~u64{0});
  EXPECT_EQ(fields.word(), 7);
  EXPECT_THROW(fields.number(), CorruptObject);
  EXPECT_REFUSAL(CorruptObject, Envelope::read(object, "test.b"), "expected a test.b");
  flip(object, 3, 3);
  EXPECT_REFUSAL(CorruptObject, Envelope::read(object), "has format 2");
}

}  // namespace
}  // namespace cryptosweep::testing
