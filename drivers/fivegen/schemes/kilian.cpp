#include "drivers/fivegen/schemes/kilian.hpp"

#include "kernels/core/parallel.hpp"

namespace cryptosweep::fivegen {
namespace {

struct WithAdjugate {
  PlainMatrix matrix;
  PlainMatrix adjugate;
};

PlainMatrix transposed(PlainMatrix square) {
  for (u64 i = 0; i < square.rows; ++i)
    for (u64 j = 0; j < i; ++j) std::swap(square.at(i, j), square.at(j, i));
  return square;
}

/// A lower triangular matrix with ones on the diagonal, so that the adjugate is the inverse.
WithAdjugate lower_triangle(const PlaintextRing& ring, u64 width, const Prg& coins) {
  WithAdjugate lower{ring.identity(width), ring.identity(width)};
  for (u64 i = 1; i < width; ++i) {
    PlainMatrix row = ring.zeros(1, i);
    PlainMatrix known = ring.zeros(i, i);
    for (u64 j = 0; j < i; ++j) {
      lower.matrix.at(i, j) = row.at(0, j) = ring.random(coins, i * width + j);
      for (u64 k = 0; k <= j; ++k) known.at(j, k) = lower.adjugate.at(j, k);
    }
    row = ring.product(row, known);
    for (u64 j = 0; j < i; ++j) ring.add_multiple(lower.adjugate.at(i, j), row.at(0, j), -1);
  }
  return lower;
}

WithAdjugate diagonal(const PlaintextRing& ring, u64 width, const Prg& coins) {
  WithAdjugate both{ring.zeros(width, width), ring.zeros(width, width)};
  Plaintext others = ring.constant(1);
  for (u64 i = 0; i < width; ++i) {
    both.matrix.at(i, i) = ring.random(coins, i);
    both.adjugate.at(i, i) = others;
    if (i + 1 < width) others = ring.times(others, both.matrix.at(i, i));
  }
  others = both.matrix.at(width - 1, width - 1);
  for (u64 i = width - 1; i-- > 0;) {
    both.adjugate.at(i, i) = ring.times(both.adjugate.at(i, i), others);
    if (i > 0) others = ring.times(others, both.matrix.at(i, i));
  }
  return both;
}

}  // namespace

Kilian::Kilian(const Program& program, const PlaintextRing& ring, const Prg& coins)
    : ring_(&ring), adjugates_(program.steps.size()), matrices_(program.steps.size()) {
  adjugates_.front() = ring.identity(1);
  matrices_.back() = ring.identity(program.outputs.size());
  parallel_for(program.steps.size() - 1, [&](u64 j) {
    const u64 width = program.steps[j].columns;
    const WithAdjugate l = lower_triangle(ring, width, coins.derive("L", j));
    const WithAdjugate d = diagonal(ring, width, coins.derive("D", j));
    const WithAdjugate u = lower_triangle(ring, width, coins.derive("U", j));
    matrices_[j] = ring.product(ring.product(l.matrix, d.matrix), transposed(u.matrix));
    adjugates_[j + 1] = ring.product(ring.product(transposed(u.adjugate), d.adjugate), l.adjugate);
  });
}

PlainMatrix Kilian::randomized(const Program& program, u64 j, u64 symbol, const Plaintext& scalar) const {
  const Program::Step& step = program.steps[j];
  PlainMatrix right = ring_->zeros(step.rows, step.columns);
  for (const auto& [row, column, value] : step.matrices.at(symbol))
    for (u64 k = 0; k < step.columns; ++k) ring_->add_multiple(right.at(row, k), matrices_[j].at(column, k), value);
  return ring_->product(ring_->scaled(adjugates_[j], scalar), right);
}

}  // namespace cryptosweep::fivegen
