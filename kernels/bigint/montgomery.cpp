#include "kernels/bigint/montgomery.hpp"

#include <algorithm>

#include "kernels/core/errors.hpp"

namespace cryptosweep::bigint {
namespace {

bool is_below(const Montgomery::Residue& a, const Montgomery::Residue& b) {
  return std::lexicographical_compare(a.rbegin(), a.rend(), b.rbegin(), b.rend());
}

}  // namespace

Montgomery::Montgomery(Integer modulus, Backend backend)
    : modulus_(std::move(modulus)),
      backend_(backend),
      spare_bits_(backend == Backend::portable ? 0 : 64 - limb_bits),
      // Two more bits let the vector kernel leave out its last subtraction.
      limbs_(ceil_div(bit_length(modulus_) + (spare_bits_ == 0 ? 0 : 2), 64 - spare_bits_)) {
  require<Unavailable>(runs_on(backend), "this CPU cannot run big integers on the ", name_of(backend), " back end");
  require(modulus_ > 1 && modulus_ % 2 == 1 && bit_length(modulus_) <= max_bits, "a modulus is odd and has at most ",
          max_bits, " bits");
  ifma_ = backend == Backend::portable ? IfmaProduct{nullptr, limbs_} : ifma_product(limbs_);
  p_ = limbs_of(modulus_);
  half_ = limbs_of(modulus_ / 2 + 1);
  for (u64 bit = 0; bit < 64 - spare_bits_; ++bit) inverse_ |= (p_[0] * inverse_ + 1) & u64{1} << bit;
  const u64 radix_bits = limbs_ * (64 - spare_bits_);
  one_ = limbs_of((Integer(1) << radix_bits) % modulus_);
  radix_ = limbs_of((Integer(1) << 2 * radix_bits) % modulus_);
}

Montgomery::Residue Montgomery::limbs_of(const Integer& x) const {
  Residue limbs(ifma_.padded_limbs);
  mpz_export(limbs.data(), nullptr, -1, sizeof(u64), 0, spare_bits_, x.get_mpz_t());
  return limbs;
}

Montgomery::Residue Montgomery::residue_of(const Integer& x) const {
  require(x >= 0 && x < modulus_, "a residue is outside its modulus");
  Residue residue = limbs_of(x);
  multiply(residue, residue, radix_);
  return residue;
}

Integer Montgomery::integer_of(const Residue& x) const {
  Residue plain(p_.size());
  plain[0] = 1;
  multiply(plain, plain, x);
  Integer integer;
  mpz_import(integer.get_mpz_t(), limbs_, -1, sizeof(u64), 0, spare_bits_, plain.data());
  if (integer >= modulus_) integer -= modulus_;
  return integer;
}

void Montgomery::multiply(Residue& out, const Residue& a, const Residue& b) const {
  require(a.size() == p_.size() && b.size() == p_.size(), "a residue belongs to another modulus");
  out.resize(p_.size());
  if (ifma_.multiply != nullptr)
    ifma_.multiply(out.data(), a.data(), b.data(), p_.data(), inverse_, limbs_);
  else
    multiply_with_gmp(out.data(), a.data(), b.data());
}

void Montgomery::multiply_with_gmp(u64* out, const u64* a, const u64* b) const {
  const auto n = static_cast<mp_size_t>(limbs_);
  u64 product[2 * max_bits / 64];
  a == b ? mpn_sqr(product, a, n) : mpn_mul_n(product, a, b, n);
  // Each cleared limb keeps the carry of its step, and all carries are added at once.
  for (mp_size_t i = 0; i < n; ++i) product[i] = mpn_addmul_1(product + i, p_.data(), n, product[i] * inverse_);
  if (mpn_add_n(out, product + n, product, n) != 0 || mpn_cmp(out, p_.data(), n) >= 0)
    mpn_sub_n(out, out, p_.data(), n);
}

void Montgomery::twice(Residue& x) const {
  const u64 wraps = is_below(x, half_) ? 0 : ~u64{0};
  if (spare_bits_ == 0) {
    mpn_lshift(x.data(), x.data(), std::ssize(x), 1);
    mpn_cnd_sub_n(wraps, x.data(), x.data(), p_.data(), std::ssize(x));
    return;
  }
  i64 carry = 0;
  for (u64 i = 0, limbs = limbs_; i < limbs; ++i, carry >>= limb_bits)
    x[i] = (carry += static_cast<i64>(2 * x[i] - (p_[i] & wraps))) & limb_mask;
}

void Montgomery::halve(Residue& x) const {
  const u64 is_odd = -(x[0] & 1);
  if (spare_bits_ == 0) {
    mpn_rshift(x.data(), x.data(), std::ssize(x), 1);
    mpn_cnd_add_n(is_odd, x.data(), x.data(), half_.data(), std::ssize(x));
    return;
  }
  for (u64 i = 0, limbs = limbs_, carry = 0; i < limbs; ++i, carry >>= limb_bits) {
    const u64 from_above = i + 1 < limbs ? (x[i + 1] & 1) << (limb_bits - 1) : 0;
    x[i] = (carry += x[i] / 2 + from_above + (half_[i] & is_odd)) & limb_mask;
  }
}

Montgomery::Residue Montgomery::reduced(const Residue& x) const {
  if (is_below(x, p_)) return x;
  Integer spelling;
  mpz_import(spelling.get_mpz_t(), limbs_, -1, sizeof(u64), 0, spare_bits_, x.data());
  return limbs_of(spelling - modulus_);
}

// Over all limbs, because thousands of powers of two share any one.
u64 Montgomery::fingerprint(const Residue& x) const {
  if (!is_below(x, p_)) return fingerprint(reduced(x));
  u64 hash = 0;
  for (u64 i = 0, weight = 1; i < limbs_; ++i) {
    const u128 product = u128{x[i]} * (weight += 2 * 0x9e3779b97f4a7c15);
    hash += static_cast<u64>(product) ^ static_cast<u64>(product >> 64);
  }
  return hash;
}

}  // namespace cryptosweep::bigint
