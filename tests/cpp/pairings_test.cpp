// The batches of pairings and of GT, against the library's own Miller loop and the scalar code.

#include "kernels/pairing/pairings.hpp"

#include "tests/cpp/lane_support.hpp"
#include "tests/cpp/on_curve.hpp"

namespace cryptosweep::testing {
namespace {

using namespace pairing;

class Pairings : public OnCurve {
 protected:
  /// Multiples of the generator that are not normalized.
  template <class Point>
  std::vector<Point> drawn(const Point& generator, u64 count) {
    std::vector<Point> points{generator * random_scalar(random)};
    while (points.size() < count) points.push_back(points.back() + points.back() + generator);
    points.resize(count);
    return points;
  }
  std::vector<G1> in_g1(u64 count) { return drawn(curve.g1.value(), count); }
  std::vector<G2> in_g2(u64 count) { return drawn(curve.g2.value(), count); }

  static GT plain_pair(std::span<const G1> ps, std::span<const G2> qs) {
    GT value = 1;
    if (!ps.empty()) mcl::millerLoopVec(value, ps.data(), qs.data(), ps.size());
    return final_exponentiation(value);
  }

  /// The twin of IFMA is slow, and differs only in its field and its number of lanes. But on bn-638 most batches take
  /// lanes only where there are eight. The scalar code comes first.
  template <class Test>
  void with_arithmetics(const Test& test) {
    with_each_arithmetic([&] {
      if (!is_emulated() || GetParam() == Curve::bls_381 || GetParam() == Curve::bn_638) test();
    });
  }
  static bool is_emulated() { return lanes::chosen_arithmetic() == lanes::Arithmetic::emulated; }
};

TEST_P(Pairings, AProductIsTheLibrarysWithAndWithoutLines) {
  for (const u64 count : {0, 1, 2, 7, 13}) {
    std::vector<G1> ps = in_g1(count);
    std::vector<G2> qs = in_g2(count);
    if (count >= 7) {
      ps[1] = group1.zero();
      qs[2] = group2.zero();
      ps[3] = ps[0];
      qs[4] = -qs[0];
      qs[5].normalize();
    }
    const GT expected = plain_pair(ps, qs);
    with_arithmetics([&] {
      EXPECT_EQ(pair(ps, qs), expected) << count;
      EXPECT_EQ(pair(ps, qs, Lines(qs)), expected) << count;
    });
  }
}

// Past 128 pairs there are several runs, which are the same on every curve. Threads then share them unevenly.
TEST_P(Pairings, SeparatePairingsMultiplyToTheProduct) {
  const u64 count = GetParam() == Curve::bn_254 ? 131 : 6;
  const std::vector<G1> ps = in_g1(count);
  const std::vector<G2> qs = in_g2(count);
  const GT expected = plain_pair(ps, qs);
  const int saved_threads = omp_get_max_threads();
  for (const int threads : {1, 3}) {
    omp_set_num_threads(threads);
    EXPECT_EQ(pair(ps, qs), expected) << threads;
    EXPECT_EQ(pair(ps, qs, Lines(qs)), expected) << threads;
    GT product = 1;
    for (const GT& value : miller_each(ps, qs)) product *= value;
    EXPECT_EQ(final_exponentiation(product), expected) << threads;
  }
  omp_set_num_threads(saved_threads);
}

TEST_P(Pairings, LinesServeAnyOfTheirPointsAndKeepTheirArithmetic) {
  const std::vector<G1> ps = in_g1(3);
  const std::vector<G2> qs = in_g2(17);
  const GT expected = plain_pair(ps, std::array{qs[16], qs[2], qs[16]});
  with_arithmetics([&] {
    const Lines lines(qs);
    EXPECT_THROW(lines.miller_sum(ps, std::array<u64, 3>{0, 1, 17}), BadInput);
    if (lanes::chosen_arithmetic() == lanes::Arithmetic::scalar) {
      EXPECT_EQ(lines.bytes(), 0);
      return;
    }
    EXPECT_GT(lines.bytes(), qs.size() * sizeof(G2));
    EXPECT_THROW(pair(ps, std::span(qs).first(3), lines), BadInput);
    const lanes::Choice other(lanes::Arithmetic::scalar);
    EXPECT_EQ(final_exponentiation(lines.miller_sum(ps, std::array<u64, 3>{16, 2, 16})), expected);
  });
}

TEST_P(Pairings, TooManyPointsGetNoLines) {
  const lanes::Choice choice(lanes::Arithmetic::emulated);
  EXPECT_EQ(Lines(std::vector(Lines::max_bytes / 10'000, curve.g2.value())).bytes(), 0);
}

TEST_P(Pairings, SeparateProductsMayShareEitherSide) {
  struct Shape {
    u64 ps, qs, terms;
  };
  for (const auto [p_count, q_count, terms] :
       {Shape{0, 0, 1}, {0, 1, 1}, {1, 1, 1}, {1, 3, 1}, {9, 1, 1}, {10, 10, 2}}) {
    std::vector<G1> ps = in_g1(p_count);
    std::vector<G2> qs = in_g2(q_count);
    if (p_count > 2) ps[2] = group1.zero();
    if (q_count > 1) qs[1] = group2.zero();
    SecretVector<GT> expected;
    for (u64 i = 0; p_count > 0 && i < std::max(p_count, q_count); i += terms)
      expected.push_back(plain_pair({&ps[i % p_count], terms}, {&qs[i % q_count], terms}));
    with_arithmetics([&] { EXPECT_EQ(pair_each(ps, qs, terms), expected) << p_count << " with " << q_count; });
  }
  EXPECT_THROW(pair_each(in_g1(2), in_g2(3)), BadInput);
  EXPECT_THROW(pair_each(in_g1(3), in_g2(3), 2), BadInput);
  EXPECT_THROW(pair_each(in_g1(2), in_g2(2), 0), BadInput);
}

TEST_P(Pairings, FinalExponentiationsTakeAnyValue) {
  const GT miller = miller_sum(in_g1(1), in_g2(1));
  const std::vector<GT> values{miller, 0, 1, curve.gt.value()};
  std::vector<GT> expected;
  with_each_arithmetic([&] {
    if (expected.empty()) std::ranges::transform(values, std::back_inserter(expected), final_exponentiation);  // scalar
    for (u64 i = 0; i < values.size(); ++i) EXPECT_EQ(final_exponentiation(values[i]), expected[i]) << i;
    std::vector<GT> powers = values;
    final_exponentiate_each(powers);
    EXPECT_EQ(powers, expected);
  });
}

TEST_P(Pairings, DecodingRefusesAnOutsiderInAnyLane) {
  const GT miller = miller_sum(in_g1(1), in_g2(1));
  const GT unitary = target.negated(miller) / miller;
  GT cyclotomic;
  GT::Frobenius2(cyclotomic, unitary);
  cyclotomic *= unitary;
  std::vector<GT> members{1};
  while (members.size() < 7) members.push_back(members.back() * curve.gt.value());
  const u64 width = target.bytes();
  std::vector<u8> bytes(members.size() * width);
  for (u64 i = 0; i < members.size(); ++i) target.encode(members[i], &bytes[i * width]);
  with_arithmetics([&] {
    std::vector<GT> read(members.size());
    target.decode_each(bytes.data(), read);
    EXPECT_EQ(read, members);
    u64 place = 0;
    for (const GT& outsider : {GT(0), GT(-1), miller, unitary, cyclotomic, cyclotomic * members[1]}) {
      std::vector<u8> damaged = bytes;
      target.encode(outsider, &damaged[++place * width]);
      EXPECT_THROW(target.decode_each(damaged.data(), read), CorruptObject) << place;
    }
    std::vector<u8> too_large = bytes;
    std::fill_n(&too_large[width], width / 12, 0xff);
    EXPECT_THROW(target.decode_each(too_large.data(), read), CorruptObject);
  });
}

TEST_P(Pairings, PowersAreThoseOfTheScalarCode) {
  Scalars ks = random_scalars(random, 5);
  ks.insert(ks.end(), {0, 1, -1, 0x8888, -0x7f8});
  SecretVector<GT> expected;
  for (const Fr& k : ks) expected.push_back(groups::reference_multiple(target, curve.gt.value(), words_of(k)));
  with_arithmetics([&] { EXPECT_EQ(power_each(curve.gt, ks), expected); });
  EXPECT_TRUE(power_each(curve.gt, {}).empty());
}

TEST_P(Pairings, AWalkInGtHasTheFingerprintsOfItsElements) {
  for (const GT& step : {curve.gt.times(random_scalar(random)), target.zero()}) {
    GT at = curve.gt.value();
    groups::Walk<TargetGroup> walk(target, at, step);
    for (const u64 count : {1, 0, 40, 5}) {
      std::vector<u64> fingerprints(count);
      walk.next(fingerprints);
      for (const u64 fingerprint : fingerprints)
        EXPECT_EQ(fingerprint, target.fingerprint(std::exchange(at, at * step)));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Curves, Pairings, curves, curve_name);

}  // namespace
}  // namespace cryptosweep::testing
