// Our arithmetic on P-256 against OpenSSL's, which takes every lone multiple.

#include "kernels/groups/p256.hpp"

#include <openssl/ec.h>
#include <openssl/obj_mac.h>

#include "kernels/core/openssl.hpp"
#include "tests/cpp/batch_laws.hpp"

namespace cryptosweep::testing {
namespace {

constexpr groups::P256 p256_group;
using Encoding = std::array<u8, 33>;

bigint::Integer plain_value(const groups::p256::FourWords& words) {
  return bigint::integer_of(std::span(reinterpret_cast<const u8*>(words.data()), sizeof words));
}

/// The encoding of twice the point, by OpenSSL alone, or none if it refuses the bytes.
std::optional<Encoding> doubled_by_openssl(const Encoding& bytes) {
  const Owned<EC_GROUP, EC_GROUP_free> group(EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1));
  const Owned<EC_POINT, EC_POINT_free> point(EC_POINT_new(group.get()));
  const bool is_point = EC_POINT_oct2point(group.get(), point.get(), bytes.data(), bytes.size(), nullptr) == 1;
  ERR_clear_error();
  if (!is_point) return std::nullopt;
  Encoding out{};
  EC_POINT_dbl(group.get(), point.get(), point.get(), nullptr);
  EC_POINT_point2oct(group.get(), point.get(), POINT_CONVERSION_COMPRESSED, out.data(), out.size(), nullptr);
  return out;
}

Encoding encoding_of(u8 tag, const bigint::Integer& x) {
  Encoding bytes{tag};
  for (u64 i = 0; i < 32; ++i) bytes.at(32 - i) = static_cast<u8>(bigint::Integer(x >> 8 * i).get_ui());
  return bytes;
}

TEST(P256, ItsFieldAgreesWithIntegers) {
  using namespace groups::p256;
  const bigint::Integer p = plain_value(prime);
  const bigint::Integer over_factor = bigint::inverse(bigint::Integer(1) << 256, p);
  std::vector<Number> numbers{{}, {{1}}, one, -one, -Number{{1}}, {{~u64{0}, ~u64{0}, ~u64{0}}}, {{0, 0, 0, prime[3]}}};
  numbers.insert(numbers.end(), {p256_group.generator().x, p256_group.generator().y});
  for (const Number& a : numbers)
    for (const Number& b : numbers) {
      const bigint::Integer x = plain_value(a.words);
      const bigint::Integer y = plain_value(b.words);
      EXPECT_EQ(plain_value((a + b).words), bigint::reduced(x + y, p));
      EXPECT_EQ(plain_value((a - b).words), bigint::reduced(x - y, p));
      EXPECT_EQ(plain_value((a * b).words), bigint::reduced(x * y * over_factor, p));
    }
  for (const Number& a : std::span(numbers).subspan(1)) {
    Number inverse = a;
    invert_each({&inverse, 1});
    EXPECT_TRUE(a * inverse == one);
  }
}

TEST(P256, BatchesAgreeWithOpenSsl) {
  const Prg random_coins = coins(1);
  WordStream random(random_coins, 0);
  const bigint::Integer n = p256_group.order();
  bigint::Integers ks{0, 1, n - 1, n, n - 2, (bigint::Integer(1) << 256) - 1};
  for (const bigint::Integer& k : bigint::random_below(random, n, 3)) ks.push_back(k);
  expect_batches_to_agree(p256_group, p256_group.generator(), ks, 256);
  EXPECT_TRUE(p256_group.multiple(p256_group.generator(), n).z.is_zero());
  for (const u64 count : {1, 100})
    EXPECT_REFUSAL(BadInput,
                   p256_group.multi_scalar_mul(cycled<groups::P256::Element>({{}}, count), bigint::Integers(count, -1)),
                   "a scalar is negative");
}

TEST(P256, DecodesWhatOpenSslDecodes) {
  const bigint::Integer p = plain_value(groups::p256::prime);
  std::vector<Encoding> good{Encoding{}};
  std::vector<Encoding> doubles{Encoding{}};
  std::vector<Encoding> bad;
  for (const u8 tag : {0, 1, 2, 3, 4, 6, 7, 0x82})
    for (const bigint::Integer& start : bigint::Integers{0, p / 3, p - 6})
      for (u64 step = 0; step < (tag / 2 == 1 ? 12 : 1); ++step) {
        const Encoding bytes = encoding_of(tag, start + step);
        if (bytes == Encoding{}) continue;
        const auto doubled = doubled_by_openssl(bytes);
        (doubled ? good : bad).push_back(bytes);
        if (doubled) doubles.push_back(*doubled);
      }
  ASSERT_GT(good.size(), 20U);
  with_each_arithmetic([&] {
    std::vector<groups::P256::Element> points(good.size());
    p256_group.decode_each(good[0].data(), points);
    for (u64 i = 0; i < good.size(); ++i) {
      Encoding again;
      p256_group.encode(points[i], again.data());
      EXPECT_EQ(again, good[i]);
      p256_group.twice(points[i], points[i]);
      p256_group.encode(points[i], again.data());
      EXPECT_EQ(again, doubles[i]);
    }
    for (u64 i = 0; i < bad.size(); ++i) {
      std::vector<Encoding> some = cycled(good, 5);
      some[i % some.size()] = bad[i];
      EXPECT_THROW(p256_group.decode_each(some[0].data(), std::span(points).first(some.size())), CorruptObject) << i;
    }
  });
}

TEST(P256, AWalkMayPassThroughZeroAndItsOwnSteps) {
  const auto g = p256_group.generator();
  for (const i64 start : {-70, -64, -3, 0, 5}) {
    groups::Walk<groups::P256> walk(p256_group, groups::short_multiple(p256_group, g, start), g);
    i64 at = start;
    for (const u64 count : {3, 0, 130, 1}) {
      std::vector<u64> fingerprints(count);
      walk.next(fingerprints);
      for (const u64 fingerprint : fingerprints) {
        auto expected = groups::short_multiple(p256_group, g, at++);
        p256_group.normalize({&expected, 1});
        ASSERT_EQ(fingerprint, p256_group.fingerprint(expected)) << start << ' ' << at;
      }
    }
  }
}

}  // namespace
}  // namespace cryptosweep::testing
