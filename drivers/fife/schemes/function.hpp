#pragma once

#include <memory>

#include "kernels/garble/bristol.hpp"

namespace cryptosweep::fife {

/// Field elements, or bits, one to an entry.
using Vector = std::vector<u64>;
using View = std::span<const u64>;

/// A family of functions f(x, y): x is the message, and y describes one function.
///
///   inner_product  <x, y> mod p
///   polynomial     <monomials(x), y> mod p
///   parity         <x, y> mod 2
///   hamming        the number of places where x and y differ
///   bristol        the circuit's outputs, as bits; x is its first input and y the rest
///
/// With `masks` (the first two kinds only), x goes on with that many field elements Z and y with as
/// many bits, and the chosen Z are added to the result: the G_{C,Delta} of GVW.
struct Function {
  enum class Kind : u8 { inner_product, parity, hamming, polynomial, bristol };
  static constexpr std::array<std::string_view, 5> kind_names{"inner-product", "parity", "hamming", "polynomial",
                                                              "bristol"};
  static constexpr u64 max_length = u64{1} << 24;
  static constexpr u64 max_modulus = u64{1} << 62;
  static constexpr u64 max_monomials = 100000;
  static constexpr u64 max_degree = 64;
  static constexpr u64 max_masks = 100000;

  Kind kind = Kind::inner_product;
  u64 length = 0;   ///< of x; unused for bristol
  u64 modulus = 0;  ///< p, for the first two kinds
  u64 degree = 1;   ///< for polynomial
  u64 masks = 0;
  std::shared_ptr<const garble::BristolCircuit> circuit = nullptr;

  /// Throws BadInput. Everything below needs it to have passed.
  void validate() const;

  bool over_field() const { return kind == Kind::inner_product || kind == Kind::polynomial; }
  /// Entries of x and y are below this.
  u64 entry_bound() const { return over_field() ? modulus : 2; }
  u32 entry_bits() const { return over_field() ? std::bit_width(modulus) : 1; }
  /// The lengths of x and y, without the masks.
  u64 x_size() const;
  u64 y_size() const;
  u64 key_bits() const { return y_size() * entry_bits() + masks; }
  /// Results of all kinds but bristol are below this.
  u64 result_bound() const { return kind == Kind::hamming ? length + 1 : entry_bound(); }

  /// Throw BadInput, naming the vector and the entry. `masked` says whether the masks are included.
  void require_x(View x, bool masked) const;
  void require_y(View y, bool masked) const;

  /// y, masks included, as packed bits: each entry's lowest bit first.
  std::vector<u8> describe(View y) const;
  /// What the entries of y multiply, masks included: x itself, or for a polynomial its monomials,
  /// by degree and then lexicographically (1, x1, x2, x1^2, x1 x2, x2^2, ...), kept in `scratch`.
  View features(View x, Vector& scratch) const;
  /// Over a field f(x, y) is the sum of these where y has a bit set: 2^j times each feature, then the masks.
  void weights(View x, Vector& out) const;

  /// f(x, y) in the clear, masks included or left out of both. One entry, or for bristol one for each output bit.
  Vector evaluate(View x, View y) const;
};

}  // namespace cryptosweep::fife
