#pragma once

#include <memory>
#include <string>

#include "kernels/bigint/montgomery.hpp"
#include "kernels/groups/walk.hpp"

namespace cryptosweep::groups {

/// The units modulo an odd number. Adding is multiplying.
class Units {
 public:
  using Element = bigint::Montgomery::Residue;
  using Scalar = bigint::Integer;
  static constexpr bool negation_is_free = false;

  Units() = default;
  Units(const bigint::Integer& modulus, Backend backend);

  const bigint::Integer& modulus() const { return ring_->modulus(); }
  const bigint::Montgomery& ring() const { return *ring_; }
  Element element_of(const bigint::Integer& x) const { return ring_->residue_of(x); }
  bigint::Integer integer_of(const Element& a) const { return ring_->integer_of(a); }

  Element zero() const { return ring_->one(); }
  void add(Element& out, const Element& a, const Element& b) const { ring_->multiply(out, a, b); }
  void twice(Element& out, const Element& a) const { ring_->multiply(out, a, a); }
  Element negated(const Element& a) const;
  bool equal(const Element& a, const Element& b) const { return a == b || integer_of(a) == integer_of(b); }
  void normalize(std::span<Element>) const {}
  u64 fingerprint(const Element& a) const { return ring_->fingerprint(a); }
  Element multiple(const Element& a, const Scalar& k) const;
  double multiple_cost(const Element&, u64 bits) const { return 1.17 * static_cast<double>(bits); }
  Words words_of(const Scalar& k) const { return bigint::words_of(k); }
  /// The sum of ks[i] times bases[i].
  Element multi_scalar_mul(std::span<const Element> bases, std::span<const Scalar> ks) const;

  u64 bytes() const { return ceil_div(bigint::bit_length(modulus()), 8); }
  void encode(const Element& a, u8* out) const;
  /// Refuses an encoding that is not a unit.
  Element decode(const u8* in) const;

 private:
  std::shared_ptr<const bigint::Montgomery> ring_;
};

/// The squares modulo a safe prime, a group of prime order.
class QuadraticResidues : public Units {
 public:
  QuadraticResidues() = default;
  /// `prime` is taken on trust.
  QuadraticResidues(const bigint::Integer& prime, Backend backend) : Units(prime, backend) {}

  bigint::Integer order() const { return modulus() >> 1; }
  /// The generator is 2 where that is a square, as in the standard groups, and else 4.
  Element generator() const { return element_of(modulus() % 8 == 7 ? 2 : 4); }
  std::string name() const { return "squares modulo " + modulus().get_str(16); }
  /// Refuses an encoding that is not a square.
  Element decode(const u8* in) const;
};

/// A step by 2 or by 1/2, as the baby steps of a standard group are, is a shift and no product.
template <>
class Walk<QuadraticResidues> {
 public:
  Walk(const QuadraticResidues& group, const QuadraticResidues::Element& start, QuadraticResidues::Element step);
  bool is_fast() const { return shift_ != nullptr; }
  void next(std::span<u64> fingerprints);

 private:
  QuadraticResidues group_;
  QuadraticResidues::Element at_;
  QuadraticResidues::Element step_;
  void (bigint::Montgomery::*shift_)(QuadraticResidues::Element&) const = nullptr;
};

}  // namespace cryptosweep::groups
