#pragma once

#include <string>

#include "kernels/bigint/integer.hpp"
#include "kernels/groups/group.hpp"

struct ec_point_st;

namespace cryptosweep::groups {

/// NIST's curve P-256, from OpenSSL.
class P256 {
 public:
  class Element {
   public:
    /// The point at infinity.
    Element();
    Element(const Element& other);
    Element(Element&& other) noexcept { std::swap(point_, other.point_); }
    Element& operator=(Element other) noexcept {
      std::swap(point_, other.point_);
      return *this;
    }
    ~Element();
    ec_point_st* get() const { return point_; }

   private:
    ec_point_st* point_ = nullptr;
  };
  using Scalar = bigint::Integer;
  static constexpr bool negation_is_free = true;

  bigint::Integer order() const;
  Element generator() const;
  std::string name() const { return "p-256"; }

  Element zero() const { return {}; }
  void add(Element& out, const Element& a, const Element& b) const;
  void twice(Element& out, const Element& a) const;
  Element negated(const Element& a) const;
  bool equal(const Element& a, const Element& b) const;
  void normalize(std::span<Element> points) const;
  u64 fingerprint(const Element& a) const;
  Element multiple(const Element& a, const Scalar& k) const;
  /// The cost is low, since OpenSSL's own loops are far quicker than its single additions, and it has the generator's
  /// table.
  double multiple_cost(const Element& a, u64) const { return is_generator(a) ? 10 : 60; }
  Words words_of(const Scalar& k) const { return bigint::words_of(k); }
  Element multi_scalar_mul(std::span<const Element> bases, std::span<const Scalar> ks) const;

  /// The encoding is SEC 1's compressed form, and all zeros for infinity.
  u64 bytes() const { return 33; }
  void encode(const Element& a, u8* out) const;
  Element decode(const u8* in) const;

 private:
  bool is_generator(const Element& a) const;
};

}  // namespace cryptosweep::groups
