#include <algorithm>
#include <system_error>

#include "kernels/io/archive.hpp"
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

struct Sample {
  enum class Colour : u8 { red, green };

  void visit(Archive& archive) {
    archive.constant(std::array<u8, 1>{9}, "not a sample");
    archive.number(number);
    archive.number(colour, 1);
    archive.raw(word);
    archive.padding(2);
    archive.text(name, 3);
    archive.view(tail, 1);
  }

  u64 number = 0;
  Colour colour = Colour::red;
  u32 word = 0;
  std::string name;
  std::span<const u8> tail;
};

const std::vector<u8> sample_bytes{9, 0xac, 2, 1, 7, 0, 0, 0, 0, 0, 2, 'a', 'b', 5};
const Sample sample{300, Sample::Colour::green, 7, "ab", std::span(sample_bytes).last(1)};

Sample sample_in(const std::vector<u8>& bytes) {
  Sample read;
  Archive::read_into(read, bytes);
  return read;
}

TEST(Archive, OneDescriptionCountsWritesAndReads) {
  EXPECT_EQ(Archive::size_of(sample), sample_bytes.size());
  EXPECT_EQ(Archive::of(sample).written(), sample_bytes);
  std::vector<u8> room(sample_bytes.size(), 0xff);
  Archive::write_into(room, sample);
  EXPECT_EQ(room, sample_bytes);
  const Sample read = sample_in(room);
  EXPECT_EQ(Archive::of(read).written(), sample_bytes);
  EXPECT_EQ(read.tail.data(), &room.back());
}

TEST(Archive, AnObjectMustFillItsRoomExactly) {
  std::vector<u8> room(sample_bytes.size() + 1, 0xff);
  EXPECT_THROW(Archive::write_into(std::span(room).first(11), sample), std::logic_error);
  EXPECT_EQ(room[11], 0xff);
  EXPECT_THROW(Archive::write_into(room, sample), std::logic_error);
}

TEST(Archive, RefusesDamage) {
  const auto with = [](u64 place, u8 byte) {
    std::vector<u8> bytes = sample_bytes;
    bytes.resize(std::max(bytes.size(), place + 1));
    bytes[place] = byte;
    return bytes;
  };
  EXPECT_REFUSAL(CorruptObject, sample_in(with(0, 8)), "not a sample");
  EXPECT_REFUSAL(CorruptObject, sample_in(with(2, 0)), "shortest form");
  EXPECT_REFUSAL(CorruptObject, sample_in(with(3, 2)), "out of range");
  EXPECT_REFUSAL(CorruptObject, sample_in(with(10, 4)), "out of range");
  EXPECT_REFUSAL(CorruptObject, sample_in(with(sample_bytes.size(), 0)), "left over");
  for (auto end = sample_bytes.begin(); end != sample_bytes.end(); ++end)
    EXPECT_REFUSAL(CorruptObject, sample_in(std::vector(sample_bytes.begin(), end)), "truncated");
}

TEST(Archive, ANumberMustFitItsType) {
  const std::vector<u8> two_to_the_64{0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 2};
  u64 wide = 0;
  u8 narrow = 0;
  EXPECT_THROW(Archive(two_to_the_64).number(wide), CorruptObject);
  EXPECT_THROW(Archive(std::span(two_to_the_64).last(2)).number(narrow), CorruptObject);
}

TEST(Envelope, RoundTripsAndRefusesOtherKindsAndNewerFormats) {
  Storage object;
  Archive::store_header({"test.a", 300, ~u64{0}, {}}, sample, object);
  const Envelope read = Envelope::read(object, "test.a");
  EXPECT_EQ(read.records, 300);
  EXPECT_EQ(read.record_bytes, ~u64{0});
  EXPECT_EQ(read.header_bytes, object.size());
  EXPECT_EQ(read.fields, sample_bytes);
  EXPECT_REFUSAL(CorruptObject, Envelope::read(object, "test.b"), "expected a test.b");
  flip(object, 3, 3);
  EXPECT_REFUSAL(CorruptObject, Envelope::read(object), "has format 2");
}

}  // namespace
}  // namespace cryptosweep::testing
