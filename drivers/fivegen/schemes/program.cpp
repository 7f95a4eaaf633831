#include "drivers/fivegen/schemes/program.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/io/archive.hpp"

namespace cryptosweep::fivegen {

Program::Row times(const Program::Row& row, const Program::Matrix& matrix) {
  // Only counts of paths grow this far, and only whether they are zero matters.
  constexpr i64 maximum = i64{1} << 40;
  Program::Row out;
  for (const auto& [place, value] : row)
    for (const Program::Entry& entry : std::ranges::equal_range(matrix, place, {}, &Program::Entry::row))
      out[entry.column] = std::min(out[entry.column] + value * entry.value, maximum);
  std::erase_if(out, [](const auto& entry) { return entry.second == 0; });
  return out;
}

Program::Pattern pattern_of(const Program::Row& row, u64 columns) {
  Program::Pattern pattern(columns);
  for (const auto& [place, value] : row) pattern[place] = true;
  return pattern;
}

void Program::validate() const {
  require(!steps.empty(), "the program has no steps");
  u64 width = 1;
  for (u64 j = 0; j < steps.size(); width = steps[j++].columns) {
    const Step& step = steps[j];
    require(!step.symbols.empty() && step.symbols.size() == step.matrices.size(), "step ", j + 1, " has no symbols");
    require(step.position < positions.size(), "step ", j + 1, " has no position");
    require(step.rows == width, "step ", j + 1, " has ", step.rows, " rows, and needs ", width);
    require(step.columns >= 1 && step.columns <= max_width, "step ", j + 1, " must have 1 to ", max_width, " columns");
    for (const Matrix& matrix : step.matrices)
      require(std::ranges::is_sorted(matrix, {}, &Entry::row) &&
                  std::ranges::all_of(matrix, [&](const Entry& e) { return e.row < width && e.column < step.columns; }),
              "step ", j + 1, " has an entry out of place");
  }
  require(outputs.size() == width, "the product has ", width, " columns, and there are ", outputs.size(), " outputs");
}

Program::Pattern Program::evaluate(const Input& input) const {
  Row row{{0, 1}};
  for (u64 j = 0; j < steps.size(); ++j) row = times(row, steps[j].matrices.at(input.at(j)));
  return pattern_of(row, outputs.size());
}

// An obfuscation hides the matrices, so this covers only what an evaluator knows.
Sha256Digest Program::fingerprint() const {
  Archive shape;
  for (const Step& step : steps)
    for (u64 value : {step.position, step.columns, step.symbols.size()}) shape.number(value);
  return Sha256().add(shape.written()).finish();
}

double Program::log_monomials() const {
  double sum = 0;
  for (const Step& step : steps) sum += std::log2(static_cast<double>(step.rows));
  return sum;
}

u64 Program::encodings() const {
  u64 sum = 0;
  for (const Step& step : steps) sum += step.encodings();
  return sum;
}

std::vector<u64> Program::steps_of(u64 position) const {
  std::vector<u64> own;
  for (u64 j = 0; j < steps.size(); ++j)
    if (steps[j].position == position) own.push_back(j);
  return own;
}

Integer Program::values_of(u64 position) const {
  Integer count = 1;
  for (const u64 j : steps_of(position)) count *= steps[j].symbols.size();
  return count;
}

Program::Input Program::input_of(std::span<const Integer> numbers) const {
  require(numbers.size() == positions.size(), "the program takes ", positions.size(), " inputs, not ", numbers.size());
  bigint::Integers rests(numbers.begin(), numbers.end());
  for (u64 p = 0; p < positions.size(); ++p)
    require(rests[p] >= 0 && rests[p] < values_of(p), "input ", p + 1, " (position '", positions[p].substr(0, 40),
            "') must be from 0 to ", Integer(values_of(p) - 1).get_str());
  Input input(steps.size());
  for (u64 j = steps.size(); j-- > 0;) {
    mpz_ptr rest = rests[steps[j].position].get_mpz_t();
    input[j] = mpz_fdiv_q_ui(rest, rest, steps[j].symbols.size());
  }
  return input;
}

Program Program::with_columns(std::span<const u64> kept) const {
  Program narrow = *this;
  narrow.outputs.clear();
  for (const u64 column : kept) narrow.outputs.push_back(outputs.at(column));
  narrow.steps.back().columns = kept.size();
  for (Matrix& matrix : narrow.steps.back().matrices) {
    for (Entry& entry : matrix) entry.column = static_cast<u32>(std::ranges::find(kept, entry.column) - kept.begin());
    std::erase_if(matrix, [&](const Entry& entry) { return entry.column == kept.size(); });
  }
  return narrow;
}

Program Program::with_separate_reads() const {
  Program separate = *this;
  separate.positions.clear();
  for (Step& step : separate.steps) {
    separate.positions.push_back(positions[step.position]);
    step.position = separate.positions.size() - 1;
  }
  return separate;
}

std::optional<u64> column_of(const Program::Pattern& pattern) {
  if (std::count(pattern.begin(), pattern.end(), true) != 1) return std::nullopt;
  return std::find(pattern.begin(), pattern.end(), true) - pattern.begin();
}

}  // namespace cryptosweep::fivegen
