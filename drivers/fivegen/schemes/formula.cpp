#include <algorithm>

#include "drivers/fivegen/schemes/functions.hpp"

namespace cryptosweep::fivegen {
namespace {

using policy::Formula;
using Dense = std::vector<std::vector<i32>>;

struct Read {
  u64 variable;
  std::array<Dense, 2> matrices;
};

/// A chain of matrices whose product is the row (1, f).
struct Chain {
  std::vector<Read> reads;
  u64 width = 2;
};

Dense times(const Dense& a, const Dense& b) {
  Dense out(a.size(), std::vector<i32>(b[0].size()));
  for (u64 i = 0; i < a.size(); ++i)
    for (u64 k = 0; k < b.size(); ++k)
      for (u64 j = 0; j < b[k].size(); ++j) out[i][j] += a[i][k] * b[k][j];
  return out;
}

/// diag(transpose of m, 1)
Dense turned(const Dense& m) {
  Dense out(m[0].size() + 1, std::vector<i32>(m.size() + 1));
  for (u64 i = 0; i < m.size(); ++i)
    for (u64 j = 0; j < m[i].size(); ++j) out[j][i] = m[i][j];
  out.back().back() = 1;
  return out;
}

void append(Chain& chain, const Dense& constant) {
  for (Dense& matrix : chain.reads.back().matrices) matrix = times(matrix, constant);
}

/// linear (f + g) + cross f g. Only g grows wider, so the narrower operand takes that place.
Chain gate(Chain f, Chain g, i32 linear, i32 cross) {
  if (g.width > f.width) std::swap(f, g);
  append(f, {{0, linear, 1}, {linear, cross, 0}});
  for (auto read = g.reads.rbegin(); read != g.reads.rend(); ++read)
    f.reads.push_back({read->variable, {turned(read->matrices[0]), turned(read->matrices[1])}});
  append(f, {{0, 1}, {1, 0}});
  f.width = std::max(f.width, g.width + 1);
  return f;
}

Chain chain_of(const Formula& formula) {
  if (formula.kind == Formula::Kind::attribute) return {{{formula.attribute, {Dense{{1, 0}}, Dense{{1, 1}}}}}};
  Chain chain = chain_of(formula.children[0]);
  if (formula.kind == Formula::Kind::negation) append(chain, {{1, 1}, {0, -1}});
  const bool is_and = formula.kind == Formula::Kind::threshold && formula.needed > 1;
  const i32 cross = is_and ? 1 : formula.kind == Formula::Kind::parity ? -2 : -1;
  for (u64 i = 1; i < formula.children.size(); ++i)
    chain = gate(std::move(chain), chain_of(formula.children[i]), is_and ? 0 : 1, cross);
  return chain;
}

Chain with_fixed(const Chain& chain, const std::map<u64, bool>& fixed) {
  Chain rest;
  Dense leading{{1}};
  for (Read read : chain.reads)
    if (fixed.contains(read.variable)) {
      const Dense& constant = read.matrices[fixed.at(read.variable) ? 1 : 0];
      if (rest.reads.empty())
        leading = times(leading, constant);
      else
        append(rest, constant);
    } else {
      for (Dense& matrix : read.matrices) matrix = rest.reads.empty() ? times(leading, matrix) : matrix;
      rest.reads.push_back(std::move(read));
    }
  require(!rest.reads.empty(), "the formula has no variable left");
  return rest;
}

}  // namespace

Program formula_program(const policy::Policy& formula, const std::map<u64, bool>& fixed) {
  Program program{.positions = formula.names, .steps = {}, .outputs = {"", "1"}};
  for (const auto& [variable, matrices] :
       with_fixed(chain_of(policy::without_thresholds(formula.formula)), fixed).reads) {
    Program::Step& step = program.steps.emplace_back(variable, matrices[0].size(), matrices[0][0].size());
    step.symbols = {"0", "1"};
    for (const Dense& dense : matrices) {
      Program::Matrix& matrix = step.matrices.emplace_back();
      for (u32 i = 0; i < step.rows; ++i)
        for (u32 j = 0; j < step.columns; ++j)
          if (dense[i][j] != 0) matrix.push_back({i, j, dense[i][j]});
    }
  }
  return program.with_columns(std::array<u64, 1>{1});
}

}  // namespace cryptosweep::fivegen
