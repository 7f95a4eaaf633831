#include "drivers/fife/schemes/blocks.hpp"

namespace cryptosweep::fife::blocks {
namespace {

Wires shifted_up(Wires a) {
  a.insert(a.begin(), Wire::zero);
  return a;
}

Wires without_top(Wires a) {
  a.pop_back();
  return a;
}

/// Horner's rule over the bits of b, from the top.
template <class Double, class AddA>
Wires double_and_add(Builder& builder, const Wires& b, const Double& twice, const AddA& plus_a) {
  Wires sum = constant(0, b.size());
  for (auto bit = b.rbegin(); bit != b.rend(); ++bit) {
    sum = twice(sum);
    sum = mux(builder, sum, plus_a(sum), *bit);
  }
  return sum;
}

/// The majority of a, b and c with one AND (Kolesnikov, Sadeghi, Schneider), given b ^ c.
Wire majority(Builder& builder, Wire a, Wire b_xor_c, Wire c) {
  return builder.exclusive_or(c, builder.conjunction(builder.exclusive_or(a, c), b_xor_c));
}

}  // namespace

Wires constant(u64 value, u64 width) {
  Wires wires;
  for (u64 i = 0; i < width; ++i, value >>= 1) wires.push_back((value & 1) != 0 ? Wire::one : Wire::zero);
  return wires;
}

Wire zero_one(Builder& builder, Wire a, Wire b) { return builder.conjunction(builder.exclusive_or(a, b), b); }

Wires mux(Builder& builder, const Wires& if_zero, const Wires& if_one, Wire choice) {
  Wires out;
  for (u64 i = 0; i < if_zero.size(); ++i) {
    const Wire first = builder.conjunction(if_zero[i], builder.negation(choice));
    out.push_back(builder.exclusive_or(first, builder.conjunction(if_one[i], choice)));
  }
  return out;
}

Wires add(Builder& builder, const Wires& a, const Wires& b) {
  if (a.size() < b.size()) return add(builder, b, a);
  Wires sum;
  Wire carry = b[0];
  for (u64 i = 0; i < a.size(); ++i) {
    if (i == 0 || i >= b.size()) {
      sum.push_back(builder.exclusive_or(a[i], carry));
      carry = builder.conjunction(a[i], carry);
    } else {
      const Wire rest = builder.exclusive_or(b[i], carry);
      sum.push_back(builder.exclusive_or(a[i], rest));
      carry = majority(builder, a[i], rest, carry);
    }
  }
  sum.push_back(carry);
  return sum;
}

Wires subtract(Builder& builder, const Wires& a, const Wires& b) {
  Wires difference;
  Wire borrow = Wire::zero;
  for (u64 i = 0; i < a.size(); ++i) {
    const Wire rest = builder.exclusive_or(b[i], borrow);
    difference.push_back(builder.exclusive_or(a[i], rest));
    borrow = majority(builder, builder.negation(a[i]), rest, borrow);
  }
  difference.push_back(borrow);
  return difference;
}

Wires reduce_mod(Builder& builder, const Wires& a, u64 p) {
  const Wires less_p = subtract(builder, a, constant(p, a.size()));
  return mux(builder, without_top(without_top(less_p)), without_top(a), less_p.back());
}

Wires add_mod(Builder& builder, const Wires& a, const Wires& b, u64 p) {
  return reduce_mod(builder, add(builder, a, b), p);
}

Wires double_mod(Builder& builder, const Wires& a, u64 p) { return reduce_mod(builder, shifted_up(a), p); }

Wires multiply_mod(Builder& builder, const Wires& a, const Wires& b, u64 p) {
  return double_and_add(
      builder, b, [&](const Wires& sum) { return double_mod(builder, sum, p); },
      [&](const Wires& sum) { return add_mod(builder, sum, a, p); });
}

Wires add_gf2n(Builder& builder, const Wires& a, const Wires& b) {
  Wires sum;
  for (u64 i = 0; i < a.size(); ++i) sum.push_back(builder.exclusive_or(a[i], b[i]));
  return sum;
}

Wires reduce_gf2n(Builder& builder, Wires a, Wire overflow, u64 low_terms) {
  for (u64 i = 0; low_terms != 0; ++i, low_terms >>= 1)
    if ((low_terms & 1) != 0) a.at(i) = builder.exclusive_or(a.at(i), overflow);
  return a;
}

Wires multiply_gf2n(Builder& builder, const Wires& a, const Wires& b, u64 low_terms) {
  return double_and_add(
      builder, b,
      [&](const Wires& sum) { return reduce_gf2n(builder, without_top(shifted_up(sum)), sum.back(), low_terms); },
      [&](const Wires& sum) { return add_gf2n(builder, sum, a); });
}

Wires add_wrapping(Builder& builder, const Wires& a, const Wires& b) { return without_top(add(builder, a, b)); }

Wires multiply_wrapping(Builder& builder, const Wires& a, const Wires& b) {
  return double_and_add(
      builder, b, [](const Wires& sum) { return without_top(shifted_up(sum)); },
      [&](const Wires& sum) { return add_wrapping(builder, sum, a); });
}

Wires hamming(Builder& builder, const Wires& a, const Wires& b) {
  std::vector<Wires> sums;
  for (const Wire differs : add_gf2n(builder, a, b)) sums.push_back({differs});
  while (sums.size() > 1) {
    std::vector<Wires> next;
    for (u64 i = 0; i < sums.size(); i += 2)
      next.push_back(i + 1 < sums.size() ? add(builder, sums[i], sums[i + 1]) : sums[i]);
    sums = std::move(next);
  }
  return sums[0];
}

}  // namespace cryptosweep::fife::blocks
