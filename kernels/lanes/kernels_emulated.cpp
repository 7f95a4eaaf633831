#include "kernels/lanes/integer_kernels.hpp"

namespace cryptosweep::lanes {
namespace {

/// One lane of IFMA's instructions.
struct Emulated {
  using Vector = i64;
  static constexpr u64 width = 1;
  static constexpr u64 low_bits = (u64{1} << 52) - 1;

  static Vector load(const u64* words) { return static_cast<i64>(*words); }
  static void store(u64* words, Vector x) { *words = x; }
  static Vector all(u64 word) { return static_cast<i64>(word); }
  static u128 product(u64 a, u64 b) { return u128{a & low_bits} * (b & low_bits); }
  static Vector add_low(Vector sum, Vector a, Vector b) { return sum + static_cast<i64>(product(a, b) & low_bits); }
  static Vector add_high(Vector sum, Vector a, Vector b) { return sum + static_cast<i64>(product(a, b) >> 52); }
  static Vector select(Mask mask, Vector where_set, Vector elsewhere) { return mask % 2 == 1 ? where_set : elsewhere; }
  static Mask zeros(Vector x) { return x == 0 ? 1 : 0; }
  static Vector gather(const u64* const* rows, u64 at) { return load(*rows + at); }
};

}  // namespace

const Kernels emulated_kernels[size_count]{Integers<Emulated, 5>::kernels, Integers<Emulated, 8>::kernels,
                                           Integers<Emulated, 9>::kernels, Integers<Emulated, 13>::kernels};

}  // namespace cryptosweep::lanes
