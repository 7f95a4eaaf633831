// The lanes' kernels against GMP.

#include <gmpxx.h>

#include <bit>

#include "kernels/core/errors.hpp"
#include "kernels/lanes/points.hpp"
#include "kernels/lanes/powers.hpp"
#include "tests/cpp/lane_support.hpp"

namespace cryptosweep::lanes {
namespace {

using Residues = std::vector<mpz_class>;
using PrimeSized = std::array<u64, Field::max_prime_words>;

PrimeSized words_in(const mpz_class& x) {
  PrimeSized words{};
  mpz_export(words.data(), nullptr, -1, sizeof(u64), 0, 0, x.get_mpz_t());
  return words;
}

/// A field, with the same work on integers beside it.
class Checked {
 public:
  Checked(const mpz_class& prime, const Field& of) : p(prime), field(of) {}

  Fp loaded(const Residues& values, Form form = Form::plain) const {
    PerLane<PrimeSized> words{};
    PerLane<const u64*> numbers{};
    for (u64 lane = 0; lane < field.lanes(); ++lane) numbers[lane] = (words[lane] = words_in(values[lane])).data();
    return field.load(numbers, form);
  }

  Residues stored(const Fp& x, Form form = Form::plain) const {
    PerLane<PrimeSized> words{};
    PerLane<u64*> numbers{};
    for (u64 lane = 0; lane < field.lanes(); ++lane) numbers[lane] = words[lane].data();
    field.store(x, numbers, form);
    Residues values(field.lanes());
    for (u64 lane = 0; lane < field.lanes(); ++lane)
      mpz_import(values[lane].get_mpz_t(), words[lane].size(), -1, sizeof(u64), 0, 0, words[lane].data());
    return values;
  }

  /// The integer that a lane's limbs stand for.
  mpz_class held(const Fp& x, u64 lane) const {
    mpz_class value = 0;
    for (u64 i = field.kernels.limbs; i-- > 0;) value = (value << field.kernels.limb_bits) + limb(x, i, lane);
    return value;
  }

  /// x has formula(lane) in each lane, and is within the bounds that the kernels count on.
  template <class Formula>
  void expect(const Fp& x, const Formula& formula) const {
    const Kernels& kernels = field.kernels;
    const i64 unit = i64{1} << (kernels.limb_bits - 1);
    for (u64 lane = 0; lane < field.lanes(); ++lane) {
      ASSERT_EQ(residue(x, lane), reduced(formula(lane))) << "in lane " << lane;
      ASSERT_TRUE(kernels.has_doubles ? 4 * abs(held(x, lane)) <= (kernels.limbs + 2) * p : held(x, lane) < 2 * p);
      for (u64 i = 0; i < kernels.limbs; ++i) {
        const i64 size = limb(x, i, lane);
        ASSERT_TRUE(kernels.has_doubles ? std::abs(size) <= unit + largest_carry() : size >= 0 && size < 2 * unit);
      }
    }
  }

  mpz_class residue(const Fp& x, u64 lane) const { return reduced(held(x, lane) * over_montgomery_factor_); }

  /// A number at the kernels' bounds: the largest value, and in doubles the largest limbs, of the signs in `signs`.
  Fp extreme(u64 signs) const {
    const Kernels& kernels = field.kernels;
    const u64 top = kernels.limbs - 1;
    Fp x(field);
    for (u64 lane = 0; lane < field.lanes(); ++lane)
      for (u64 i = 0; i <= top; ++i) {
        const mpz_class bound = kernels.has_doubles ? mpz_class(p * (kernels.limbs + 2) / 4) : mpz_class(2 * p);
        const i64 top_limb = mpz_class(bound >> top * kernels.limb_bits).get_si() - 1;
        const i64 unit = i64{1} << (kernels.limb_bits - 1);
        const bool is_flipped = (signs >> i & 1) != 0;
        u64& word = x.limbs.words[i * field.lanes() + lane];
        if (kernels.has_doubles) {
          const i64 size = i == top ? top_limb : unit + largest_carry() - static_cast<i64>(lane * (i + 1) % 29);
          word = std::bit_cast<u64>(static_cast<double>(is_flipped ? -size : size));
        } else {
          word = is_flipped ? lane / 2 : (i == top ? top_limb : 2 * unit - 1) - lane / 2;
        }
      }
    return x;
  }

  mpz_class reduced(const mpz_class& x) const { return (x % p + p) % p; }
  mpz_class raised(const mpz_class& x, const mpz_class& exponent) const {
    mpz_class result;
    mpz_powm(result.get_mpz_t(), x.get_mpz_t(), exponent.get_mpz_t(), p.get_mpz_t());
    return result;
  }

  const mpz_class p;
  const Field& field;

 private:
  i64 largest_carry() const { return i64{1} << (53 - field.kernels.limb_bits); }
  i64 limb(const Fp& x, u64 i, u64 lane) const {
    const u64 word = x.limbs.words[i * field.lanes() + lane];
    return field.kernels.has_doubles ? static_cast<i64>(std::bit_cast<double>(word)) : static_cast<i64>(word);
  }

  mpz_class over_montgomery_factor_ = raised(mpz_class(1) << field.kernels.limb_bits * field.kernels.limbs, p - 2);
};

constexpr u64 outer_factor = 12345;

/// Primes of the project's sizes: the least and the largest of each, which are the hardest for the bounds.
template <class Test>
void in_each_field(const Test& test) {
  static const Residues primes = [] {
    // P-256's has products of its own.
    Residues found{mpz_class("ffffffff00000001000000000000000000000000ffffffffffffffffffffffff", 16)};
    for (const u64 bits : {254, 256, 381, 382, 446, 462, 638})
      for (const int step : {4, -4}) {
        mpz_class p = step > 0 ? mpz_class((mpz_class(1) << (bits - 1)) + 3) : mpz_class((mpz_class(1) << bits) - 1);
        while (mpz_probab_prime_p(p.get_mpz_t(), 1) == 0) p += step;
        found.push_back(p);
      }
    return found;
  }();
  testing::with_each_arithmetic([&] {
    for (const mpz_class& p : primes) {
      SCOPED_TRACE(p.get_str(16));
      if (const Field* field = Field::chosen(words_in(p), words_in(outer_factor))) test(Checked(p, *field));
    }
  });
}

void check_operations(const Checked& c, const Fp& a, const Fp& b) {
  Residues x;
  Residues y;
  for (u64 lane = 0; lane < c.field.lanes(); ++lane) x.push_back(c.residue(a, lane)), y.push_back(c.residue(b, lane));
  c.expect(a * b, [&](u64 i) -> mpz_class { return x[i] * y[i]; });
  c.expect(squared(a), [&](u64 i) -> mpz_class { return x[i] * x[i]; });
  c.expect(a + b, [&](u64 i) -> mpz_class { return x[i] + y[i]; });
  c.expect(a - b, [&](u64 i) -> mpz_class { return x[i] - y[i]; });
  c.expect(-a, [&](u64 i) -> mpz_class { return -x[i]; });
  c.expect(combination<max_weight>(a), [&](u64 i) -> mpz_class { return max_weight * x[i]; });
  c.expect(combination<-max_weight>(a), [&](u64 i) -> mpz_class { return -max_weight * x[i]; });
  c.expect(combination<5, -3>(a, b), [&](u64 i) -> mpz_class { return 5 * x[i] - 3 * y[i]; });
  c.expect(combination<1, 2, -4>(a, b, a), [&](u64 i) -> mpz_class { return 2 * y[i] - 3 * x[i]; });
  c.expect(combination<-1, -2, -2, -3>(a, b, a, b), [&](u64 i) -> mpz_class { return -3 * x[i] - 5 * y[i]; });
  for (const u64 terms : {u64{1}, u64{2}, u64{3}, c.field.most_terms() - 1, c.field.most_terms()}) {
    std::vector<const Fp*> factors;
    for (u64 term = 0; term < terms; ++term) factors.insert(factors.end(), {&a, &b});
    c.expect(dot(factors), [&](u64 i) -> mpz_class { return terms * x[i] * y[i]; });
  }
  EXPECT_EQ(c.stored(a), x);
}

TEST(LaneField, AgreesWithGmpOnNumbersAtItsBounds) {
  in_each_field([](const Checked& c) {
    for (const u64 first : {0x0000, 0xffff, 0x5555})
      for (const u64 second : {0x0000, 0xffff, 0xaaaa}) check_operations(c, c.extreme(first), c.extreme(second));
  });
}

TEST(LaneField, AgreesWithGmpAlongAChainOfOperations) {
  in_each_field([](const Checked& c) {
    Fp a = c.loaded({0, 1, c.p - 1, c.p / 2, c.p / 2 + 1, 2, c.p / 3, c.p - 2});
    Fp b = c.loaded({c.p - 1, 1, c.p - 1, c.p / 7, 0, c.p / 5, 3, 1});
    for (u64 step = 0; step < 8; ++step) {
      check_operations(c, a, b);
      a *= b + c.field.one();
      b -= squared(swapped(a, 1));
    }
  });
}

TEST(LaneField, ConvertsBetweenItsForms) {
  in_each_field([](const Checked& c) {
    Residues values{0, 1, c.p - 1, c.p / 2, c.p / 2 + 1, 2, c.p / 3, c.p - 2};
    values.resize(c.field.lanes());
    const Fp x = c.loaded(values);
    c.expect(x, [&](u64 i) { return values[i]; });
    EXPECT_EQ(c.stored(x), values);
    EXPECT_EQ(c.stored(x, Form::outer)[1], outer_factor);
    EXPECT_EQ(c.stored(c.loaded(c.stored(x, Form::outer), Form::outer)), values);
    EXPECT_EQ(zeros(c.field.load({}, Form::plain)), c.field.all_lanes());
  });
}

TEST(LaneField, FindsZerosAndMovesLanes) {
  in_each_field([](const Checked& c) {
    const Residues values{5, 0, c.p - 5, 7, 1, c.p - 1, 5, 9};
    const Fp x = c.loaded(values);
    const Fp five = c.field.constant(words_in(5).data(), Form::plain);
    const Mask all = c.field.all_lanes();
    EXPECT_EQ(zeros(x), 0b10U);
    EXPECT_EQ(zeros(squared(x) - squared(five)), 0b1000101 & all);
    EXPECT_EQ(zeros(dot(x, five, -x, five)), all);
    c.expect(select(0b10010110, x, five), [&](u64 i) { return (0b10010110 >> i & 1) != 0 ? values[i] : 5; });
    for (u64 distance = 1; distance < c.field.lanes(); distance *= 2)
      c.expect(swapped(x, distance), [&](u64 i) { return values[i ^ distance]; });
    c.expect(picked({&x, &five, &x, &five, &x, &five, &x, &five}), [&](u64 i) { return i % 2 == 0 ? values[i] : 5; });
  });
}

/// The formulas are polynomials, so the numbers need not be those of points.
void check_point_kernels(const Checked& c, const Jacobian<Fp>& start, const Affine<Fp>& other) {
  const Kernels& kernels = c.field.kernels;
  const auto expect_same = [&](const Jacobian<Fp>& found, const Jacobian<Fp>& twin, bool is_lone = false) {
    for (const auto coordinate : {&Jacobian<Fp>::x, &Jacobian<Fp>::y, &Jacobian<Fp>::z})
      c.expect(found.*coordinate, [&](u64 i) { return c.residue(twin.*coordinate, is_lone ? 0 : i); });
  };
  Jacobian<Fp> twin = start;
  for (u64 times = 1; times <= 4; ++times) {
    twice_with_a_minus_3(twin);
    for (const bool is_lone : {false, true}) {
      Jacobian<Fp> p = start;
      (is_lone ? kernels.lone_doublings : kernels.doublings)(p.x.limbs, p.y.limbs, p.z.limbs, times);
      expect_same(p, twin, is_lone);
    }
  }
  Jacobian<Fp> p = twin = start;
  add(twin, other);
  kernels.addition(p.x.limbs, p.y.limbs, p.z.limbs, other.x.limbs, other.y.limbs);
  expect_same(p, twin);

  p = twin = start;
  const auto& [x_difference, slope] = other;
  twin.x = combination<1, -2, -1>(squared(slope), start.x, x_difference);
  twin.y = slope * (start.x - twin.x) - start.y;
  kernels.affine_addition(p.x.limbs, p.y.limbs, x_difference.limbs, slope.limbs);
  expect_same(p, twin);
}

TEST(LaneField, KernelsForPointsAgreeWithTheFormulasOnNumbersAtTheBounds) {
  in_each_field([](const Checked& c) {
    if (c.field.kernels.doublings == nullptr) return;
    for (const u64 first : {0x00, 0xff, 0x55})
      for (const u64 second : {0x00, 0xff, 0xaa}) {
        const Fp a = c.extreme(first);
        const Fp b = c.extreme(second);
        check_point_kernels(c, {a, b, b}, {a, b});
        check_point_kernels(c, {a, a, b}, {b, a});
      }
  });
}

TEST(LaneField, AChordFromRowsAgreesWithDifferencesAndSeesEveryRunThatIsZero) {
  in_each_field([](const Checked& c) {
    const Kernels& kernels = c.field.kernels;
    if (kernels.chord == nullptr) return;
    const auto rows_of = [&](const Fp& x, const Fp& y) {
      PerLane<std::vector<u64>> rows;
      for (u64 lane = 0; lane < kernels.lanes; ++lane)
        for (const Fp* number : {&x, &y})
          for (u64 i = 0; i < kernels.limbs; ++i) rows[lane].push_back(number->limbs.words[i * kernels.lanes + lane]);
      return rows;
    };
    // From (x, y) to (other_x, -y), whose negative the odd lanes take.
    const auto chord = [&](const Fp& x, const Fp& y, const Fp& other_x) {
      const auto rows = rows_of(other_x, -y);
      PerLane<const u64*> starts;
      std::ranges::transform(rows, starts.begin(), [](const auto& row) { return row.data(); });
      Fp run(c.field);
      Fp rise(c.field);
      const Mask may_be_zero = kernels.chord(run.limbs, rise.limbs, x.limbs, y.limbs, starts.data(), 0b10101010);
      EXPECT_EQ(c.stored(run * y), c.stored((other_x - x) * y));
      EXPECT_EQ(c.stored(rise * y), c.stored(select(0b10101010, c.field.zero(), combination<-2>(y)) * y));
      return may_be_zero;
    };
    const Fp x = c.loaded({c.p / 3, c.p / 5, c.p / 7, c.p / 11, 5, 6, 7, 8});
    EXPECT_EQ(chord(x, c.extreme(0), squared(squared(x))), 0U);
    // The same residues, as much as 4p apart, and with a carry between the two lowest limbs.
    for (const double multiple : {-4, -1, 0, 1, 4})
      for (const double carry : {-1, 0, 1}) {
        Fp same = x;
        for (u64 at = 0; at < kernels.limbs * kernels.lanes; ++at) {
          double limb = std::bit_cast<double>(x.limbs.words[at]);
          limb += multiple * std::bit_cast<double>(c.field.modulus.p.words[at]);
          if (at / kernels.lanes == 0) limb -= carry * static_cast<double>(u64{1} << kernels.limb_bits);
          if (at / kernels.lanes == 1) limb += carry;
          same.limbs.words[at] = std::bit_cast<u64>(limb);
        }
        EXPECT_EQ(chord(x, c.extreme(0x5555), same), c.field.all_lanes());
      }
  });
}

TEST(LaneField, TakesRootsAndInverses) {
  in_each_field([](const Checked& c) {
    const Residues values{5, 0, c.p - 1, c.p / 3, 1, c.p / 7, 0, 9};
    const Fp x = c.loaded(values);
    c.expect(inverse_root(x), [&](u64 i) { return c.raised(values[i], c.p / 4); });
    std::array all{x, c.field.zero(), x + c.field.one(), c.field.one()};
    invert_each(all);
    c.expect(all[0], [&](u64 i) { return c.raised(values[i], c.p - 2); });
    c.expect(all[1], [](u64) { return 0; });
    c.expect(all[2], [&](u64 i) { return c.raised(values[i] + 1, c.p - 2); });
    c.expect(all[3], [](u64) { return 1; });

    const Fp2 z{x, squared(x) + c.field.one()};
    std::array inverse{z};
    invert_each(inverse);
    EXPECT_EQ(zeros(inverse[0] * squared(z) - z), c.field.all_lanes());
  });
}

TEST(LaneField, RefusesWhatItsKernelsCannotHold) {
  const mpz_class other_size = (mpz_class(1) << 521) - 1;
  EXPECT_THROW(Field(Arithmetic::emulated, words_in(other_size), words_in(1)), BadInput);
  in_each_field([](const Checked& c) {
    const std::vector factors(2 * c.field.most_terms() + 2, &c.field.one());
    EXPECT_THROW(dot(factors), std::logic_error);
  });
}

}  // namespace
}  // namespace cryptosweep::lanes
