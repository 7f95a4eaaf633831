#include "drivers/fentec/experiments/inputs.hpp"

#include <charconv>
#include <cmath>
#include <ranges>

namespace cryptosweep::fentec {
namespace {

using namespace harness;

std::optional<Vector> given(const Params& params, const std::string& name) {
  if (!params.has(name)) return std::nullopt;
  Vector entries;
  for (const auto part : std::views::split(std::string_view(params.text(name)), ',')) {
    const std::string_view entry(part.begin(), part.end());
    const bool is_hex = entry.starts_with("0x");
    const auto [stop, error] =
        std::from_chars(entry.begin() + (is_hex ? 2 : 0), entry.end(), entries.emplace_back(), is_hex ? 16 : 10);
    require(error == std::errc{} && stop == entry.end(), "entry ", entries.size(), " of ", name, " is ",
            entry.substr(0, 40), ", which is beyond bound=", params.integer("bound"));
  }
  return entries;
}

Vector drawn(const std::optional<Vector>& chosen, const Domain& domain, const Prg& coins, u64 count = 1) {
  if (chosen) return *chosen;
  Vector entries;
  for (const u64 entry : coins.uniform(0, count * domain.length, 2 * domain.bound + 1))
    entries.push_back(static_cast<i64>(entry) - domain.bound);
  return entries;
}

/// Unless all is given, the mean size of a sum of that many products of uniform entries.
DiscreteLogSearch search_for(i128 bound, u64 terms, std::optional<i128> result) {
  return {bound, result ? std::abs(static_cast<double>(*result)) : static_cast<double>(bound) / 4 / std::sqrt(terms)};
}

i128 clear_form(View x, View matrix, View y) {
  i128 sum = 0;
  for (u64 i = 0; i < x.size(); ++i) sum += x[i] * clear_inner_product(matrix.subspan(i * y.size(), y.size()), y);
  return sum;
}

i64 bound_of(const Params& params) { return static_cast<i64>(params.integer("bound")); }

}  // namespace

i128 clear_inner_product(View x, View y) {
  i128 sum = 0;
  for (u64 i = 0; i < x.size(); ++i) sum += i128{x[i]} * y[i];
  return sum;
}

std::vector<Parameter> vector_parameters(i64 max_length, i64 default_bound) {
  Parameter length = integer("length", 10, 1, max_length, "entries of a vector; given vectors set it");
  length.length_of = {{"x", {}}, {"y", {}}};
  return {length,
          integer("bound", default_bound, 1, Domain::max_bound, "entries lie from -bound to bound"),
          {"x", "vector", "the message, such as -3,2; else drawn from the seed for each repeat"},
          {"y", "vector", "the function; else drawn likewise"}};
}

InnerProductPoint::InnerProductPoint(const Params& params)
    : shape(params.integer("length"), bound_of(params)), x(given(params, "x")), y(given(params, "y")) {
  if (x) shape.x.check(*x, "x");
  if (y) shape.y.check(*y, "y");
}

Inputs<Vector> InnerProductPoint::inputs(const Run& run, u64 repeat, u64 messages) const {
  Inputs<Vector> all{
      drawn(x, shape.x, run.coins("x", repeat), messages), drawn(y, shape.y, run.coins("y", repeat)), {}};
  for (u64 first = 0; first < all.message.size(); first += shape.length())
    all.results.push_back(clear_inner_product(View(all.message).subspan(first, shape.length()), all.function));
  return all;
}

DiscreteLogSearch InnerProductPoint::search() const {
  return search_for(shape.result_bound(), shape.length(),
                    x && y ? std::optional(clear_inner_product(*x, *y)) : std::nullopt);
}

std::vector<Parameter> quadratic_parameters() {
  std::vector<Parameter> parameters = vector_parameters(1024, 100);
  parameters.back().help = "the message's second vector, which may have another length than x; else drawn likewise";
  parameters.push_back({"matrix", "vector", "the function F, row by row, for the result x^T F y; else drawn likewise"});
  return parameters;
}

QuadraticPoint::QuadraticPoint(const Params& params)
    : x(given(params, "x")),
      y(given(params, "y")),
      matrix(given(params, "matrix")),
      shape(params.integer("length"), y ? y->size() : params.integer("length"), bound_of(params), bound_of(params)) {
  if (x) shape.x.check(*x, "x");
  if (y) shape.y.check(*y, "y");
  if (matrix) shape.matrix.check(*matrix, "matrix");
  checked_discrete_log_bound(shape.result_bound());
}

Inputs<VectorPair> QuadraticPoint::inputs(const Run& run, u64 repeat) const {
  Inputs<VectorPair> all{{drawn(x, shape.x, run.coins("x", repeat)), drawn(y, shape.y, run.coins("y", repeat))},
                         drawn(matrix, shape.matrix, run.coins("matrix", repeat)),
                         {0}};
  all.results[0] = clear_form(all.message.x, all.function, all.message.y);
  return all;
}

DiscreteLogSearch QuadraticPoint::search() const {
  return search_for(shape.result_bound(), shape.matrix.length,
                    x && y && matrix ? std::optional(clear_form(*x, *matrix, *y)) : std::nullopt);
}

Parameter clients_parameter() {
  return integer("clients", {}, 1, Domain::max_length, "who hold equal parts of x; else one for each coordinate");
}

u64 clients_of(const Params& params) {
  const u64 clients = params.integer_or("clients", params.integer("length"));
  Domain(params.integer("length"), 1).share_of(clients);
  return clients;
}

}  // namespace cryptosweep::fentec
