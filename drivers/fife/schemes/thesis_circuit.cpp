#include "drivers/fife/schemes/blocks.hpp"
#include "drivers/fife/schemes/circuits.hpp"
#include "drivers/fife/schemes/sum_tree.hpp"

namespace cryptosweep::fife {
namespace {

using garble::Builder;
using garble::Wires;

constexpr auto literal = Builder::Style::literal;

/// The thesis keeps a running sum that starts at zero. A tree of the same additions has the same
/// gates, once that first addition is counted too.
garble::Circuit sum_from_zero(SumTree tree, const std::function<Wires(Builder&, const Wires&, const Wires&)>& plus) {
  return std::move(tree).finish(
      2, [&](Builder& builder, const std::vector<Wires>& pair, u128) { return plus(builder, pair[0], pair[1]); },
      [&](Builder& builder, const Wires& sum) { return plus(builder, sum, blocks::constant(0, sum.size())); });
}

garble::Circuit inner_product(const Function& function) {
  const u32 n = function.entry_bits();
  const u64 p = function.modulus;
  SumTree tree(literal, function.key_bits());
  tree.add_leaves(function.y_size(), n, n, 0, [&](Builder& builder) {
    return blocks::multiply_mod(builder, builder.message_bits(0, n), builder.inputs(0, n), p);
  });
  tree.add_leaves(function.masks, 1, n, 0, [&](Builder& builder) {
    return blocks::mux(builder, blocks::constant(0, n), builder.message_bits(0, n), builder.input(0));
  });
  return sum_from_zero(std::move(tree), [&](Builder& builder, const Wires& a, const Wires& b) {
    return blocks::add_mod(builder, a, b, p);
  });
}

garble::Circuit parity(u64 length) {
  SumTree tree(literal, length);
  tree.add_leaves(length, 1, 1, 0, [](Builder& builder) {
    return Wires{builder.conjunction(builder.message_bit(0), builder.input(0))};
  });
  return sum_from_zero(std::move(tree), blocks::add_gf2n);
}

garble::Circuit hamming(u64 length) {
  SumTree tree(literal, length);
  const auto add_leaves = [&](u64 copies, u32 bits) {
    tree.add_leaves(copies, bits, bits, 0, [&](Builder& builder) {
      return blocks::hamming(builder, builder.message_bits(0, bits), builder.inputs(0, bits));
    });
  };
  add_leaves(length / 32, 32);
  add_leaves(1, length % 32);
  return std::move(tree).finish(
      2, [](Builder& builder, const std::vector<Wires>& pair, u128) { return blocks::add(builder, pair[0], pair[1]); },
      [](Builder&, const Wires& sum) { return sum; });
}

}  // namespace

garble::Circuit thesis_circuit(const Function& function) {
  if (function.over_field()) return inner_product(function);
  if (function.kind == Function::Kind::bristol) return bristol_circuit(function, literal);
  return function.kind == Function::Kind::parity ? parity(function.length) : hamming(function.length);
}

}  // namespace cryptosweep::fife
