#include "kernels/groups/modular.hpp"

#include "kernels/groups/sums.hpp"

namespace cryptosweep::groups {

using bigint::Integer;

Units::Units(const Integer& modulus, Backend backend)
    : ring_(std::make_shared<const bigint::Montgomery>(modulus, backend)) {}

Units::Element Units::negated(const Element& a) const { return element_of(bigint::inverse(integer_of(a), modulus())); }

Units::Element Units::multiple(const Element& a, const Scalar& k) const {
  if (ring_->backend() != Backend::portable) return multi_scalar_mul({&a, 1}, {&k, 1});
  return element_of(bigint::power(integer_of(a), k, modulus()));
}

Units::Element Units::multi_scalar_mul(std::span<const Element> bases, std::span<const Scalar> ks) const {
  require(bases.size() == ks.size(), "there are ", bases.size(), " elements and ", ks.size(), " scalars");
  std::vector<Words> words;
  for (const Scalar& k : ks) {
    require(k >= 0, "a scalar is negative");
    words.push_back(words_of(k));
  }
  return parallel_sum(*this, bases.size(), 1, [&](u64 first, u64 count) {
    return straus_sum(*this, bases.subspan(first, count), std::span<const Words>(words).subspan(first, count));
  });
}

void Units::encode(const Element& a, u8* out) const { bigint::ResidueCodec{modulus()}.encode(integer_of(a), out); }

Units::Element Units::decode(const u8* in) const {
  const Integer x = bigint::ResidueCodec{modulus()}.decode(in);
  require<CorruptObject>(gcd(x, modulus()) == 1, "a stored residue is not a unit");
  return element_of(x);
}

QuadraticResidues::Element QuadraticResidues::decode(const u8* in) const {
  const Integer x = bigint::ResidueCodec{modulus()}.decode(in);
  require<CorruptObject>(mpz_jacobi(x.get_mpz_t(), modulus().get_mpz_t()) == 1,
                         "a stored element is outside its group");
  return element_of(x);
}

Walk<QuadraticResidues>::Walk(const QuadraticResidues& group, const QuadraticResidues::Element& start,
                              QuadraticResidues::Element step)
    : group_(group), at_(group.ring().reduced(start)), step_(std::move(step)) {
  const Integer factor = group.integer_of(step_);
  if (factor == 2) shift_ = &bigint::Montgomery::twice;
  if (factor == group.order() + 1) shift_ = &bigint::Montgomery::halve;
}

void Walk<QuadraticResidues>::next(std::span<u64> fingerprints) {
  for (u64& fingerprint : fingerprints) {
    fingerprint = group_.fingerprint(at_);
    is_fast() ? (group_.ring().*shift_)(at_) : group_.add(at_, at_, step_);
  }
}

}  // namespace cryptosweep::groups
