// The products of kernels_avx2.cpp for P-256's prime alone, on the same limbs and within the same bounds.
//
// In limbs of 45 bits the prime is (-1, 0, 2^6, 0, 2^12 - 2^44, 2^31). So a quotient of Montgomery's reduction is the
// lowest limb itself, and a step takes two full products in place of six. Call 2^44 a unit. A column holds 256 products
// of units, which leaves room for factors that are small combinations of numbers, with no carries.

#include "kernels/lanes/p256_avx2.hpp"

#include "kernels/lanes/avx2_rows.hpp"

namespace cryptosweep::lanes {
namespace {

using Vector = __m256d;
constexpr int limbs = p256_limbs;
constexpr double radix = static_cast<double>(u64{1} << p256_limb_bits);
/// Adding this rounds to a multiple of the radix.
constexpr double bias = 0x1.8p52 * radix;

using Number = Vector[limbs];

const Vector* vectors_of(const Limbs& x) { return reinterpret_cast<const Vector*>(x.words); }
Vector* vectors_of(Limbs& x) { return reinterpret_cast<Vector*>(x.words); }

constexpr Vector everywhere(double x) { return Vector{x, x, x, x}; }

constexpr Vector biases = everywhere(bias);
constexpr Vector lowered_biases = everywhere(bias - bias / radix);
constexpr Vector over_radix = everywhere(1 / radix);
constexpr Vector prime_limbs[limbs]{everywhere(-1),    {}, everywhere(0x1p6), {}, everywhere(0x1p12 - 0x1p44),
                                    everywhere(0x1p31)};

/// A sum of products, exactly: high - bias is a multiple of the radix, and low + bias / radix is the rest, which must
/// stay within 128 units. The bias in the carry from below cancels that of low, which shortens the chain of carries.
///
/// The steps are in assembly, as GCC keeps their factors in registers and spills the sums, which takes 40% longer.
class Column {
 public:
  [[gnu::always_inline]] void add(Vector a, const Vector& b) {
    Vector low = low_;
    Vector high = high_;
    Vector step;
    if (is_empty_)
      asm volatile(
          "vmovapd %[bias], %[high]; vfmadd231pd %[b], %[a], %[high];"
          "vsubpd %[lowered], %[high], %[low]; vfmsub231pd %[b], %[a], %[low]"
          : [low] "=&x"(low), [high] "=&x"(high)
          : [a] "x"(a), [b] "m"(b), [bias] "m"(biases), [lowered] "m"(lowered_biases));
    else  // step = high; high += ab, rounded; low += ab + (step - high)
      asm volatile(
          "vmovapd %[high], %[step]; vfmadd231pd %[b], %[a], %[high]; vsubpd %[high], %[step], %[step];"
          "vfmadd231pd %[b], %[a], %[step]; vaddpd %[step], %[low], %[low]"
          : [low] "+x"(low), [high] "+x"(high), [step] "=&x"(step)
          : [a] "x"(a), [b] "m"(b));
    low_ = low;
    high_ = high;
    is_empty_ = false;
  }

  /// For a product of a few units.
  [[gnu::always_inline]] void add_small(Vector a, Vector b) {
    low_ = _mm256_fmadd_pd(a, b, low_);
    is_empty_ = false;
  }

  /// All that it holds, if it has no full product. A carry comes times the radix, and with the bias.
  [[gnu::always_inline]] Vector low_with(Vector carry) const { return _mm256_fmadd_pd(carry, over_radix, low_); }

  /// Takes the carry from below, and leaves its own. The limb is at most a unit.
  [[gnu::always_inline]] Vector limb(Vector& carry) const {
    const Vector rest = low_with(carry);
    carry = high_ + rest;
    Vector digit = rest + (high_ - carry);
    asm volatile("" : "+x"(digit));
    return digit;
  }

 private:
  Vector low_ = everywhere(-bias / radix);
  Vector high_ = biases;
  bool is_empty_ = true;
};

/// A number with its limbs in memory, which GCC must not know to be those of an earlier step.
[[gnu::always_inline]] inline const Vector* afresh(const Vector* a) {
  asm volatile("" : "+r"(a));
  return a;
}

// Each of these adds its part of the columns from `first` to `end`.

struct Product {
  const Vector* a;
  const Vector* b;

  [[gnu::always_inline]] void add_to(Column* columns, int first, int end) const {
    const Vector* const x = afresh(a);
#pragma GCC unroll 8
    for (int i = 0; i < limbs; ++i)
#pragma GCC unroll 8
      for (int k = first; k < end; ++k)
        if (k - i >= 0 && k - i < limbs) columns[k].add(x[i], b[k - i]);
  }
};

template <int Factor = 1>
struct Square {
  const Vector* a;

  [[gnu::always_inline]] void add_to(Column* columns, int first, int end) const {
    const Vector* const x = afresh(a);
#pragma GCC unroll 8
    for (int i = 0; i < limbs; ++i)
#pragma GCC unroll 8
      for (int k = first; k < end; ++k)
        if (k - i >= i && k - i < limbs) columns[k].add(x[i] * everywhere(k - i == i ? Factor : 2 * Factor), x[k - i]);
  }
};

/// A small multiple of a number, which is added to the result as it is.
template <int Factor>
struct Multiple {
  const Vector* a;

  [[gnu::always_inline]] void add_to(Column* columns, int first, int end) const {
#pragma GCC unroll 8
    for (int k = first; k < end; ++k)
      if (k >= limbs) columns[k].add_small(a[k - limbs], everywhere(Factor));
  }
};

/// The sum of the parts, of which products come first and are reduced to within little more than p / 2 of zero. A few
/// columns take their products in turn, and are carried while the next ones take theirs.
template <class... Parts>
[[gnu::always_inline]] inline void reduce(Vector* out, const Parts&... parts) {
  constexpr int group = 2;
  Column columns[2 * limbs];
  Vector digits[2 * limbs]{};  // the quotients, and then the result
  Vector carry = biases;
#pragma GCC unroll 8
  for (int first = 0; first <= 2 * limbs; first += group) {
    const int end = first < 2 * limbs ? first + group : first;
    (parts.add_to(columns, first, end), ...);
#pragma GCC unroll 2
    for (int place = 5; place >= 4; --place)
#pragma GCC unroll 4
      for (int k = first; k < end; ++k)
        if (k >= place && k < place + limbs) columns[k].add(digits[k - place], prime_limbs[place]);
#pragma GCC unroll 4
    for (int k = first > 0 ? first - group : 0; k < first; ++k) {
      if (k >= 2 && k < 2 + limbs) columns[k].add_small(digits[k - 2], prime_limbs[2]);
      digits[k] = k + 1 < 2 * limbs ? columns[k].limb(carry) : columns[k].low_with(carry);
    }
  }
#pragma GCC unroll 8
  for (int k = 0; k < limbs; ++k) out[k] = digits[limbs + k];
}

/// One copy of each reduction serves all steps, so that a formula fits the cache of decoded instructions.
template <class... Parts>
[[gnu::noinline]] void set(Vector* out, Parts... parts) {
  reduce(out, parts...);
}

/// Takes off the nearest multiple of p, and does not carry.
[[gnu::always_inline]] inline void shrink(Vector* a) {
  const Vector multiple = _mm256_fmadd_pd(a[limbs - 1], everywhere(0x1p-31), everywhere(0x1.8p52)) - 0x1.8p52;
  for (int i = 0; i < limbs; ++i) a[i] = _mm256_fnmadd_pd(multiple, prime_limbs[i], a[i]);
}

template <int Lane>
[[gnu::always_inline]] inline Vector from_lane(Vector a) {
  return _mm256_permute4x64_pd(a, 0b01010101 * Lane);
}

/// Lane 0 of the first, lane 1 of the second, and the rest of the third.
[[gnu::always_inline]] inline Vector side_by_side(Vector first, Vector second, Vector third) {
  return _mm256_blend_pd(_mm256_blend_pd(first, second, 0b0010), third, 0b1100);
}

}  // namespace

void p256_product(const Modulus&, Limbs& out, const Limbs& a, const Limbs& b) {
  set(vectors_of(out), Product{vectors_of(a), vectors_of(b)});
}

void p256_square(const Modulus&, Limbs& out, const Limbs& a) { set(vectors_of(out), Square<>{vectors_of(a)}); }

// These are the formulas of points.cpp, in an order in which a product seldom waits for the one before it.

void p256_doublings(Limbs& x_limbs, Limbs& y_limbs, Limbs& z_limbs, u64 times) {
  Vector* const x = vectors_of(x_limbs);
  Vector* const y = vectors_of(y_limbs);
  Vector* const z = vectors_of(z_limbs);
  Number zz, yy, slope, s, a, b;  // NOLINT(readability-isolate-declaration)
  for (u64 step = 0; step < times; ++step) {
    set(zz, Square<>{z});
    set(yy, Square<>{y});
    for (int i = 0; i < limbs; ++i) a[i] = 3 * (x[i] - zz[i]), b[i] = x[i] + zz[i];
    set(slope, Product{a, b});
    for (int i = 0; i < limbs; ++i) a[i] = y[i] + z[i], b[i] = 4 * x[i];
    set(s, Product{b, yy});
    set(x, Square<>{slope}, Multiple<-2>{s});
    set(z, Square<>{a}, Multiple<-1>{yy}, Multiple<-1>{zz});
    for (int i = 0; i < limbs; ++i) a[i] = s[i] - x[i];
    set(y, Square<-8>{yy}, Product{slope, a});
  }
}

// A doubling takes three products of vectors. The last also finds the next slope, over 3.
void p256_lone_doublings(Limbs& x_limbs, Limbs& y_limbs, Limbs& z_limbs, u64 times) {
  Vector* const x = vectors_of(x_limbs);
  Vector* const y = vectors_of(y_limbs);
  Vector* const z = vectors_of(z_limbs);
  Number slope, a, b, first, second, third;  // NOLINT(readability-isolate-declaration)
  for (int i = 0; i < limbs; ++i) x[i] = from_lane<0>(x[i]), y[i] = from_lane<0>(y[i]), z[i] = from_lane<0>(z[i]);
  set(second, Square<>{z});
  for (int i = 0; i < limbs; ++i) a[i] = x[i] - second[i], b[i] = x[i] + second[i];
  set(third, Product{a, b});
  for (u64 step = 0; step < times; ++step) {
    for (int i = 0; i < limbs; ++i) {
      slope[i] = 3 * from_lane<1>(third[i]);
      a[i] = side_by_side(y[i], slope[i], y[i] + y[i]);
      b[i] = side_by_side(y[i], slope[i], z[i]);
    }
    set(first, Product{a, b});  // y^2, slope^2 and the new z
    for (int i = 0; i < limbs; ++i) {
      const Vector yy = from_lane<0>(first[i]);
      z[i] = from_lane<2>(first[i]);
      a[i] = side_by_side(4 * x[i], -8 * yy, first[i]);
      b[i] = side_by_side(yy, yy, first[i]);
    }
    set(second, Product{a, b});  // s, -8y^4 and the new z^2
    for (int i = 0; i < limbs; ++i) {
      const Vector s = from_lane<0>(second[i]);
      const Vector zz = from_lane<2>(second[i]);
      x[i] = from_lane<1>(first[i]) - (s + s);
      a[i] = side_by_side(slope[i], x[i] - zz, zz);
      b[i] = side_by_side(s - x[i], x[i] + zz, zz);
    }
    set(third, Product{a, b});
    for (int i = 0; i < limbs; ++i) y[i] = from_lane<0>(third[i]) + from_lane<1>(second[i]);
  }
  set(x, Multiple<1>{x});  // for the carries
  set(y, Multiple<1>{y});
}

void p256_addition(Limbs& x_limbs, Limbs& y_limbs, Limbs& z_limbs, const Limbs& other_x, const Limbs& other_y) {
  Vector* const x = vectors_of(x_limbs);
  Vector* const y = vectors_of(y_limbs);
  Vector* const z = vectors_of(z_limbs);
  Number zz, run, rise, run_squared, run_cubed, v, a;  // NOLINT(readability-isolate-declaration)
  set(zz, Square<>{z});
  set(a, Product{vectors_of(other_y), z});
  set(run, Product{vectors_of(other_x), zz});
  set(rise, Product{a, zz});
  for (int i = 0; i < limbs; ++i) run[i] -= x[i];
  set(run_squared, Square<>{run});
  set(z, Product{z, run});
  set(v, Product{x, run_squared});
  set(run_cubed, Product{run, run_squared});
  for (int i = 0; i < limbs; ++i) rise[i] -= y[i], a[i] = v[i] + v[i];
  set(x, Square<>{rise}, Multiple<-1>{a}, Multiple<-1>{run_cubed});
  for (int i = 0; i < limbs; ++i) v[i] -= x[i], a[i] = -y[i];
  set(y, Product{a, run_cubed}, Product{rise, v});
}

Mask p256_chord(Limbs& run, Limbs& rise, const Limbs& x, const Limbs& y, const u64* const* rows, Mask negated) {
  Number other_x, other_y;  // NOLINT(readability-isolate-declaration)
  gather_rows<limbs>(other_x, rows, 0);
  gather_rows<limbs>(other_y, rows, limbs);
  const Vector signs = _mm256_and_pd(signs_of(negated), everywhere(-0.0));
  for (int i = 0; i < limbs; ++i) {
    vectors_of(run)[i] = other_x[i] - vectors_of(x)[i];
    vectors_of(rise)[i] = _mm256_xor_pd(other_y[i], signs) - vectors_of(y)[i];
  }
  // A run that is 0 is kp for a k of at most 4 in size, so its lowest limb is -k modulo the radix.
  const Vector lowest = vectors_of(run)[0] - ((vectors_of(run)[0] + biases) - biases);
  return _mm256_movemask_pd(_mm256_cmp_pd(lowest * lowest, everywhere(8 * 8), _CMP_LE_OQ));
}

void p256_affine_addition(Limbs& x_limbs, Limbs& y_limbs, const Limbs& x_difference, const Limbs& slope) {
  Vector* const x = vectors_of(x_limbs);
  Vector* const y = vectors_of(y_limbs);
  Number both_x, x_drop;  // NOLINT(readability-isolate-declaration)
  for (int i = 0; i < limbs; ++i) both_x[i] = x[i] + x[i] + vectors_of(x_difference)[i], x_drop[i] = x[i];
  shrink(both_x);
  shrink(y);
  set(x, Square<>{vectors_of(slope)}, Multiple<-1>{both_x});
  for (int i = 0; i < limbs; ++i) x_drop[i] -= x[i];
  set(y, Product{vectors_of(slope), x_drop}, Multiple<-1>{y});
}

}  // namespace cryptosweep::lanes
