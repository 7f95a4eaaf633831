// The layout is mcl's. A number takes 80 bytes from the lowest up, and an extension's lowest coefficient comes first.
// A point is its x, with the highest bit set for an odd y. Zero is all zeros, as neither curve has a point with x = 0.

#include "kernels/pairing/bn638/point.hpp"

namespace cryptosweep::bn638 {
namespace {

constexpr u8 odd_y_bit = 0x80;

void put(const Fp& x, u8* out) {
  Limbs limbs;
  x.getUnitArray(limbs.data());
  std::memcpy(out, limbs.data(), sizeof limbs);
}

void put(const Fp2& x, u8* out) {
  put(x.a, out);
  put(x.b, out + Fp::getByteSize());
}

bool take(Fp& x, const u8* in) {
  bool is_in_range = false;
  x.setArray(&is_in_range, in, Fp::getByteSize());
  return is_in_range;
}

bool take(Fp2& x, const u8* in) { return take(x.a, in) && take(x.b, in + Fp::getByteSize()); }

auto coefficients_of(auto& f) { return std::array{&f.a.a, &f.a.b, &f.a.c, &f.b.a, &f.b.b, &f.b.c}; }

}  // namespace

template <class Field>
u64 JacobianPoint<Field>::serialize(u8* out, u64 room) const {
  constexpr u64 bytes = getSerializedByteSize();
  if (room < bytes) return 0;
  JacobianPoint affine = *this;
  if (!z.isOne()) affine.normalize();
  put(affine.x, out);
  if (affine.y.isOdd()) out[bytes - 1] |= odd_y_bit;
  return bytes;
}

template u64 G1::serialize(u8*, u64) const;
template u64 G2::serialize(u8*, u64) const;

u64 Fp12::serialize(u8* out, u64 room) const {
  if (room < 12 * Fp::getByteSize()) return 0;
  u64 done = 0;
  for (const Fp2* coefficient : coefficients_of(*this)) {
    put(*coefficient, out + done);
    done += 2 * Fp::getByteSize();
  }
  return done;
}

u64 Fp12::deserialize(const u8* in, u64 size) {
  if (size < 12 * Fp::getByteSize()) return 0;
  u64 done = 0;
  for (Fp2* coefficient : coefficients_of(*this)) {
    if (!take(*coefficient, in + done)) return 0;
    done += 2 * Fp::getByteSize();
  }
  return done;
}

}  // namespace cryptosweep::bn638
