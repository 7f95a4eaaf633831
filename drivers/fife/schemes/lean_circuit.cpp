#include <algorithm>
#include <utility>

#include "drivers/fife/schemes/blocks.hpp"
#include "drivers/fife/schemes/circuits.hpp"
#include "drivers/fife/schemes/sum_tree.hpp"

namespace cryptosweep::fife {
namespace {

using garble::Builder;
using garble::Wire;
using garble::Wires;

// Small enough that a tile's live labels stay in a 32 kB cache.
constexpr u32 weights_per_leaf = 16;
constexpr u64 fan_in = 8;

u32 width_of(u128 bound) {
  const auto high = static_cast<u64>(bound >> 64);
  return high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<u64>(bound));
}

/// One AND. Leaves the sum's bit in `sum` and returns the carry.
Wire full_adder(Builder& builder, Wire& sum, Wire a, Wire b) {
  const Wire a_xor_b = builder.exclusive_or(a, b);
  const Wire carry = builder.exclusive_or(b, builder.conjunction(a_xor_b, builder.exclusive_or(sum, b)));
  sum = builder.exclusive_or(sum, a_xor_b);
  return carry;
}

/// The low `width` bits of the sum of `count` numbers, column by column, for about one AND a bit.
/// bit(i, column) is asked for only when it is used, so that few wires are live.
Wires add_columns(Builder& builder, u64 count, u32 width, const std::function<Wire(u64, u32)>& bit) {
  Wires total;
  Wires carries;
  for (u32 column = 0; column < width; ++column) {
    const Wires carried = std::exchange(carries, {});
    Wires pile;
    for (u64 i = 0; i < carried.size() + count; ++i) {
      const Wire next = i < carried.size() ? carried[i] : bit(i - carried.size(), column);
      if (next != Wire::zero) pile.push_back(next);
      if (pile.size() < 3) continue;
      carries.push_back(full_adder(builder, pile[0], pile[1], pile[2]));
      pile.resize(1);
    }
    pile.resize(2, Wire::zero);
    carries.push_back(full_adder(builder, pile[0], pile[1], Wire::zero));
    total.push_back(pile[0]);
  }
  return total;
}

/// a + b + carry, in the width of a.
Wires add_with_carry(Builder& builder, Wires a, const Wires& b, Wire carry) {
  for (u64 i = 0; i < a.size(); ++i) carry = full_adder(builder, a[i], b[i], carry);
  return a;
}

/// a mod p by non-restoring division: one addition for each bit of the quotient, and no multiplexer.
Wires remainder(Builder& builder, const Wires& a, u64 p) {
  const u32 n = std::bit_width(p);
  if (a.size() < n) return a;
  const Wires p_bits = blocks::constant(p, n + 1);
  Wires rest(a.end() - (n - 1), a.end());  // in two's complement, from -p up to p
  rest.resize(n + 1, Wire::zero);
  for (u64 next = a.size() - (n - 1); next-- > 0;) {
    const Wire subtract = builder.negation(rest.back());
    rest.pop_back();
    rest.insert(rest.begin(), a[next]);
    rest = add_with_carry(builder, rest, blocks::add_gf2n(builder, p_bits, Wires(n + 1, subtract)), subtract);
  }
  Wires correction;
  for (const Wire bit : p_bits) correction.push_back(builder.conjunction(bit, rest.back()));
  rest.pop_back();
  return add_with_carry(builder, rest, correction, Wire::zero);
}

}  // namespace

garble::Circuit lean_circuit(const Function& function) {
  if (function.kind == Function::Kind::bristol) return bristol_circuit(function, Builder::Style::lean);
  const bool over_field = function.over_field();
  const bool is_hamming = function.kind == Function::Kind::hamming;
  const auto width = [&](u128 bound) { return function.kind == Function::Kind::parity ? 1 : width_of(bound); };
  const u64 max_term = function.entry_bound() - 1;

  SumTree tree(Builder::Style::lean, function.key_bits());
  const auto add_leaves = [&](u64 copies, u32 terms) {
    const u128 bound = u128{terms} * max_term;
    tree.add_leaves(copies, terms, over_field ? terms : 1, bound, [&](Builder& builder) {
      return add_columns(builder, terms, width(bound), [&](u64 j, u32 column) {
        if (column >= width_of(max_term)) return Wire::zero;
        const Wire private_bit = builder.message_bit(over_field ? 64 * j + column : j);
        const Wire key_bit = builder.input(j);
        return is_hamming ? builder.exclusive_or(key_bit, private_bit) : builder.conjunction(key_bit, private_bit);
      });
    });
  };
  const u32 per_leaf = over_field ? weights_per_leaf : 64;
  add_leaves(function.key_bits() / per_leaf, per_leaf);
  add_leaves(1, function.key_bits() % per_leaf);

  const auto add = [&](Builder& builder, const std::vector<Wires>& numbers, u128 bound) {
    return add_columns(builder, numbers.size(), width(bound),
                       [&](u64 i, u32 column) { return column < numbers[i].size() ? numbers[i][column] : Wire::zero; });
  };
  return std::move(tree).finish(fan_in, add, [&](Builder& builder, const Wires& sum) {
    return over_field ? remainder(builder, sum, function.modulus) : sum;
  });
}

}  // namespace cryptosweep::fife
