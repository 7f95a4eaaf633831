// A table is built only if its planned uses repay it. These tests count the additions and doublings that are really
// done.

#include "kernels/groups/discrete_log.hpp"
#include "kernels/groups/fixed_base.hpp"
#include "kernels/groups/p256.hpp"
#include "tests/cpp/lane_support.hpp"
#include "tests/cpp/support.hpp"

namespace cryptosweep::testing {
namespace {

std::atomic<u64> group_operations;

u64 operations_of(const std::function<void()>& work) {
  group_operations = 0;
  work();
  return group_operations;
}

/// The integers modulo 2^64. Its own multiples take what Units' do.
struct CountedIntegers {
  using Element = u64;
  using Scalar = bigint::Integer;
  static constexpr bool negation_is_free = true;

  u64 zero() const { return 0; }
  void add(u64& out, u64 a, u64 b) const { ++group_operations, out = a + b; }
  void twice(u64& out, u64 a) const { add(out, a, a); }
  u64 negated(u64 a) const { return -a; }
  bool equal(u64 a, u64 b) const { return a == b; }
  void normalize(std::span<u64>) const {}
  u64 fingerprint(u64 a) const { return magnitude(static_cast<i64>(a)); }
  groups::Words words_of(const Scalar& k) const { return bigint::words_of(k); }
  double multiple_cost(u64, u64 bits) const { return 1.17 * static_cast<double>(bits); }
  u64 multiple(u64 a, const Scalar& k) const {
    return groups::straus_sum(*this, std::span<const u64>(&a, 1), std::array{words_of(k)});
  }
};

/// Passes every call on to P-256's own curve.
class CountedCurve final : public lanes::BatchCurve {
  using Summands = std::span<const lanes::Summand>;

  struct Adder final : lanes::RowAdder {
    void add_each(std::span<const lanes::Addition> additions) override {
      group_operations += additions.size();
      own->add_each(additions);
    }
    void add_up_each(std::span<const lanes::TermList> lists) override { own->add_up_each(lists); }
    std::unique_ptr<RowAdder> own;
  };

  struct Sums final : lanes::RunningSums {
    void twice(u64 times) override { group_operations += times * size, own->twice(times); }
    void add(Summands terms) override { group_operations += terms.size(), own->add(terms); }
    void finish(lanes::OuterPoints out, bool are_normalized) override { own->finish(out, are_normalized); }
    std::unique_ptr<RunningSums> own;
    u64 size = 0;
  };

  const BatchCurve& own_ = *groups::P256().batch_curve();

 public:
  u64 lanes() const override { return own_.lanes(); }
  u64 good_batch() const override { return own_.good_batch(); }
  u64 point_words() const override { return own_.point_words(); }
  u64 parts() const override { return own_.parts(); }
  lanes::ScalarList split(const lanes::ScalarList& ks) const override { return own_.split(ks); }
  lanes::PointRows rows(u64 size) const override { return own_.rows(size); }
  lanes::PointRows rows_of(lanes::ConstOuterPoints points) const override { return own_.rows_of(points); }
  void fill_with_images(lanes::PointRows& rows, u64 first) const override { own_.fill_with_images(rows, first); }
  double cost(u64 count, lanes::Steps steps) const override { return own_.cost(count, steps); }
  lanes::PointRows doubled_rows_of(lanes::ConstOuterPoints points, u64 places, u64 spacing) const override {
    group_operations += count(points) * (places - 1) * spacing;
    return own_.doubled_rows_of(points, places, spacing);
  }
  std::unique_ptr<lanes::RowAdder> row_adder() const override {
    auto adder = std::make_unique<Adder>();
    adder->own = own_.row_adder();
    return adder;
  }
  std::unique_ptr<lanes::RunningSums> running_sums(u64 count, lanes::Steps steps) const override {
    auto sums = std::make_unique<Sums>();
    sums->own = own_.running_sums(count, steps);
    sums->size = count;
    return sums;
  }
};

struct CountedP256 : groups::P256 {
  const lanes::BatchCurve* batch_curve() const { return curve; }
  const CountedCurve* curve = nullptr;
};

/// The tables of a key of so many elements have paid after that many uses, and one use alone gets none.
template <class G>
void expect_tables_to_pay(const G& group, const typename G::Element& g, u64 length, u64 bits, u64 uses) {
  const Prg random_coins = coins(1);
  WordStream random(random_coins, 0);
  const bigint::Integer k = bigint::random_bits(random, bits);
  auto key = groups::bases_of(group, std::vector(length, g));
  const auto use = [&] { groups::each_times(group, key, k); };
  const u64 cold = operations_of(use);
  groups::FixedBase<G>::prepare_each(key, bits, {.uses = 1, .max_entries = groups::key_table.max_entries});
  EXPECT_FALSE(key[0].is_prepared());
  const u64 to_build = operations_of([&] { groups::prepare_each(key, bits); });
  EXPECT_LT(to_build + uses * operations_of(use), uses * cold) << length << ' ' << bits;
  EXPECT_LT(to_build, length * (groups::entries_for_each(length) + 2 * bits));
}

TEST(Tables, OfAKeyHavePaidLongBeforeTheirPlannedUses) {
  for (const u64 bits : {255, 2048}) expect_tables_to_pay(CountedIntegers(), 1, 3, bits, groups::key_table.uses / 10);
  with_each_arithmetic([] {
    if (groups::P256().batch_curve() == nullptr) return;
    const CountedCurve curve;
    expect_tables_to_pay(CountedP256{{}, &curve}, groups::P256().generator(), 9, 256, 5);
  });
}

TEST(Tables, OfALongKeyAreSmallAndStillSaveWork) {
  const lanes::Choice choice(lanes::Arithmetic::emulated);
  const lanes::BatchCurve& curve = *groups::P256().batch_curve();
  for (const u64 length : {100, 1000, 100'000}) {
    const auto shape =
        groups::LaneComb::planned(curve, length, 256, {groups::key_table.uses, groups::entries_for_each(length)});
    ASSERT_TRUE(shape.has_value());
    EXPECT_LE(length * shape->entries() / 2, std::max<u64>(1 << 17, 8 * length));
    EXPECT_LE(shape->spacing * (shape->blocks + 1), 256U / 2);
  }
}

TEST(Tables, GrowWithTheirUsesUpToTheirLimit) {
  u64 before = 0;
  for (const u64 uses : {3, 30, 1000}) {
    groups::FixedBase<CountedIntegers> base({}, 1);
    const u64 to_build = operations_of([&] { base.prepare(255, {uses, 2048}); });
    EXPECT_GT(to_build, before);
    EXPECT_LT(to_build, std::min<u64>(uses * 255, 2048 + 255));
    before = to_build;
  }
}

TEST(Tables, OfALogarithmPayWithinAHundredSearches) {
  const int saved_threads = omp_get_max_threads();
  omp_set_num_threads(1);  // others would search on until the result is found
  for (const i64 bound : {i64{10'000}, i64{100'000'000}, i64{1} << 32}) {
    groups::DiscreteLog<CountedIntegers> logarithm({}, 1);
    const auto search = [&] { EXPECT_EQ(logarithm.of(bound / 1000, bound), bound / 1000); };
    const u64 cold = operations_of(search);
    const u64 to_build = operations_of([&] { logarithm.prepare(bound); });
    EXPECT_LT(to_build + 100 * operations_of(search), 100 * cold) << bound;
  }
  omp_set_num_threads(saved_threads);
}

}  // namespace
}  // namespace cryptosweep::testing
