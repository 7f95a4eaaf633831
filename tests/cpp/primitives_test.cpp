// Our pairing primitives on one element, with mcl's as the oracle.

#include <gmpxx.h>

#include "kernels/groups/sums.hpp"
#include "kernels/pairing/cyclotomic.hpp"
#include "kernels/pairing/decoding.hpp"
#include "kernels/pairing/endomorphisms.hpp"
#include "kernels/pairing/roots.hpp"
#include "kernels/pairing/squarings.hpp"
#include "kernels/pairing/sswu.hpp"
#include "tests/cpp/on_curve.hpp"

namespace cryptosweep::testing::primitives {
namespace {

using namespace pairing;
using mcl::Fp;
using mcl::Fp2;

mpz_class gmp_of(const mcl::Vint& number) { return mpz_class(number.getStr()); }
mcl::Vint mcl_of(const mpz_class& number) { return mcl::Vint(number.get_str().c_str()); }

template <class Point>
Point plain_multiple(const Point& point, const mpz_class& k) {
  Point multiple;
  Point::mulGeneric(multiple, point, mcl_of(k));
  return multiple;
}

GT plain_multiple(const GT& f, const mpz_class& k) {
  const GT power = groups::reference_multiple(target, f, {mpz_limbs_read(k.get_mpz_t()), mpz_size(k.get_mpz_t())});
  return k < 0 ? GT(1) / power : power;
}

/// For each small prime factor of a group's order, the order without it.
std::vector<mpz_class> without_small_factors(const mpz_class& order) {
  std::vector<mpz_class> quotients;
  mpz_class rest = order;
  for (u64 factor = 2; factor < 20'000; ++factor)
    if (mpz_divisible_ui_p(rest.get_mpz_t(), factor) != 0) {
      mpz_remove(rest.get_mpz_t(), rest.get_mpz_t(), mpz_class(factor).get_mpz_t());
      mpz_remove(quotients.emplace_back().get_mpz_t(), order.get_mpz_t(), mpz_class(factor).get_mpz_t());
    }
  return quotients;
}

/// The number at this place keeps its residue.
std::vector<u8> with_p_added(std::vector<u8> bytes, u64 at) {
  auto* const number = reinterpret_cast<mp_limb_t*>(&bytes[at]);
  mpn_add_n(number, number, Fp::getOp().p, static_cast<mp_size_t>(Fp::getUnitSize()));
  return bytes;
}

class Primitives : public OnCurve {
 protected:
  template <class Field>
  Field random_element() {
    Field x;
    for (u64 part = 0; part * sizeof(Fp) < sizeof x; ++part) x.getFp0()[part].setHashOf(concat(random.next()));
    return x;
  }
  GT random_unitary() {
    const GT f = random_element<GT>();
    return target.negated(f) / f;
  }
  GT random_cyclotomic() { return plain_multiple(random_unitary(), p * p + 1); }

  /// Zero and points of the group, of the whole curve, of small order, and sums of the last with the generator.
  template <class Point>
  std::vector<Point> points_of(const Point& generator, const mpz_class& curve_order) {
    std::vector<Point> points{generator - generator, generator};
    for (u64 i = 0; i < 8; ++i) {
      points.push_back(generator * random_scalar(random));
      mcl::ec::tryAndIncMapTo(points.emplace_back(), random_element<typename Point::Fp>());
    }
    const Point whole = points.back();
    EXPECT_TRUE(plain_multiple(whole, curve_order).isZero());
    for (const mpz_class& quotient : without_small_factors(curve_order)) {
      const Point small = plain_multiple(whole, quotient);
      points.insert(points.end(), {small, small + generator});
    }
    return points;
  }

  const bool is_bls = pairing::is_bls(GetParam());
  const mpz_class z = gmp_of(curve_seed());
  const mpz_class p = gmp_of(Fp::getOp().mp);
  const mpz_class r = gmp_of(Fr::getOp().mp);
  const mpz_class t = is_bls ? mpz_class(z + 1) : mpz_class(6 * z * z + 1);
  /// A twist's trace over F_p^2 is (t^2 - 2p +- 3tf) / 2, where 4p = t^2 + 3f^2. r divides the order of ours.
  const mpz_class twist_order = [&] {
    const mpz_class middle = 2 * (p * p + 1) - (t * t - 2 * p);
    const mpz_class step = 3 * t * sqrt(mpz_class((4 * p - t * t) / 3));
    return mpz_class((middle + ((middle + step) % r == 0 ? step : -step)) / 2);
  }();
  const mpz_class cyclotomic_order = p * p * p * p - p * p + 1;
};
INSTANTIATE_TEST_SUITE_P(, Primitives, curves, curve_name);

TEST_P(Primitives, OnlyTheOrderRPassesTheTestsOfG2AndGt) {
  // The tests' polynomial, from its highest coefficient down. At psi it is a + b psi, as psi^2 = t psi - p.
  const auto polynomial = is_bls ? std::vector<mpz_class>{1, -z} : std::vector<mpz_class>{-2 * z, z, z, z + 1};
  mpz_class a, b, at_p;
  for (const mpz_class& coefficient : polynomial) {
    std::tie(a, b) = std::pair<mpz_class, mpz_class>(coefficient - b * p, a + b * t);
    at_p = at_p * p + coefficient;
  }
  EXPECT_EQ(gcd(a * a + a * b * t + b * b * p, twist_order), r);
  EXPECT_EQ(gcd(at_p, cyclotomic_order), r);
  // Traces to F_p^4 do not tell f^p from f^(p^5) and f^(p^9).
  const mpz_class p4 = p * p * p * p;
  EXPECT_TRUE(!is_bls || gcd((p * p4 - z) * (p * p4 * p4 - z), cyclotomic_order) == 1);
  for (const mpz_class& order : {mpz_class(p + 1 - t), twist_order, cyclotomic_order}) EXPECT_NE(order / r % r, 0);
}

TEST_P(Primitives, GtHoldsWhatMclSays) {
  const GT& gt = curve.gt.value();
  for (const GT& f : {GT(1), gt, curve.gt.times(random_scalar(random))}) EXPECT_TRUE(is_in_gt(f));
  std::vector<GT> outsiders{0, -1, 2, -gt, random_element<GT>(), random_unitary(), random_cyclotomic()};
  for (const mpz_class& quotient : without_small_factors(cyclotomic_order)) {
    const GT small = plain_multiple(random_cyclotomic(), quotient);
    if (!small.isOne()) outsiders.insert(outsiders.end(), {small, small * gt});
  }
  // On a BLS curve this is in F_p and has f^p = f^z, so only the test for the cyclotomic subgroup refuses it.
  if (is_bls) outsiders.emplace_back(1).a.a.a = curve_constants().beta;
  for (const GT& f : outsiders) EXPECT_FALSE(is_in_gt(f) || mcl::isValidGT(f)) << f;

  std::vector<u8> bytes(target.bytes());
  target.encode(gt, bytes.data());
  EXPECT_EQ(target.decode(bytes.data()), gt);
  for (u64 at = 0; at < bytes.size(); at += Fp::getByteSize())
    EXPECT_THROW(target.decode(with_p_added(bytes, at).data()), CorruptObject);
}

TEST_P(Primitives, PowersAreMcls) {
  const GT& gt = curve.gt.value();
  for (const GT& f : {GT(1), gt, random_cyclotomic()}) {
    GT square = f;
    cyclotomic_square(square, square);
    EXPECT_EQ(square, f * f);
    EXPECT_EQ(power_of_seed(f), plain_multiple(f, z));
  }
  for (const GT& f : {GT(0), GT(1), GT(-1), GT(random_element<mcl::Fp6>(), 0), GT(0, 1), gt, random_element<GT>()}) {
    GT expected;
    mcl::finalExp(expected, f);
    EXPECT_EQ(final_power(f), expected);
  }
  Scalars ks = random_scalars(random, 10);
  ks.insert(ks.end(), {0, 1, -1, 2, -7, i64{1} << 40, Fr(1) / 2, Fr(z.get_str()), Fr(mpz_class(z / 2).get_str())});
  for (const Fr& k : ks) {
    GT expected;
    GT::pow(expected, gt, k);
    EXPECT_EQ(power_in_gt(gt, k), expected) << k;
  }
  EXPECT_TRUE(power_in_gt(1, ks[0]).isOne());
}

TEST_P(Primitives, RootsAreMcls) {
  // The least and the largest held forms, those with long runs of ones, and others.
  Fp held_as_one;
  Fp::pow(held_as_one, 2, -64 * static_cast<i64>(Fp::getUnitSize()));
  std::vector<Fp> xs{0, 1, -1, held_as_one, -held_as_one, held_as_one / 2};
  for (u64 bits = 63; bits < Fp::getBitSize(); bits += bits % 64 == 63 ? 1 : 63)
    xs.push_back(Fp(mpz_class((mpz_class(1) << bits) - 1).get_str()) * held_as_one);
  for (u64 i = 0; i < 10; ++i) xs.push_back(random_element<Fp>());
  for (const Fp& x : xs) {
    Fp expected;
    for (const u64 count : {0, 1, 2, 7}) {
      Fp power = x;
      square_repeatedly({&power, 1}, count);
      Fp::pow(expected, x, i64{1} << count);
      EXPECT_EQ(power, expected);
    }
    Fp::pow(expected, x, mcl_of((p - 3) / 4));
    EXPECT_EQ(inverse_root(x), expected);
    EXPECT_EQ(inverse_roots(std::array{xs.back(), x}), (std::array{inverse_root(xs.back()), expected}));
    for (const Fp2& y : {Fp2(x, Fp(0)), Fp2(Fp(0), x), random_element<Fp2>()}) {
      const Fp2 square = y * y * 7;
      const Fp n = norm_of(y) * 7;
      for (const Fp2& root : {square_root(y * y), ComplexRoot(square, n, 7).root(), ComplexRoot(square, -n, 7).root()})
        EXPECT_TRUE(root == y || root == -y);
    }
  }
}

/// The point that mcl reads from these bytes, if it also writes it so.
template <class Point>
std::optional<Point> decoded_by_mcl(const std::vector<u8>& bytes) {
  Point point;
  if (point.deserialize(bytes.data(), bytes.size()) != bytes.size()) return std::nullopt;
  std::vector<u8> again(bytes.size());
  CurveGroup<Point>().encode(point, again.data());
  return again == bytes ? std::optional(point) : std::nullopt;
}

template <class Point>
void expect_mcls_answers(const std::vector<Point>& points, const mpz_class& z, const mpz_class& r) {
  const CurveGroup<Point> group;
  const auto expect_same = [](const std::vector<u8>& bytes) {
    const std::optional<Point> point = decode_point<Point>(bytes.data());
    EXPECT_TRUE(point == decoded_by_mcl<Point>(bytes)) << ::testing::PrintToString(bytes);
    EXPECT_TRUE(!point || point->isNormalized());
    return point;
  };
  for (const Point& point : points) {
    const bool has_order_r = plain_multiple(point, r).isZero();
    EXPECT_EQ(times_z(point), plain_multiple(point, z));
    EXPECT_EQ(is_in_group(point), has_order_r) << point;
    EXPECT_TRUE(plain_multiple(without_cofactor(point), r).isZero());

    std::vector<u8> bytes(group.bytes());
    group.encode(point, bytes.data());
    EXPECT_EQ(expect_same(bytes) == point, has_order_r);
    for (const u64 bit : {u64{0}, 8 * Fp::getByteSize() - 1, 8 * bytes.size() - 2, 8 * bytes.size() - 1}) {
      std::vector<u8> damaged = bytes;
      damaged[bit / 8] ^= 1 << bit % 8;
      expect_same(damaged);
    }
    for (u64 at = 0; at < bytes.size(); at += Fp::getByteSize()) EXPECT_FALSE(expect_same(with_p_added(bytes, at)));
  }
}

TEST_P(Primitives, PointsAreCheckedAndDecodedAsByMcl) {
  const G1& g1 = curve.g1.value();
  EXPECT_EQ(phi(g1), plain_multiple(g1, is_bls ? mpz_class(-z * z) : ((36 * z + 18) * z + 6) * z + 1));
  expect_mcls_answers(points_of(g1, p + 1 - t), z, r);

  std::vector<G2> qs = points_of(curve.g2.value(), twist_order);
  for (i64 b = 1; b < 16; ++b) {  // an x = a + bi whose y^2 is in F_p, so that y is real or imaginary
    Fp2 x(0, b), y;
    if (!Fp::squareRoot(x.a, (x.b * x.b * x.b - G2::b_.b) / (x.b * 3))) continue;
    ASSERT_TRUE(G2::getYfromX(y, x, false) && (y.a.isZero() || y.b.isZero()));
    qs.emplace_back().set(x, y, false);
  }
  expect_mcls_answers(qs, z, r);
}

#ifndef CRYPTOSWEEP_WIDE_CURVES

TEST(Rfc9380, HashesAreMcls) {
  const Generators curve(Curve::bls_381);
  for (u64 length = 0; length < 256; length += 15) {
    const std::string tag(length, 'T');
    const std::string message(255 - length, static_cast<char>(length));
    G1 p;
    G2 q;
    mcl::hashAndMapToG1(p, message.data(), message.size(), tag.data(), tag.size());
    mcl::hashAndMapToG2(q, message.data(), message.size(), tag.data(), tag.size());
    EXPECT_EQ(hash_to_g1(tag, message), p);
    EXPECT_EQ(hash_to_g2(tag, message), q);
  }
  EXPECT_REFUSAL(BadInput, hash_to_g1(std::string(256, 'T'), ""), "at most 255 bytes");
}

template <class Point, class Field = typename Point::Fp>
void expect_mcls_map(void (*map)(bool*, Point&, const Field&), const std::vector<Field>& us) {
  const auto mapped = [&](const Field& u) {
    Point point;
    bool is_mapped = false;
    map(&is_mapped, point, u);
    EXPECT_TRUE(is_mapped);
    return point;
  };
  for (const Field& u : us)
    for (const Field& v : {u, -u, u + Field(3)}) EXPECT_EQ(map_to_group<Point>({u, v}), mapped(u) + mapped(v)) << u;
}

TEST(Rfc9380, TheMapsExceptionalCasesAreMcls) {
  const Generators curve(Curve::bls_381);
  expect_mcls_map<G1>(mcl::mapToG1, {0, 1, square_root(Fp(-1) / 11)});
  expect_mcls_map<G2>(mcl::mapToG2, {0, 1, {0, 1}, {0, 2}, {5, 7}});
}

#endif

}  // namespace
}  // namespace cryptosweep::testing::primitives
