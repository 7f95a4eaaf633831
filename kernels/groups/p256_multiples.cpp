// The long multiples of P-256.

// OpenSSL 3 deprecates its sums of multiples and its Jacobian coordinates, and has nothing in their place.
#define OPENSSL_SUPPRESS_DEPRECATED

#include <openssl/ec.h>
#include <openssl/obj_mac.h>

#include "kernels/core/openssl.hpp"
#include "kernels/groups/p256.hpp"
#include "kernels/groups/sums.hpp"

namespace cryptosweep::groups {
namespace {

using TheirNumber = Owned<BIGNUM, BN_free>;
using TheirPoint = Owned<EC_POINT, EC_POINT_free>;

void check(bool ok) { check_openssl(ok, "P-256"); }

const EC_GROUP* their_curve() {
  static const EC_GROUP* const shared = EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1);
  return shared;
}

BN_CTX* context() {
  thread_local const Owned<BN_CTX, BN_CTX_free> own(BN_CTX_new());
  return own.get();
}

TheirNumber theirs(Words words) {
  TheirNumber number(
      BN_lebin2bn(reinterpret_cast<const u8*>(words.data()), static_cast<int>(words.size_bytes()), nullptr));
  check(number != nullptr);
  return number;
}

TheirPoint theirs(const P256::Element& a) {
  TheirPoint point(EC_POINT_new(their_curve()));
  check(point != nullptr);
  check(EC_POINT_set_Jprojective_coordinates_GFp(their_curve(), point.get(), theirs(a.x.integer()).get(),
                                                 theirs(a.y.integer()).get(), theirs(a.z.integer()).get(),
                                                 context()) == 1);
  return point;
}

p256::Number ours(const TheirNumber& number) {
  p256::FourWords words;
  check(BN_bn2lebinpad(number.get(), reinterpret_cast<u8*>(words.data()), sizeof words) > 0);
  return p256::Number::of(words).value();
}

/// The generator's multiple, if that scalar is not null, and those of the points.
P256::Element their_sum(const BIGNUM* of_generator, std::span<const EC_POINT*> points, std::span<const BIGNUM*> ks) {
  const TheirPoint sum(EC_POINT_new(their_curve()));
  check(sum != nullptr);
  check(EC_POINTs_mul(their_curve(), sum.get(), of_generator, points.size(), points.data(), ks.data(), context()) == 1);
  const TheirNumber x = theirs(Words());
  const TheirNumber y = theirs(Words());
  const TheirNumber z = theirs(Words());
  check(EC_POINT_get_Jprojective_coordinates_GFp(their_curve(), sum.get(), x.get(), y.get(), z.get(), context()) == 1);
  return {ours(x), ours(y), ours(z)};
}

}  // namespace

P256::Element P256::multiple(const Element& a, const Scalar& k) const {
  if (!has_own_table(a)) return multi_scalar_mul({&a, 1}, {&k, 1});
  return their_sum(theirs(words_of(k)).get(), {}, {});
}

P256::Element P256::multi_scalar_mul(std::span<const Element> bases, std::span<const Scalar> ks) const {
  require(bases.size() == ks.size(), "there are ", bases.size(), " elements and ", ks.size(), " scalars");
  if (const lanes::BatchCurve* const curve = batch_curve(); lanes::long_sum_pays(curve, bases.size()))
    return lane_sum(*this, *curve, bases, ks);
  std::vector<TheirNumber> owned_numbers;
  std::vector<TheirPoint> owned_points;
  std::vector<const BIGNUM*> numbers;
  std::vector<const EC_POINT*> points;
  for (u64 i = 0; i < bases.size(); ++i) {
    numbers.push_back(owned_numbers.emplace_back(theirs(words_of(ks[i]))).get());
    points.push_back(owned_points.emplace_back(theirs(bases[i])).get());
  }
  return their_sum(nullptr, points, numbers);
}

}  // namespace cryptosweep::groups
