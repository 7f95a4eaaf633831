#include "kernels/pairing/pairings.hpp"

#include <numeric>

#include "kernels/pairing/tower_in_lanes.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {
namespace {

using lanes::LineTable;
using lanes::MillerLoop;
using lanes::PairOfPoints;

/// The points that are walked together: enough to share each step's inversion, and few enough to stay in the cache.
constexpr u64 max_walked = 128;

/// Whether the lines of so many points, each for so many uses, repay the inversions that make them monic.
bool monic_pays(const MillerLoop& loop, u64 points, u64 uses) {
  return 4 * points * uses >= 3 * loop.field().lanes() * loop.field().lanes();
}

/// Calls work(first, count) for even runs of up to `longest` of the items, which are whole vectors but for the last.
template <class Work>
void for_even_runs(const MillerLoop& loop, u64 items, u64 longest, const Work& work) {
  const u64 lanes = loop.field().lanes();
  const u64 vectors = ceil_div(items, lanes);
  const u64 threads = available_threads();
  const u64 runs = std::min(vectors, threads * ceil_div(vectors, threads * ceil_div(longest, lanes)));
  parallel_for(runs, [&](u64 run) {
    const u64 first = vectors * run / runs * lanes;
    work(first, std::min(items, vectors * (run + 1) / runs * lanes) - first);
  });
}

template <class Point>
SecretVector<JacobianLanes<Point>> vectors_of_points(const lanes::Field& field, std::span<const Point> points) {
  SecretVector<JacobianLanes<Point>> vectors;
  vectors.reserve(ceil_div(points.size(), field.lanes()));
  for (u64 first = 0; first < points.size(); first += field.lanes())
    vectors.push_back(load_points(field, points.subspan(first, std::min(field.lanes(), points.size() - first))));
  return vectors;
}

std::unique_ptr<LineTable> line_table_of(const MillerLoop& loop, std::span<const G2> qs, u64 uses) {
  auto table = std::make_unique<LineTable>(loop, qs.size(), monic_pays(loop, qs.size(), uses));
  for_even_runs(loop, qs.size(), max_walked, [&](u64 first, u64 count) {
    table->fill(first, vectors_of_points(loop.field(), qs.subspan(first, count)));
  });
  return table;
}

GT one_miller_value(const LineTable& table, std::span<const lanes::LineArguments> ps,
                    std::span<const PairOfPoints> pairs) {
  const LineTable::Pieces pieces = table.one_product(ps, pairs);
  PerLane<GT> factors;
  const u64 lanes = table.loop().field().lanes();
  store_values(pieces.factors, std::span(factors).first(lanes));
  GT value = factors[0];
  for (u64 lane = 1; lane < lanes; ++lane) {
    for (u64 i = 0; i < pieces.squares[lane]; ++i) GT::sqr(value, value);
    value *= factors[lane];
  }
  return value;
}

/// Each ps[i] with the table's point number_of(i).
template <class NumberOf>
GT miller_sum_by_table(const LineTable& table, std::span<const G1> ps, const NumberOf& number_of) {
  std::vector<PairOfPoints> pairs(ps.size());
  for (u64 i = 0; i < ps.size(); ++i) pairs[i] = {i, number_of(i)};
  return one_miller_value(table, line_arguments(vectors_of_points(table.loop().field(), ps)), pairs);
}

/// The sum of part(first, count) over the threads' shares of the pairs, in even runs of at most `longest`.
template <class Part>
GT sum_over_runs(u64 pairs, u64 longest, const Part& part) {
  return groups::parallel_sum(target, pairs, 2, [&](u64 first, u64 count) {
    groups::Sum sum(target);
    for (u64 runs = ceil_div(count, longest), run = 0; run < runs; ++run)
      sum.add(part(first + count * run / runs, count * (run + 1) / runs - count * run / runs));
    return sum.take();
  });
}

/// The runs of `terms` pairs that start at ps[0]. A side with only `terms` points gives them to every run.
void miller_each_by_table(const LineTable& table, std::span<const G1> ps, u64 terms, std::span<GT> values) {
  const u64 lanes = table.loop().field().lanes();
  const auto arguments = line_arguments(vectors_of_points(table.loop().field(), ps));
  std::vector<PairOfPoints> pairs(values.size() * terms);
  for (u64 i = 0; i < pairs.size(); ++i) pairs[i] = {i % ps.size(), i % table.points()};
  for (u64 first = 0, count = 0; first < values.size(); first += count) {
    count = std::min(lanes, values.size() - first);
    if (count * lanes <= 8) count = 1;  // too few to fill a vector
    const auto own = std::span(pairs).subspan(first * terms, count * terms);
    if (count == 1)
      values[first] = one_miller_value(table, arguments, own);
    else
      store_values(table.product_in_each_lane(arguments, own, terms), values.subspan(first, count));
  }
}

/// Where lanes do not pay, mcl keeps the lines of a point that all pairs share.
void miller_each_with_one(std::span<const G1> ps, const G2& q, std::span<GT> values) {
  SecretVector<mcl::Fp6> lines(mcl::getPrecomputedQcoeffSize());
  mcl::precomputeG2(lines.data(), q);
  parallel_for(ps.size(), [&](u64 i) {
    if (ps[i].isZero())
      values[i] = 1;
    else
      mcl::precomputedMillerLoop(values[i], ps[i], lines.data());
  });
}

void require_as_many(u64 ps, u64 qs) { require(ps == qs, "there are ", ps, " points to pair with ", qs); }

}  // namespace

GT miller_sum(std::span<const G1> ps, std::span<const G2> qs) {
  require_as_many(ps.size(), qs.size());
  const MillerLoop* loop = lane_loop();
  return sum_over_runs(ps.size(), max_walked, [&](u64 first, u64 count) {
    if (lanes_pay(loop, count))
      return miller_sum_by_table(*line_table_of(*loop, qs.subspan(first, count), 1), ps.subspan(first, count),
                                 std::identity());
    GT value;
    mcl::millerLoopVec(value, &ps[first], &qs[first], count);
    return value;
  });
}

Lines::Lines(std::span<const G2> qs) {
  constexpr u64 a_few_uses = 4;
  const MillerLoop* loop = lane_loop();
  // A use has no walk, so it gains from a point fewer than a product does, and from eight on even in slow lanes.
  const bool pays = lanes_pay(loop, qs.size() + 1) || (loop != nullptr && qs.size() >= 8);
  if (pays && qs.size() * LineTable::bytes_a_point(*loop) <= max_bytes) table_ = line_table_of(*loop, qs, a_few_uses);
}

u64 Lines::size() const { return table_ ? table_->points() : 0; }
u64 Lines::bytes() const { return table_ ? table_->bytes() : 0; }

GT Lines::miller_sum(std::span<const G1> ps, std::span<const u64> numbers) const {
  require_as_many(ps.size(), numbers.size());
  for (const u64 number : numbers) require(number < size(), "there are no lines of point ", number);
  return sum_over_runs(ps.size(), 4 * max_walked, [&](u64 first, u64 count) {
    return miller_sum_by_table(*table_, ps.subspan(first, count), [&](u64 i) { return numbers[first + i]; });
  });
}

GT miller_sum(std::span<const G1> ps, std::span<const G2> qs, const Lines& lines) {
  if (lines.size() == 0) return miller_sum(ps, qs);
  require(lines.size() == qs.size(), "there are ", qs.size(), " points, and the lines of ", lines.size());
  std::vector<u64> numbers(qs.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  return lines.miller_sum(ps, numbers);
}

SecretVector<GT> miller_each(std::span<const G1> ps, std::span<const G2> qs, u64 terms) {
  require(terms > 0, "a product needs a pair");
  const u64 pairs = ps.size() == terms ? qs.size() : ps.size();
  require(pairs % terms == 0 && (qs.size() == terms || qs.size() == pairs), "there are ", ps.size(),
          " points to pair with ", qs.size(), " in runs of ", terms);
  SecretVector<GT> values(pairs / terms);
  const auto runs_of = [&](auto side, u64 first, u64 count) {
    return side.size() == terms ? side : side.subspan(first * terms, count * terms);
  };
  const MillerLoop* loop = lane_loop();
  if (!lanes_pay(loop, values.size()) && values.size() > 1 && qs.size() == 1 && !qs[0].isZero()) {
    miller_each_with_one(ps, qs[0], values);
    return values;
  }
  if (!lanes_pay(loop, values.size())) {
    parallel_for(values.size(), [&](u64 i) { values[i] = miller_sum(runs_of(ps, i, 1), runs_of(qs, i, 1)); });
    return values;
  }
  const auto shared = qs.size() == terms ? line_table_of(*loop, qs, values.size()) : nullptr;
  for_even_runs(*loop, values.size(), ceil_div(max_walked, terms), [&](u64 first, u64 count) {
    const auto own = shared ? nullptr : line_table_of(*loop, runs_of(qs, first, count), 1);
    miller_each_by_table(shared ? *shared : *own, runs_of(ps, first, count), terms,
                         std::span(values).subspan(first, count));
  });
  return values;
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
