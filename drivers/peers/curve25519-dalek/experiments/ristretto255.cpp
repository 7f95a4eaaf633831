// None of our kernels has this curve, so the right answers come from RFC 9496's formulas on GMP's integers.

#include "drivers/peers/common/ddh.hpp"
#include "drivers/peers/common/foreign.hpp"

namespace cryptosweep::peers {
namespace {

using bigint::Integer;

const Integer p = (Integer(1) << 255) - 19;

Integer mod(const Integer& x) { return bigint::reduced(x, p); }
Integer over(const Integer& x, const Integer& y) { return mod(x * bigint::inverse(mod(y), p)); }
bool is_negative(const Integer& x) { return mod(x) % 2 == 1; }
Integer absolute(const Integer& x) { return is_negative(x) ? mod(-x) : mod(x); }

const Integer d = over(-121665, 121666);
const Integer sqrt_m1 = bigint::power(2, (p - 1) / 4, p);

/// The root that is not negative, of a square.
Integer square_root(const Integer& x) {
  const Integer root = bigint::power(x, (p + 3) / 8, p);
  return absolute(mod(root * root) == x ? root : Integer(root * sqrt_m1));
}

/// On -x^2 + y^2 = 1 + d x^2 y^2, in extended coordinates.
struct Point {
  Integer x = 0;
  Integer y = 1;
  Integer z = 1;
  Integer t = 0;
};

/// Hisil, Wong, Carter and Dawson's formula, which also doubles.
Point operator+(const Point& one, const Point& other) {
  const Integer a = mod((one.y - one.x) * (other.y - other.x));
  const Integer b = mod((one.y + one.x) * (other.y + other.x));
  const Integer c = mod(2 * d * one.t * other.t);
  const Integer zz = mod(2 * one.z * other.z);
  return {mod((b - a) * (zz - c)), mod((zz + c) * (b + a)), mod((zz - c) * (zz + c)), mod((b - a) * (b + a))};
}

Point generator() {
  const Integer y = over(4, 5);
  const Integer x = square_root(over(y * y - 1, d * y * y + 1));
  return {x, y, 1, mod(x * y)};
}

/// Section 4.3.2 of the RFC, for a point other than zero.
Bytes encoded(const Point& point) {
  const Integer u1 = mod((point.z + point.y) * (point.z - point.y));
  const Integer u2 = mod(point.x * point.y);
  const Integer invsqrt = square_root(over(1, u1 * u2 * u2));
  const Integer den1 = mod(invsqrt * u1);
  const Integer den2 = mod(invsqrt * u2);
  const Integer z_inv = mod(den1 * den2 * point.t);
  const bool rotate = is_negative(point.t * z_inv);
  const Integer x = rotate ? mod(point.y * sqrt_m1) : point.x;
  const Integer y = rotate ? mod(point.x * sqrt_m1) : point.y;
  const Integer den_inv = rotate ? mod(den1 * square_root(over(1, -1 - d))) : den2;
  Bytes bytes(32);
  bigint::ResidueCodec{p}.encode(absolute(den_inv * (point.z - (is_negative(x * z_inv) ? mod(-y) : y))), bytes.data());
  return bytes;
}

PlainCurve ristretto255() {
  const Integer order = (Integer(1) << 252) + Integer("27742317777372353535851937790883648493");
  std::vector<Point> doublings{generator()};
  while (doublings.size() < bigint::bit_length(order)) doublings.push_back(doublings.back() + doublings.back());
  const auto multiple = [doublings](const Integer& k) {
    Point sum;
    for (u64 bit = 0; bit < doublings.size(); ++bit)
      if (mpz_tstbit(k.get_mpz_t(), bit) != 0) sum = sum + doublings[bit];
    return encoded(sum);
  };
  Bytes no_point(32);
  no_point[0] = 8;  // in range and not negative, so only the square root shows it
  return {order, multiple, no_point};
}

const harness::Registration dalek(ddh_experiment("dalek-ristretto255", "ristretto255 in curve25519-dalek", ristretto255,
                                                 foreign_primitive));

}  // namespace
}  // namespace cryptosweep::peers
