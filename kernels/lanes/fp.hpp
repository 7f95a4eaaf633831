#pragma once

// A prime field in vector lanes. An Fp holds one residue for each lane, and every operation works on all of them.
// Lanes never affect each other, so one that is not in use may hold any residue.

#include <span>

#include "kernels/lanes/arithmetic.hpp"
#include "kernels/lanes/kernels.hpp"

namespace cryptosweep::lanes {

/// A value for each lane. Those past the field's lanes() are ignored.
template <class T>
using PerLane = std::array<T, max_lanes>;

class Field;

/// It is large, but only the words that its field uses are ever touched. Its field must outlive it.
struct Fp {
  /// No value yet. It may only be assigned to, or copied.
  Fp() {}  // with `= default`, a vector would zero all of its words
  /// Room for a result.
  explicit Fp(const Field& of) : field(&of) {}
  Fp(const Fp& other) { *this = other; }
  Fp& operator=(const Fp& other);

  const Field* field = nullptr;
  Limbs limbs;
};

/// How a number outside the lanes is written, in words() words from the lowest up.
enum class Form : u8 {
  plain,
  outer,  ///< times the constant of the scalar code that the field works with, such as mcl's Montgomery factor
};

class Field {
 public:
  /// `outer_one` is the number 1 in Form::outer. Throws BadInput if no kernels fit the prime.
  Field(Arithmetic arithmetic, std::span<const u64> prime, std::span<const u64> outer_one);
  Field(const Field&) = delete;
  Field& operator=(const Field&) = delete;

  /// The field that has the chosen arithmetic, or null if that is scalar. It lives as long as the program.
  static const Field* chosen(std::span<const u64> prime, std::span<const u64> outer_one);

  u64 lanes() const { return kernels.lanes; }
  Mask all_lanes() const { return (Mask{1} << lanes()) - 1; }
  u64 words() const { return words_; }
  std::span<const u64> prime() const { return {prime_.data(), words_}; }
  /// The products that a dot product may have.
  u64 most_terms() const { return most_terms_; }

  const Fp& zero() const { return zero_; }
  const Fp& one() const { return one_; }

  /// Each number is below p, and a null one stands for 0.
  Fp load(const PerLane<const u64*>& numbers, Form form) const;
  /// The same number in every lane.
  Fp constant(const u64* number, Form form) const;
  /// Writes the least residue of each lane whose number is not null.
  void store(const Fp& x, const PerLane<u64*>& numbers, Form form) const;

  const Kernels kernels;
  Modulus modulus{};

  static constexpr u64 max_prime_words = 10;

 private:
  u64 words_;
  std::array<u64, max_prime_words + 2> prime_{};
  u64 most_terms_;
  Fp zero_;
  Fp one_;
  /// For each Form, a product by these takes a number into the lanes, and out of them.
  std::array<Fp, 2> into_;
  std::array<Fp, 2> out_of_;
};

inline Fp& Fp::operator=(const Fp& other) {
  field = other.field;
  if (field != nullptr) field->kernels.copy(limbs, other.limbs);
  return *this;
}

inline Fp operator*(const Fp& a, const Fp& b) {
  Fp out(*a.field);
  a.field->kernels.product(a.field->modulus, out.limbs, a.limbs, b.limbs);
  return out;
}

inline Fp operator+(const Fp& a, const Fp& b) {
  Fp out(*a.field);
  a.field->kernels.sum(a.field->modulus, out.limbs, a.limbs, b.limbs);
  return out;
}

inline Fp operator-(const Fp& a, const Fp& b) {
  Fp out(*a.field);
  a.field->kernels.difference(a.field->modulus, out.limbs, a.limbs, b.limbs);
  return out;
}

inline Fp operator-(const Fp& a) {
  Fp out(*a.field);
  a.field->kernels.negative(a.field->modulus, out.limbs, a.limbs);
  return out;
}

inline Fp squared(const Fp& a) {
  Fp out(*a.field);
  a.field->kernels.square(a.field->modulus, out.limbs, a.limbs);
  return out;
}

inline void operator*=(Fp& a, const Fp& b) { a.field->kernels.product(a.field->modulus, a.limbs, a.limbs, b.limbs); }
inline void operator+=(Fp& a, const Fp& b) { a.field->kernels.sum(a.field->modulus, a.limbs, a.limbs, b.limbs); }
inline void operator-=(Fp& a, const Fp& b) { a.field->kernels.difference(a.field->modulus, a.limbs, a.limbs, b.limbs); }
inline void square(Fp& a) { a.field->kernels.square(a.field->modulus, a.limbs, a.limbs); }

/// factors[0] factors[1] + factors[2] factors[3] + ..., with one reduction for all.
Fp dot(std::span<const Fp* const> factors);

/// dot(a, b, c, d) is ab + cd.
template <std::same_as<Fp>... Factors>
  requires(sizeof...(Factors) % 2 == 0)
Fp dot(const Factors&... factors) {
  return dot(std::array{&factors...});
}

/// combination<3, -2>(a, b) is 3a - 2b, and costs about as much as one sum.
template <int First, int... Others, std::same_as<Fp>... Terms>
Fp combination(const Fp& first, const Terms&... others) {
  static_assert(sizeof...(Others) == sizeof...(Terms) && sizeof...(Terms) < max_summands);
  static_assert(((First < 0 ? -First : First) + ... + (Others < 0 ? -Others : Others)) <= max_weight);
  static constexpr int factors[]{First, Others...};
  const Limbs* const terms[]{&first.limbs, &others.limbs...};
  Fp out(*first.field);
  first.field->kernels.combination[sizeof...(Terms)](first.field->modulus, out.limbs, terms, factors);
  return out;
}

/// The lanes that hold 0.
inline Mask zeros(const Fp& a) { return a.field->kernels.zeros(a.field->modulus, a.limbs); }

inline Fp select(Mask mask, const Fp& where_set, const Fp& elsewhere) {
  Fp out(*where_set.field);
  out.field->kernels.select(out.limbs, mask, where_set.limbs, elsewhere.limbs);
  return out;
}

/// Lane i takes lane from[i] of sources[i].
Fp shuffled(const PerLane<const Fp*>& sources, const PerLane<u8>& from);
/// Each lane takes its own lane of its source, as from a table.
inline Fp picked(const PerLane<const Fp*>& sources) { return shuffled(sources, {0, 1, 2, 3, 4, 5, 6, 7}); }
/// Lane i takes lane i ^ distance, where that is a power of two below the field's lanes().
Fp swapped(const Fp& a, u64 distance);

}  // namespace cryptosweep::lanes
