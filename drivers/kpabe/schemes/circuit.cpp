#include "drivers/kpabe/schemes/circuit.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/core/errors.hpp"

namespace cryptosweep::kpabe {
namespace {

using policy::Formula;
using Kind = Wire::Kind;

/// An attribute or an AND, perhaps negated. No factor is itself a plain AND.
struct Conjunction {
  bool negated = false;
  u64 attribute = 0;
  std::vector<Conjunction> factors = {};  ///< the noisiest first
  double log_noise = 0;
};

/// The order must not depend on the parameters, so it assumes a typical growth.
constexpr double log_growth = 8;

Conjunction flattened(const Formula& formula, bool negated) {
  if (formula.kind == Formula::Kind::attribute) return {negated, formula.attribute};
  if (formula.kind == Formula::Kind::negation) return flattened(formula.children[0], !negated);
  const bool is_or = formula.needed < formula.children.size();
  Conjunction all{.negated = negated != is_or};
  for (const Formula& child : formula.children) {
    Conjunction factor = flattened(child, is_or);
    if (factor.negated || factor.factors.empty())
      all.factors.push_back(std::move(factor));
    else
      std::ranges::move(factor.factors, std::back_inserter(all.factors));
  }
  std::ranges::stable_sort(all.factors, std::greater(), &Conjunction::log_noise);
  const double top = all.factors[0].log_noise;
  double variance = 1;
  for (u64 i = 1; i < all.factors.size(); ++i) variance += std::exp2(2 * (all.factors[i].log_noise + log_growth - top));
  all.log_noise = top + std::log2(variance) / 2;
  return all;
}

u64 add_gate(Circuit& circuit, Kind kind, u64 first, u64 second) {
  circuit.wires.push_back({kind, false, circuit.wires[first].attribute, first, second});
  return circuit.root();
}

u64 add_wires(Circuit& circuit, const Conjunction& all, bool negated) {
  if (all.factors.empty()) circuit.wires.push_back({.kind = Kind::input, .attribute = all.attribute});
  for (u64 i = 0, chain = 0; i < all.factors.size(); ++i) {
    const u64 factor = add_wires(circuit, all.factors[i], false);
    chain = i == 0 ? factor : add_gate(circuit, Kind::product, chain, factor);
  }
  circuit.wires.back().negated = all.negated != negated;
  return circuit.root();
}

u64 add_nand_tree(Circuit& circuit, u64 first, u64 count) {
  if (count == 1) {
    circuit.wires.push_back({.kind = Kind::input, .attribute = first});
  } else {
    const u64 left = add_nand_tree(circuit, first, count - count / 2);
    add_gate(circuit, Kind::product, left, add_nand_tree(circuit, first + count - count / 2, count / 2));
    circuit.wires.back().negated = true;
  }
  return circuit.root();
}

}  // namespace

Circuit Circuit::nand_tree(u64 attributes) {
  require(attributes >= 2 && attributes <= max_attributes, "a NAND tree has 2 to ", max_attributes, " attributes");
  Circuit circuit;
  add_nand_tree(circuit, 0, attributes);
  return circuit;
}

Circuit Circuit::of(const Formula& formula) {
  const Conjunction top = flattened(policy::without_thresholds(formula), false);
  Circuit circuit;
  if (top.negated || top.factors.empty()) {
    add_wires(circuit, top, true);
    return circuit;
  }
  for (u64 i = 0, sum = 0; i < top.factors.size(); ++i) {
    const u64 unmet = add_wires(circuit, top.factors[i], true);
    sum = i == 0 ? unmet : add_gate(circuit, Kind::sum, sum, unmet);
  }
  return circuit;
}

u64 Circuit::count(Kind kind) const { return std::ranges::count(wires, kind, &Wire::kind); }

u64 Circuit::decomposed_gates() const {
  return std::ranges::count_if(
      wires, [this](const Wire& wire) { return wire.kind == Kind::product && wires[wire.first].kind != Kind::input; });
}

std::vector<i32> Circuit::values(const std::vector<bool>& x) const {
  std::vector<i32> all;
  for (const Wire& wire : wires) {
    const i32 plain = wire.kind == Kind::input ? i32{x.at(wire.attribute)}
                      : wire.kind == Kind::sum ? all[wire.first] + all[wire.second]
                                               : all[wire.first] * all[wire.second];
    all.push_back(wire.negated ? 1 - plain : plain);
  }
  return all;
}

std::vector<bool> Circuit::needed(const std::vector<bool>& x) const {
  const std::vector<i32> value = values(x);
  std::vector<bool> all(wires.size());
  all[root()] = true;
  for (u64 i = root(); i > 0; --i)
    if (const Wire& wire = wires[i]; all[i] && wire.kind != Kind::input) {
      all[wire.first] = wire.kind == Kind::sum || value[wire.second] != 0;
      all[wire.second] = true;
    }
  return all;
}

std::vector<bool> satisfying_attributes(const Circuit& circuit, u64 attributes, const Prg* coins) {
  // A zero product has operands (0, 1), (1, 0) or (0, 0).
  std::vector<u64> choices(circuit.wires.size());
  std::vector<bool> x(attributes);
  if (coins != nullptr) {
    choices = coins->uniform(0, choices.size(), 3);
    const std::vector<u64> bits = coins->uniform(1, attributes, 2);
    x.assign(bits.begin(), bits.end());
  }
  std::vector<bool> wanted(circuit.wires.size());
  for (u64 i = circuit.wires.size(); i-- > 0;) {
    const Wire& wire = circuit.wires[i];
    const bool plain = wanted[i] != wire.negated;
    if (wire.kind == Kind::input) x.at(wire.attribute) = plain;
    if (wire.kind != Kind::product) continue;
    wanted[wire.first] = plain || choices[i] == 1;
    wanted[wire.second] = plain || choices[i] == 0;
  }
  return x;
}

}  // namespace cryptosweep::kpabe
