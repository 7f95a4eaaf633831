// Hashing and decoding in batches, against the same on one point at a time.

#include "kernels/io/archive.hpp"
#include "kernels/pairing/decoding.hpp"
#include "kernels/pairing/hash.hpp"
#include "kernels/pairing/hash_batches.hpp"
#include "kernels/pairing/roots.hpp"
#include "kernels/pairing/sswu.hpp"
#include "tests/cpp/lane_support.hpp"
#include "tests/cpp/on_curve.hpp"

namespace cryptosweep::testing::oracle_batches {
namespace {

using namespace pairing;
using Bytes = std::vector<u8>;

using OracleBatches = OnCurve;
INSTANTIATE_TEST_SUITE_P(, OracleBatches, curves, curve_name);

std::vector<std::string> messages_of(u64 count) {
  std::vector<std::string> messages(count);
  for (u64 i = 0; i < count; ++i) messages[i].assign(17 * i, 'm');
  return messages;
}

template <class Point>
void expect_lone_points(std::vector<Point> (*each)(std::string_view, std::span<const std::string>),
                        Point (*one)(std::string_view, std::string_view)) {
  // The last of four lanes is idle, and the ninth point is left over from eight.
  for (const u64 count : {0, 3, 9}) {
    const std::vector<std::string> messages = messages_of(count);
    std::vector<Point> expected(count);
    std::ranges::transform(messages, expected.begin(), [&](const std::string& text) { return one("tag", text); });
    with_each_arithmetic([&] { EXPECT_EQ(each("tag", messages), expected); });
  }
  EXPECT_REFUSAL(BadInput, each(std::string(256, 'T'), messages_of(8)), "at most 255 bytes");
}

TEST_P(OracleBatches, HashesAndDrawsAreTheLoneOnes) {
  expect_lone_points<G1>(hash_each, hash_to_g1);
  expect_lone_points<G2>(hash_each, hash_to_g2);
  if (GetParam() != Curve::bls_381) return;  // elsewhere the two are one
  expect_lone_points<G1>(draw_each, draw_g1);
  expect_lone_points<G2>(draw_each, draw_g2);
}

/// A point of the whole curve, its part outside the group, that part plus the generator, and zero.
template <class Point>
std::vector<Point> strangers_of(const Point& generator) {
  const CurveGroup<Point> group;
  const Point whole = point_of(draw_candidate<Point>("tag", "whole"));
  const Point outside = groups::reference_multiple(group, whole, words_of(-1)) + whole;
  std::vector points{whole, outside, outside + generator, group.zero()};
  const typename Point::Fp x = 0;
  typename Point::Fp b;
  Point::getWeierstrass(b, x);
  if (const auto y = square_root(b); y * y == b)
    for (const auto& each : {y, -y}) points.emplace_back().set(x, each, false);  // of order 3
  return points;
}

template <class Point>
void expect_lone_clearing(std::vector<Point> points) {
  std::vector<Point> expected = points;
  for (Point& point : expected) point = without_cofactor(point);
  with_each_arithmetic([&] {
    std::vector<Point> cleared = points;
    clear_cofactors<Point>(cleared);
    EXPECT_EQ(cleared, expected);
  });
}

TEST_P(OracleBatches, CofactorsAreClearedFromAnyPoint) {
  expect_lone_clearing(strangers_of(curve.g1.value()));
  expect_lone_clearing(strangers_of(curve.g2.value()));
}

template <class Point>
Bytes encoded(std::vector<Point> points) {
  Archive archive;
  archive.items(CurveGroup<Point>(), points, points.size());
  return archive.written();
}

template <class Point>
void expect_lone_decoding(const groups::FixedBase<CurveGroup<Point>>& generator, const Scalars& ks) {
  const CurveGroup<Point> group;
  const std::vector<Point> points = generator.times_each(ks);
  const Bytes valid = encoded(points);

  std::vector<Bytes> suspects;
  for (const Point& point : strangers_of(generator.value())) suspects.push_back(encoded<Point>({point}));
  for (const u64 bit : {u64{0}, u64{1}, u64{2}, 8 * group.bytes() - 2, 8 * group.bytes() - 1})
    suspects.emplace_back(encoded<Point>({points[0]}))[bit / 8] ^= 1 << bit % 8;
  suspects.emplace_back(group.bytes(), 0).back() = 0x80;
  suspects.emplace_back(group.bytes(), 0xff);

  with_each_arithmetic([&] {
    groups::FixedBases<CurveGroup<Point>> bases;
    Archive(valid).items(groups::FixedBaseCodec<CurveGroup<Point>>{}, bases, points.size());
    for (u64 i = 0; i < points.size(); ++i) EXPECT_TRUE(bases[i].value() == points[i] && bases[i].value().z.isOne());

    for (u64 i = 0; i < suspects.size(); ++i) {
      std::vector<Point> decoded(3);
      const u64 place = i % decoded.size();
      Bytes bytes = valid;
      std::ranges::copy(suspects[i], &bytes[place * group.bytes()]);
      if (const std::optional<Point> expected = decode_point<Point>(suspects[i].data())) {
        group.decode_each(bytes.data(), decoded);
        EXPECT_EQ(decoded[place], *expected) << i;
      } else {
        EXPECT_REFUSAL(CorruptObject, group.decode_each(bytes.data(), decoded), "outside its group");
      }
    }
  });
}

TEST_P(OracleBatches, DecodingAcceptsWhatTheLoneOneDoes) {
  expect_lone_decoding<G1>(curve.g1, random_scalars(random, 9));
  expect_lone_decoding<G2>(curve.g2, random_scalars(random, 9));
}

#if !defined(CRYPTOSWEEP_WIDE_CURVES) && !defined(CRYPTOSWEEP_WIDEST_CURVES)

template <class Point, class Field = typename Point::Fp>
void expect_lone_maps(const std::vector<Field>& numbers) {
  std::vector<std::array<Field, 2>> us;
  for (const Field& u : numbers) us.insert(us.end(), {{u, u}, {u, -u}, {u, u + Field(3)}});
  std::vector<Point> expected(us.size());
  std::ranges::transform(us, expected.begin(), map_to_curve<Point>);
  with_each_arithmetic([&] { EXPECT_EQ(map_each_to_curve<Point>(us), expected); });
}

TEST(Rfc9380InBatches, TheMapsExceptionalCasesAreTheLoneOnes) {
  const Generators curve(Curve::bls_381);
  expect_lone_maps<G1>({0, 1, square_root(mcl::Fp(-1) / 11)});
  expect_lone_maps<G2>({0, 1, {0, 1}, {0, 2}});
}

#endif

}  // namespace
}  // namespace cryptosweep::testing::oracle_batches
