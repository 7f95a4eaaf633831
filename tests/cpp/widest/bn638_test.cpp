#include "kernels/pairing/bn638/products.hpp"
#include "kernels/pairing/bn638/split.hpp"
#include "kernels/pairing/cyclotomic.hpp"
#include "kernels/pairing/generators.hpp"
#include "kernels/pairing/roots.hpp"
#include "kernels/pairing/signed_digits.hpp"
#include "tests/cpp/support.hpp"
#include "tests/cpp/widest/plain_bn638.hpp"

namespace cryptosweep::testing {
namespace {

using namespace pairing;
using bn638::Fp;
using bn638::Fp12;
using bn638::Fp2;
using bn638::Fp6;
using bn638::Integer;
using plain::mod;
using plain::number_of;
using plain::Polynomial;
using Bytes = std::vector<u8>;

groups::Words words_in(const mpz_class& x) { return {mpz_limbs_read(x.get_mpz_t()), mpz_size(x.get_mpz_t())}; }

template <class Field>
Field element_of(const mpz_class& number) {
  Field x{};
  bool is_in_range = false;
  x.setArray(&is_in_range, words_in(number).data(), words_in(number).size());
  EXPECT_TRUE(is_in_range);
  return x;
}

class Bn638 : public ::testing::Test {
 protected:
  mpz_class random_number(u64 words) {
    mpz_class number;
    for (u64 i = 0; i < words; ++i) number = (number << 64) + random.next();
    return number;
  }
  Fp random_fp() { return element_of<Fp>(random_number(11) % plain::p); }
  Fp2 random_fp2() { return {random_fp(), random_fp()}; }
  Fp6 random_fp6() { return {random_fp2(), random_fp2(), random_fp2()}; }
  Fp12 random_fp12() { return {random_fp6(), random_fp6()}; }
  /// Almost never in GT.
  Fp12 random_cyclotomic() {
    const Fp12 f = random_fp12();
    const Fp12 unitary = f.conjugated() / f;
    return unitary.frobenius().frobenius() * unitary;
  }
  /// Almost never in G2.
  G2 random_twisted() {
    const Candidate<G2> drawn = draw_candidate<G2>("tag", concat(random.next()));
    return {drawn.x, square_root(drawn.square), 1};
  }

  /// The edges of the numbers and of their held forms, and some others.
  std::vector<mpz_class> numbers_below(const mpz_class& prime) {
    std::vector<mpz_class> numbers{0, 1, 2, prime / 2, prime / 2 + 1, prime - 1, (mpz_class(1) << 576) - 1};
    const mpz_class held_as_one = plain::power(2, -640, prime);
    for (u64 i = 1, edges = numbers.size(); i < edges; ++i) numbers.emplace_back(numbers[i] * held_as_one % prime);
    for (u64 i = 0; i < 8; ++i) numbers.emplace_back(random_number(11) % prime);
    return numbers;
  }
  Scalars scalars() {
    Scalars ks{0, 1, -1, 2, 3, -7, i64{1} << 40, std::numeric_limits<i64>::min()};
    for (const mpz_class& k : std::initializer_list<mpz_class>{plain::z, plain::p - plain::r, plain::r / 2})
      ks.push_back(element_of<Fr>(k));
    std::ranges::copy(random_scalars(random, 5), std::back_inserter(ks));
    return ks;
  }

  const Generators curve{Curve::bn_638};
  const G1& g1 = curve.g1.value();
  const G2& g2 = curve.g2.value();
  const GT& gt = curve.gt.value();
  const Prg random_coins = coins(638);
  WordStream random{random_coins, 0};
};

TEST_F(Bn638, IntegersAgreeWithGmps) {
  std::vector<Integer> integers{0, 1, -1, 7, std::numeric_limits<i64>::min(), Integer::power_of_two(128) - 1};
  for (const u64 words : {1, 2, 5, 11}) {
    integers.emplace_back(words_in(random_number(words)));
    integers.push_back(-Integer(words_in(random_number(words))));
  }
  for (const Integer& x : integers)
    for (const Integer& y : integers) {
      const mpz_class a = number_of(x);
      const mpz_class b = number_of(y);
      ASSERT_TRUE(number_of(x + y) == a + b && number_of(x - y) == a - b && number_of(x * y) == a * b) << a << " " << b;
      ASSERT_TRUE((x < y) == (a < b) && (x == y) == (a == b) && x - x == 0) << a << " " << b;
      ASSERT_TRUE(b == 0 || (number_of(x / y) == a / b && number_of(x % y) == a % b)) << a << " " << b;
    }
  EXPECT_REFUSAL(std::logic_error, integers.back() * integers.back() * integers.back(), "too long");
}

TEST_F(Bn638, SignedDigitsAddUpToTheirNumber) {
  std::vector<Integer> integers{bn638::seed(), Integer::power_of_two(640) - 1, Integer(words_in(random_number(10)))};
  for (i64 small = -130; small <= 130; ++small) integers.emplace_back(small);
  for (const Integer& k : integers)
    for (u64 window = 2; window <= 7; ++window) {
      const SignedDigits form = signed_digits(k, window);
      mpz_class sum;
      for (u64 bit = form.size; bit-- > 0;) {
        const i64 digit = form.digits[bit];
        sum = 2 * sum + digit;
        ASSERT_TRUE(sum != 0 && (digit == 0 || digit % 2 != 0) && magnitude(digit) < u64{1} << (window - 1));
      }
      ASSERT_EQ(sum, number_of(k)) << window;
    }
}

TEST_F(Bn638, BothKindsOfProductAgreeWithGmpsIntegers) {
  using bn638::Limbs;
  // Limbs at their ends make the longest carries.
  const auto drawn = [&](u64 kinds) {
    Limbs limbs;
    for (u64& limb : limbs) limb = std::array{~u64{0}, u64{0}, u64{1}, random.next()}.at(random.next() % kinds);
    return limbs;
  };
  const auto value_of = [](const auto& limbs) { return number_of(Integer(limbs)); };
  const mpz_class radix = mpz_class(1) << 640;
  for (u64 round = 0; round < 2000; ++round) {
    const Limbs x = drawn(1 + round % 4);
    const Limbs y = drawn(1 + round / 4 % 4);
    const auto& field = Fp::getOp();
    const mpz_class multiple = mod(-value_of(x) * plain::power(plain::p, -1, radix), radix) * plain::p;
    for (const bn638::Products& products : {bn638::gmp_products, bn638::fastest_products()}) {
      std::array<u64, 2 * bn638::limb_count> product;
      for (const Limbs* other : {&x, &y}) {
        products.multiply(product.data(), x.data(), other->data());
        ASSERT_EQ(value_of(product), value_of(x) * value_of(*other));
      }
      Limbs reduced;
      products.reduce(reduced.data(), x.data(), field.p, field.rp);
      ASSERT_EQ(value_of(reduced) * radix, value_of(x) + multiple);
    }
  }
}

template <class Field>
void expect_plain_field(const mpz_class& prime, const std::vector<mpz_class>& numbers) {
  ASSERT_EQ(number_of(Field::getOp().mp), prime);
  EXPECT_GT(mpz_probab_prime_p(prime.get_mpz_t(), 20), 0);
  EXPECT_EQ(number_of(Field(-5)), prime - 5);
  std::vector<Field> inverses;
  for (const mpz_class& a : numbers) inverses.push_back(element_of<Field>(a));
  mcl::invVec(inverses.data(), inverses.data(), inverses.size());
  for (u64 i = 0; i < numbers.size(); ++i) {
    const mpz_class& a = numbers[i];
    const Field x = element_of<Field>(a);
    Field half;
    Field::divBy2(half, x);
    EXPECT_TRUE(half.doubled() == x && number_of(x.squared()) == a * a % prime && number_of(-x) == mod(-a, prime)) << a;
    EXPECT_TRUE(number_of(x.inverted()) == plain::power(a, prime - 2, prime) && inverses[i] == x.inverted()) << a;
    for (const mpz_class& b : numbers) {
      const Field y = element_of<Field>(b);
      // Comparing held forms also shows that they are reduced.
      ASSERT_EQ(x + y, element_of<Field>((a + b) % prime));
      ASSERT_EQ(x - y, element_of<Field>(mod(a - b, prime)));
      ASSERT_EQ(x * y, element_of<Field>(a * b % prime));
    }
    Field power;
    Field::pow(power, element_of<Field>(numbers.back()), Integer(words_in(a)));
    EXPECT_EQ(number_of(power), plain::power(numbers.back(), a, prime)) << a;
  }
}

TEST_F(Bn638, BothFieldsAgreeWithGmp) {
  expect_plain_field<Fp>(plain::p, numbers_below(plain::p));
  expect_plain_field<Fr>(plain::r, numbers_below(plain::r));
}

TEST_F(Bn638, TheTowerAgreesWithPolynomials) {
  // Held forms of 0 and p - 1 drive the unreduced sums to their ends.
  const Fp largest = element_of<Fp>(mod(-plain::power(2, -640, plain::p), plain::p));
  const auto extreme = [&] {
    const auto part = [&] { return Fp2{random.next() % 3 ? largest : 0, random.next() % 3 ? largest : 0}; };
    return Fp12{{part(), part(), part()}, {part(), part(), part()}};
  };
  for (u64 round = 0; round < 200; ++round) {
    const Fp12 f = round % 4 == 0 ? random_fp12() : extreme();
    const Fp12 g = round % 4 == 0 ? random_fp12() : extreme();
    ASSERT_TRUE(Polynomial::of(f * g) == Polynomial::of(f) * Polynomial::of(g)) << round;
    ASSERT_EQ(f.squared(), f * f);
    ASSERT_EQ(f.times_line(g.a.a, g.b.a, g.b.b), f * Fp12({g.a.a, 0, 0}, {g.b.a, g.b.b, 0}));
    ASSERT_EQ(f / g * g, f);
    ASSERT_EQ(f.a.a.squared(), f.a.a * f.a.a);
  }
  const Fp12 f = random_fp12();
  EXPECT_TRUE(Polynomial::of(f.frobenius()) == Polynomial::of(f).to_the(plain::p));
}

TEST_F(Bn638, EverySquareHasItsRoot) {
  std::vector<Fp2> roots{0, 1, {0, 1}};
  for (u64 i = 0; i < 6; ++i) roots.insert(roots.end(), {random_fp2(), {random_fp(), 0}, {0, random_fp()}});
  for (const Fp2& x : roots) {
    EXPECT_EQ(square_root(x.squared()).squared(), x.squared());
    EXPECT_EQ(square_root(x.a.squared()).squared(), x.a.squared());
  }
}

TEST_F(Bn638, CyclotomicPowersAgreeWithPlainOnes) {
  for (const Fp12& f : {random_cyclotomic(), random_cyclotomic(), gt, Fp12(1)}) {
    Fp12 square;
    cyclotomic_square(square, f);
    EXPECT_EQ(square, f * f);
    EXPECT_EQ(power_of_seed(f), groups::reference_multiple(target, f, words_in(plain::z)));
  }
}

template <class Point>
void expect_plain_sums(const Point& p, const Point& q) {
  Point affine = q;
  affine.normalize();
  plain::Point sum = plain::Point::of(p);
  plain::Point twice = plain::Point::of(q);
  sum.add(twice);
  twice.add(twice);
  for (const Point& each : {p + q, p + affine, affine + p}) EXPECT_TRUE(plain::Point::of(each) == sum);
  for (const Point& each : {q + q, q + affine, affine + affine}) EXPECT_TRUE(plain::Point::of(each) == twice);
  EXPECT_TRUE((q - affine).isZero() && q + Point{} == q && Point{} + q == q && q != -q && q != Point{});
}

TEST_F(Bn638, SumsOfPointsAgreeWithChordsAndTangents) {
  expect_plain_sums(g1 * random_scalar(random), g1 * random_scalar(random));
  expect_plain_sums(g2 * random_scalar(random), g2 * random_scalar(random));
  EXPECT_TRUE(plain::Point::of(g2.endomorphism()) == plain::Point::of(g2).frobenius());
}

TEST_F(Bn638, EachGroupHasTheOrderR) {
  EXPECT_TRUE(!g1.isZero() && groups::reference_multiple(group1, g1, words_in(plain::r)).isZero());
  EXPECT_TRUE(!g2.isZero() && groups::reference_multiple(group2, g2, words_in(plain::r)).isZero());
  EXPECT_TRUE(!gt.isOne() && groups::reference_multiple(target, gt, words_in(plain::r)).isOne());
}

TEST_F(Bn638, ScalarsSplitIntoShortParts) {
  const mpz_class lambda = ((36 * plain::z + 18) * plain::z + 6) * plain::z + 1;
  const auto expect_split = [](const Fr& k, const auto& parts, const mpz_class& eigenvalue, u64 bits) {
    mpz_class sum;
    for (u64 i = parts.size(); i-- > 0;) {
      sum = sum * eigenvalue + number_of(parts[i]);
      EXPECT_LT(abs(number_of(parts[i])), mpz_class(1) << bits) << k;
    }
    EXPECT_EQ(mod(sum, plain::r), number_of(k));
  };
  for (const Scalars& ks : {scalars(), random_scalars(random, 200)})
    for (const Fr& k : ks) {
      expect_split(k, bn638::split_in_two(k), lambda, 320);
      expect_split(k, bn638::split_in_four(k), plain::p, 161);
    }
  EXPECT_TRUE(bn638::split_in_four(-7) == (std::array<Integer, 4>{-7}));
}

template <class Group>
void expect_plain_multiples(const Group& group, const typename Group::Element& generator, const Scalars& ks) {
  const auto base = group.multiple(generator, ks.back());
  for (const Fr& k : ks) EXPECT_EQ(group.multiple(base, k), groups::reference_multiple(group, base, words_of(k))) << k;
  EXPECT_EQ(group.multiple(group.zero(), ks.back()), group.zero());
}

template <class Point>
void expect_sum_of_multiples(const groups::FixedBase<CurveGroup<Point>>& g, const Scalars& logs, const Scalars& ks) {
  EXPECT_EQ(CurveGroup<Point>().multi_scalar_mul(g.times_each(logs), ks), g.times(inner_product(logs, ks)));
}

TEST_F(Bn638, MultiplesAgreeWithDoublingAndAdding) {
  expect_plain_multiples(group1, g1, scalars());
  expect_plain_multiples(group2, g2, scalars());
  expect_plain_multiples(target, gt, scalars());
  for (const auto& [logs, ks] : std::vector<std::pair<Scalars, Scalars>>{
           {}, {{5, 5, -5, 0}, {3, 3, 6, 1}}, {scalars(), scalars()}, {Scalars(67, 3), random_scalars(random, 67)}}) {
    expect_sum_of_multiples(curve.g1, logs, ks);
    expect_sum_of_multiples(curve.g2, logs, ks);
  }
}

TEST_F(Bn638, ThePairingIsTheTextbooks) {
  const G1 p = g1 * random_scalar(random);
  const G2 q = g2 * random_scalar(random);
  EXPECT_TRUE(Polynomial::of(pair({&p, 1}, {&q, 1})) == plain::paired(plain::Point::of(p), plain::Point::of(q)));
}

TEST_F(Bn638, ProductsOfPairingsAreBilinear) {
  for (const u64 count : {0, 1, 2, 7}) {
    Scalars as = random_scalars(random, count);
    Scalars bs = random_scalars(random, count);
    if (count > 2) as[1] = bs[2] = as[4] = bs[4] = 0;
    std::vector<G1> ps;
    std::vector<G2> qs;
    for (u64 i = 0; i < count; ++i) {
      ps.push_back(g1 * as[i]);
      qs.push_back(g2 * bs[i]);
      std::vector<Fp6> lines(mcl::getPrecomputedQcoeffSize());
      mcl::precomputeG2(lines.data(), qs[i]);
      GT value;
      mcl::precomputedMillerLoop(value, ps[i], lines.data());
      EXPECT_EQ(final_exponentiation(value), curve.gt.times(as[i] * bs[i]));
    }
    EXPECT_EQ(pair(ps, qs), curve.gt.times(inner_product(as, bs))) << count;
  }
}

template <class Codec, class Element>
Bytes encoded(const Codec& codec, const Element& element) {
  Bytes bytes(codec.bytes());
  codec.encode(element, bytes.data());
  return bytes;
}

/// Adds the prime to the number at this place, which then has room for it and the same residue.
Bytes with_prime_added(Bytes bytes, u64 place, const mpz_class& prime) {
  bn638::Limbs limbs;
  std::memcpy(limbs.data(), &bytes[place * sizeof limbs], sizeof limbs);
  EXPECT_EQ(mpn_add_n(limbs.data(), limbs.data(), words_in(prime).data(), limbs.size()), 0);
  std::memcpy(&bytes[place * sizeof limbs], limbs.data(), sizeof limbs);
  return bytes;
}

void expect_refusal(const auto& codec, const Bytes& bytes) { EXPECT_THROW(codec.decode(bytes.data()), CorruptObject); }

template <class Group>
void expect_one_encoding(const Group& group, const typename Group::Element& generator, const Scalars& ks) {
  for (const Fr& k : ks) {
    const auto element = group.multiple(generator, k);
    const Bytes bytes = encoded(group, element);
    EXPECT_EQ(group.decode(bytes.data()), element);
    expect_refusal(group, with_prime_added(bytes, words_of(k)[0] % (bytes.size() / Fp::getByteSize()), plain::p));
  }
  Bytes bytes(group.bytes());
  for (const u8 spare_bit : {0x40, 0x80}) {
    bytes.back() = spare_bit;
    expect_refusal(group, bytes);
  }
  expect_refusal(group, Bytes(group.bytes(), 0xff));
}

TEST_F(Bn638, EachElementHasOneEncoding) {
  EXPECT_EQ((std::array{group1.bytes(), group2.bytes(), target.bytes()}), (std::array<u64, 3>{80, 160, 960}));
  expect_one_encoding(group1, g1, scalars());
  expect_one_encoding(group2, g2, scalars());
  expect_one_encoding(target, gt, scalars());
  for (const Fr& k : scalars()) {
    EXPECT_EQ(ScalarCodec().decode(encoded(ScalarCodec(), k).data()), k);
    expect_refusal(ScalarCodec(), with_prime_added(encoded(ScalarCodec(), k), 0, plain::r));
  }
}

TEST_F(Bn638, PointsOffTheCurveAreRefused) {
  for (u8 x = 1; x < 30; ++x) {
    Bytes bytes(group1.bytes());
    bytes[0] = x;
    if (mpz_legendre(mpz_class(x * x * x + 5).get_mpz_t(), plain::p.get_mpz_t()) == 1)
      EXPECT_EQ(group1.decode(bytes.data()).x, x);
    else
      expect_refusal(group1, bytes);
    bytes.resize(group2.bytes());
    expect_refusal(group2, bytes);
  }
  // These are of order r on curves with another b.
  EXPECT_FALSE((G1{g1.x * 4, g1.y * 8, 1}.isValid()));
  EXPECT_FALSE((G2{g2.x * 4, g2.y * 8, 1}.isValid()));
}

TEST_F(Bn638, ElementsOutsideG2AndGtAreRefused) {
  const mpz_class &p = plain::p, &z = plain::z, &r = plain::r;
  // Both cofactors have a small prime factor.
  const mpz_class twist_order = r * (2 * p - r);
  const mpz_class cyclotomic_order = p * p * p * p - p * p + 1;
  const G2 small_q = groups::reference_multiple(group2, random_twisted(), words_in(twist_order / 5449));
  const GT small_f = groups::reference_multiple(target, random_cyclotomic(), words_in(cyclotomic_order / 109));
  ASSERT_TRUE(!small_q.isZero() && groups::short_multiple(group2, small_q, 5449).isZero());
  ASSERT_TRUE(!small_f.isOne() && groups::short_multiple(target, small_f, 109).isOne());
  for (const G2& q : {random_twisted(), small_q, small_q + g2}) expect_refusal(group2, encoded(group2, q));
  const Fp12 f = random_fp12();
  for (const GT& each : {f, f.conjugated() / f, random_cyclotomic(), small_f, small_f * gt, GT(0), GT(-1), gt * -1})
    expect_refusal(target, encoded(target, each));

  // Nothing else passes either. The checks' polynomial is a + b psi, as psi^2 = t psi - p.
  const mpz_class t = p + 1 - r;
  mpz_class a, b, at_p;
  for (const mpz_class& coefficient : std::initializer_list<mpz_class>{-2 * z, z, z, z + 1}) {
    std::tie(a, b) = std::pair<mpz_class, mpz_class>(coefficient - b * p, a + b * t);
    at_p = at_p * p + coefficient;
  }
  EXPECT_EQ(gcd(a * a + a * b * t + b * b * p, twist_order), r);
  EXPECT_EQ(gcd(at_p, cyclotomic_order), r);
}

}  // namespace
}  // namespace cryptosweep::testing
