// OpenSSL 3 deprecates its batch operations on points, and has nothing in their place.
#define OPENSSL_SUPPRESS_DEPRECATED

#include "kernels/groups/p256.hpp"

#include <openssl/ec.h>
#include <openssl/obj_mac.h>

#include <algorithm>

#include "kernels/core/openssl.hpp"

namespace cryptosweep::groups {
namespace {

using Number = Owned<BIGNUM, BN_free>;

void check(bool ok) { check_openssl(ok, "P-256"); }

const EC_GROUP* curve() {
  static const EC_GROUP* const shared = EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1);
  return shared;
}

BN_CTX* context() {
  thread_local const Owned<BN_CTX, BN_CTX_free> own(BN_CTX_new());
  return own.get();
}

Number number_of(const bigint::Integer& k) {
  require(k >= 0, "a scalar is negative");
  const Words words = bigint::words_of(k);
  Number number(BN_lebin2bn(reinterpret_cast<const u8*>(words.data()), static_cast<int>(words.size_bytes()), nullptr));
  check(number != nullptr);
  return number;
}

std::array<u8, 32> bytes_of_number(const BIGNUM* number) {
  std::array<u8, 32> bytes;
  check(BN_bn2lebinpad(number, bytes.data(), bytes.size()) > 0);
  return bytes;
}

}  // namespace

P256::Element::Element() : point_(EC_POINT_new(curve())) { check(point_ != nullptr); }
P256::Element::Element(const Element& other) : point_(EC_POINT_dup(other.point_, curve())) { check(point_ != nullptr); }
P256::Element::~Element() { EC_POINT_free(point_); }

bigint::Integer P256::order() const {
  return bigint::ResidueCodec{(bigint::Integer(1) << 256) - 1}.decode(
      bytes_of_number(EC_GROUP_get0_order(curve())).data());
}

P256::Element P256::generator() const {
  Element g;
  check(EC_POINT_copy(g.get(), EC_GROUP_get0_generator(curve())) == 1);
  return g;
}

bool P256::is_generator(const Element& a) const {
  return EC_POINT_cmp(curve(), a.get(), EC_GROUP_get0_generator(curve()), context()) == 0;
}

void P256::add(Element& out, const Element& a, const Element& b) const {
  check(EC_POINT_add(curve(), out.get(), a.get(), b.get(), context()) == 1);
}

void P256::twice(Element& out, const Element& a) const {
  check(EC_POINT_dbl(curve(), out.get(), a.get(), context()) == 1);
}

P256::Element P256::negated(const Element& a) const {
  Element negative = a;
  check(EC_POINT_invert(curve(), negative.get(), context()) == 1);
  return negative;
}

bool P256::equal(const Element& a, const Element& b) const {
  return EC_POINT_cmp(curve(), a.get(), b.get(), context()) == 0;
}

void P256::normalize(std::span<Element> points) const {
  std::vector<EC_POINT*> raw(points.size());
  std::ranges::transform(points, raw.begin(), &Element::get);
  check(EC_POINTs_make_affine(curve(), raw.size(), raw.data(), context()) == 1);
}

u64 P256::fingerprint(const Element& a) const {
  if (EC_POINT_is_at_infinity(curve(), a.get()) == 1) return 0;
  thread_local const Number x(BN_new());
  check(EC_POINT_get_Jprojective_coordinates_GFp(curve(), a.get(), x.get(), nullptr, nullptr, context()) == 1);
  return Block::load(bytes_of_number(x.get()).data()).lo;
}

P256::Element P256::multiple(const Element& a, const Scalar& k) const {
  if (!is_generator(a)) return multi_scalar_mul({&a, 1}, {&k, 1});
  Element product;
  check(EC_POINT_mul(curve(), product.get(), number_of(k).get(), nullptr, nullptr, context()) == 1);
  return product;
}

P256::Element P256::multi_scalar_mul(std::span<const Element> bases, std::span<const Scalar> ks) const {
  require(bases.size() == ks.size(), "there are ", bases.size(), " elements and ", ks.size(), " scalars");
  std::vector<Number> owned;
  std::vector<const BIGNUM*> numbers;
  std::vector<const EC_POINT*> points;
  for (u64 i = 0; i < bases.size(); ++i) {
    numbers.push_back(owned.emplace_back(number_of(ks[i])).get());
    points.push_back(bases[i].get());
  }
  Element sum;
  check(EC_POINTs_mul(curve(), sum.get(), nullptr, points.size(), points.data(), numbers.data(), context()) == 1);
  return sum;
}

void P256::encode(const Element& a, u8* out) const {
  std::fill_n(out, bytes(), 0);
  check(EC_POINT_point2oct(curve(), a.get(), POINT_CONVERSION_COMPRESSED, out, bytes(), context()) > 0);
}

P256::Element P256::decode(const u8* in) const {
  Element point;
  if (std::any_of(in, in + bytes(), std::identity()))
    check_openssl<CorruptObject>(EC_POINT_oct2point(curve(), point.get(), in, bytes(), context()) == 1,
                                 "reading a point");
  return point;
}

}  // namespace cryptosweep::groups
