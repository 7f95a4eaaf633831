#include <flint/nmod_poly.h>
#include <flint/nmod_poly_factor.h>
#include <flint/ulong_extras.h>

#include "drivers/fife/experiments/inputs.hpp"
#include "drivers/fife/schemes/blocks.hpp"
#include "drivers/fife/schemes/circuits.hpp"
#include "drivers/fife/schemes/encoding.hpp"

namespace cryptosweep::fife {
namespace {

using namespace harness;
using namespace blocks;

constexpr u64 max_field_bits = 62;

std::vector<Metric> count_metrics() {
  return {{"gates", "count", "all of them"}, {"non_xor_gates", "count", "those that need table rows"}};
}

void record(Run& run, const garble::GateCounts& counts) {
  run.computed("gates", counts.gates());
  run.computed("non_xor_gates", counts.non_xor_gates());
}

/// The low terms of the first irreducible trinomial of degree n, or else pentanomial.
u64 field_polynomial(u64 n) {
  const auto is_irreducible = [n](u64 low_terms) {
    nmod_poly_t polynomial;
    nmod_poly_init(polynomial, 2);
    for (u64 i = 0; i <= n; ++i)
      nmod_poly_set_coeff_ui(polynomial, static_cast<slong>(i), i == n ? 1 : (low_terms >> i) & 1);
    const bool answer = nmod_poly_is_irreducible(polynomial) != 0;
    nmod_poly_clear(polynomial);
    return answer;
  };
  for (u64 k = 1; k < n; ++k)
    if (is_irreducible(u64{1} << k | 1)) return u64{1} << k | 1;
  for (u64 low_terms = 1;; low_terms += 2)
    if (std::popcount(low_terms) == 4 && is_irreducible(low_terms)) return low_terms;
}

enum class Part : u8 {
  zero_one,
  mux,
  add,
  subtract,
  reduce_mod,
  add_mod,
  double_mod,
  multiply_mod,
  add_gf2n,
  reduce_gf2n,
  multiply_gf2n,
  add_32,
  multiply_32,
  hamming
};
constexpr std::array<std::string_view, 14> part_names{
    "zero-one",       "mux",      "add",         "subtract",      "reduce-mod-p", "add-mod-p",         "double-mod-p",
    "multiply-mod-p", "add-gf2n", "reduce-gf2n", "multiply-gf2n", "add-mod-2^32", "multiply-mod-2^32", "hamming"};

/// Throws BadInput.
u32 width_of_block(const Params& params) {
  const auto part = params.choice<Part>("component", part_names);
  const bool is_word = part == Part::add_32 || part == Part::multiply_32;
  if (is_word || part == Part::zero_one) params.require_default("bits", "on component=" + params.text("component"));
  return static_cast<u32>(is_word ? 32 : params.integer("bits"));
}

void count_block(Run& run) {
  const auto part = run.params().choice<Part>("component", part_names);
  const u32 n = width_of_block(run.params());
  Builder builder(Builder::Style::literal, 2 * n + 1, 0);
  const Wires a = builder.inputs(0, n);
  const Wires b = builder.inputs(n, n);
  const Wire bit = builder.input(2 * n);
  const u64 p = n_nextprime(u64{1} << (n - 1), 1);
  const auto polynomial = [&] {
    const u64 low_terms = field_polynomial(n);
    run.derived("c", std::popcount(low_terms));
    return low_terms;
  };
  Wires out;
  switch (part) {
    case Part::zero_one: out = {zero_one(builder, a[0], b[0])}; break;
    case Part::mux: out = mux(builder, a, b, bit); break;
    case Part::add: out = add(builder, a, b); break;
    case Part::subtract: out = subtract(builder, a, b); break;
    case Part::reduce_mod: out = reduce_mod(builder, a, n_nextprime(u64{1} << (n - 2), 1)); break;
    case Part::add_mod: out = add_mod(builder, a, b, p); break;
    case Part::double_mod: out = double_mod(builder, a, p); break;
    case Part::multiply_mod: out = multiply_mod(builder, a, b, p); break;
    case Part::add_gf2n: out = add_gf2n(builder, a, b); break;
    case Part::reduce_gf2n: out = reduce_gf2n(builder, a, bit, polynomial()); break;
    case Part::multiply_gf2n: out = multiply_gf2n(builder, a, b, polynomial()); break;
    case Part::add_32: out = add_wrapping(builder, a, b); break;
    case Part::multiply_32: out = multiply_wrapping(builder, a, b); break;
    case Part::hamming: out = hamming(builder, a, b); break;
  }
  record(run, std::move(builder).finish(out).counts);
}

garble::GateCounts count_circuit(const Params& params) {
  const Function function = function_of(params);
  function.validate();
  return (params.text("encoding") == "garbled" ? lean_circuit(function) : thesis_circuit(function)).counts();
}

std::vector<Parameter> circuit_parameters() {
  auto parameters = function_parameters();
  std::erase_if(parameters, [](const Parameter& parameter) { return parameter.type == "vector"; });
  parameters.back().length_of.clear();
  parameters.back().help = "entries of x";
  parameters.push_back(choice("encoding", std::span(Encoding::kind_names).first(2), "our circuit or the thesis's"));
  return parameters;
}

const Registration block({
    .name = "circuit-block",
    .summary = "Gate counts of one of the thesis's building blocks",
    .is_scheme = false,
    .parameters = {choice("component", part_names, "the block"),
                   integer("bits", 13, 3, max_field_bits, "the width n of its inputs")},
    .metrics = count_metrics(),
    .estimate =
        [](const Params& params) {
          width_of_block(params);
          return Estimate{};
        },
    .run = count_block,
});

const Registration circuit({
    .name = "circuit-size",
    .summary = "Gate counts of a universal circuit",
    .is_scheme = false,
    .parameters = circuit_parameters(),
    .metrics = count_metrics(),
    .estimate =
        [](const Params& params) {
          count_circuit(params);
          return Estimate{};
        },
    .run = [](Run& run) { record(run, count_circuit(run.params())); },
});

}  // namespace
}  // namespace cryptosweep::fife
