#pragma once

#include <variant>

#include "kernels/bigint/integer.hpp"

namespace cryptosweep::fivegen {

using bigint::Integer;
using bigint::Integers;

/// Integers, each held exactly by a double.
using Coefficients = std::vector<double>;
/// A residue for each slot, or GGHLite's short polynomial.
using Plaintext = std::variant<Integers, Coefficients>;

struct PlainMatrix {
  Plaintext& at(u64 row, u64 column) { return entries[row * columns + column]; }
  const Plaintext& at(u64 row, u64 column) const { return entries[row * columns + column]; }

  u64 rows = 0;
  u64 columns = 0;
  std::vector<Plaintext> entries;
};

/// A map's secret ring of plaintexts. It has no division, which GGHLite could not afford.
class PlaintextRing {
 public:
  virtual ~PlaintextRing() = default;

  virtual Plaintext constant(i32 value) const = 0;
  /// A uniform plaintext that is not zero.
  virtual Plaintext random(const Prg& coins, u64 stream) const = 0;
  /// sum += factor x, for a few small factors between two products.
  virtual void add_multiple(Plaintext& sum, const Plaintext& x, i32 factor) const = 0;
  virtual PlainMatrix product(const PlainMatrix& a, const PlainMatrix& b) const = 0;

  Plaintext times(const Plaintext& a, const Plaintext& b) const { return product({1, 1, {a}}, {1, 1, {b}}).entries[0]; }
  PlainMatrix scaled(PlainMatrix matrix, const Plaintext& scalar) const;
  PlainMatrix zeros(u64 rows, u64 columns) const { return {rows, columns, std::vector(rows * columns, constant(0))}; }
  PlainMatrix identity(u64 width) const;
};

/// The product of the fields Z/g_i. Random values have no zero slot.
class SlotRing final : public PlaintextRing {
 public:
  explicit SlotRing(Integers primes) : primes_(std::move(primes)) {}

  const Integers& primes() const { return primes_; }
  Plaintext constant(i32 value) const override;
  Plaintext random(const Prg& coins, u64 stream) const override;
  void add_multiple(Plaintext& sum, const Plaintext& x, i32 factor) const override;
  PlainMatrix product(const PlainMatrix& a, const PlainMatrix& b) const override;

 private:
  Integers primes_;
};

}  // namespace cryptosweep::fivegen
