// Four lanes on AVX2. A limb is a whole number in a double, and two fused multiply-adds give both halves of a product
// exactly. That takes fewer instructions than the 32-bit integer multipliers, which need three times as many products.
//
// With limbs of w bits, call 2^(w - 1) a unit. A limb is at most a unit and a carry of some 2^(54 - w) in size, and a
// top limb is below a hundredth of a unit, since 2^(w L) is at least 1024 p. A value is within (L + 2) p / 4 of zero.

#include "kernels/lanes/avx2_rows.hpp"

#ifdef __FAST_MATH__
#error "these kernels need exact rounding, which -ffast-math does not keep"
#endif

namespace cryptosweep::lanes {
namespace {

using Vector = __m256d;
constexpr u64 lanes = 4;

Vector all(double x) { return _mm256_set1_pd(x); }
const Vector* limbs_of(const Limbs& x) { return reinterpret_cast<const Vector*>(x.words); }
Vector* limbs_of(Limbs& x) { return reinterpret_cast<Vector*>(x.words); }

template <int L, int W>
struct Doubles {
  static constexpr double radix = static_cast<double>(u64{1} << W);
  /// Adding this rounds anything up to 2^(51 + w) to a multiple of 2^w.
  static constexpr double bias = 0x1.8p52 * radix;

  // The most that a column takes is two terms of a dot product, or one term with the L products that reduce it.
  // `high` holds 2^(53 - w) products of units, and the two products with a top limb count for almost nothing.
  static_assert(2 * L - 1 < 1 << (53 - W));
  // In a combination, a limb sums max_weight units and as many for each multiple of p that is taken off.
  static_assert(max_weight * (4 + L + 2) + 4 < 4 << (54 - W));

  /// A sum of products, exactly: high - bias is a multiple of 2^w, and each product adds at most a unit to low.
  struct Column {
    Vector low;
    Vector high = all(bias);

    [[gnu::always_inline]] void add(Vector a, Vector b) {
      const Vector raised = _mm256_fmadd_pd(a, b, high);
      low += _mm256_fmadd_pd(a, b, high - raised);
      high = raised;
      asm volatile("" : "+x"(low), "+x"(high));  // keeps the products in our order, where GCC's would spill
    }
    /// What the next column takes over, added to that one's own sum.
    [[gnu::always_inline]] Vector carried_into(Vector next) const {
      return _mm256_fmadd_pd(high - all(bias), all(1 / radix), next);
    }
  };

  [[gnu::always_inline]] static Vector nearest_multiple(Vector x) { return (x + all(bias)) - all(bias); }

  /// Moves the excess of each limb but the last into the next one, all at once.
  template <int Count>
  [[gnu::always_inline]] static void carry(const Vector* in, Vector* out) {
    Vector below = nearest_multiple(in[0]);
    out[0] = in[0] - below;
#pragma GCC unroll 32
    for (int k = 1; k < Count - 1; ++k) {
      const Vector excess = nearest_multiple(in[k]);
      out[k] = _mm256_fmadd_pd(below, all(1 / radix), in[k] - excess);
      below = excess;
    }
    out[Count - 1] = _mm256_fmadd_pd(below, all(1 / radix), in[Count - 1]);
  }

  /// So many columns take their products in turn, which hides the multiplier's latency and fits the registers.
  static constexpr int group = 4;

  /// The sum of Terms products. Like Square, it adds its part to the columns from `first` to `end`.
  template <int Terms>
  struct Products {
    const Limbs* const* factors;

    [[gnu::always_inline]] void add_to(Column* columns, int first, int end) const {
#pragma GCC unroll 16
      for (int i = 0; i < L; ++i)
#pragma GCC unroll 2
        for (int term = 0; term < Terms; ++term) {
          const Vector* a = limbs_of(*factors[2 * term]);
          const Vector* b = limbs_of(*factors[2 * term + 1]);
          // Loading a limb again is quicker than the spill that would keep it. One term's limbs fit the registers.
          if (Terms > 1 || i == 0) asm volatile("" : "+r"(a), "+r"(b));
#pragma GCC unroll 16
          for (int k = first; k < end; ++k)
            if (k - i >= 0 && k - i < L) columns[k].add(a[i], b[k - i]);
        }
    }
  };

  /// Each product of two different limbs is taken once, and doubled.
  struct Square {
    const Limbs& factor;

    [[gnu::always_inline]] void add_to(Column* columns, int first, int end) const {
      const Vector* a = limbs_of(factor);
      asm volatile("" : "+r"(a));
#pragma GCC unroll 16
      for (int i = 0; i < L; ++i)
#pragma GCC unroll 16
        for (int k = first; k < end; ++k)
          if (k - i >= i && k - i < L) columns[k].add(k - i == i ? a[i] : a[i] + a[i], a[k - i]);
    }
  };

  static constexpr int end_of_group(int first, int end) { return first + group < end ? first + group : end; }

  /// wide += two products, in 2L limbs.
  [[gnu::noinline]] static void accumulate(Vector* wide, const Limbs* const* factors) {
    Column columns[2 * L - 1];
    Vector sums[2 * L];
#pragma GCC unroll 8
    for (int first = 0; first < 2 * L - 1; first += group) {
      const int end = end_of_group(first, 2 * L - 1);
#pragma GCC unroll 8
      for (int k = first; k < end; ++k) columns[k].low = wide[k];
      Products<2>{factors}.add_to(columns, first, end);
#pragma GCC unroll 8
      for (int k = first; k < end; ++k) sums[k] = k == 0 ? columns[0].low : columns[k - 1].carried_into(columns[k].low);
    }
    sums[2 * L - 1] = columns[2 * L - 2].carried_into(wide[2 * L - 1]);
    carry<2 * L>(sums, wide);
  }

  /// out = (wide + last) / 2^(w L), where `wide` may be null. Montgomery's steps would wait for each other. So all low
  /// limbs but one are folded into the high ones by constants, which takes as many products, and one step remains.
  template <class Last>
  [[gnu::always_inline]] static void reduce(const Modulus& modulus, Limbs& out, const Vector* wide, const Last& last) {
    const auto start = [&](int k) { return wide != nullptr ? wide[k] : all(-0.0); };  // x + -0.0 needs no addition
    Column columns[2 * L - 1];
    Vector low[L];
#pragma GCC unroll 8
    for (int first = 0; first < L - 1; first += group) {
      const int end = end_of_group(first, L - 1);
#pragma GCC unroll 8
      for (int k = first; k < end; ++k) columns[k].low = start(k);
      last.add_to(columns, first, end);
#pragma GCC unroll 8
      for (int k = first; k < end; ++k) low[k] = k == 0 ? columns[0].low : columns[k - 1].carried_into(columns[k].low);
    }
    low[L - 1] = columns[L - 2].carried_into(start(L - 1));
    if constexpr (!__is_same(Last, Products<0>)) carry<L>(low, low);  // `wide` alone is carried already

    Column* high = columns + L - 1;
    Vector quotient{};
#pragma GCC unroll 8
    for (int first = 0; first < L; first += group) {
      const int end = end_of_group(first, L);
#pragma GCC unroll 8
      for (int j = first; j < end; ++j) high[j].low = start(L - 1 + j);
      if (first == 0) high[0].low = low[L - 1];
      last.add_to(columns, L - 1 + first, L - 1 + end);
#pragma GCC unroll 16
      for (int k = 0; k < L - 1; ++k)
#pragma GCC unroll 8
        for (int j = first; j < end; ++j) high[j].add(low[k], limbs_of(modulus.folds[k])[j]);
      if (first == 0) {
        Column product{all(-0.0)};
        product.add(high[0].low - nearest_multiple(high[0].low), all(__builtin_bit_cast(double, modulus.inverse)));
        quotient = product.low;
      }
    }

    Vector sums[L + 1];
#pragma GCC unroll 16
    for (int j = 0; j < L; ++j) {
      high[j].add(quotient, limbs_of(modulus.p)[j]);
      sums[j] = j == 0 ? high[0].low : high[j - 1].carried_into(high[j].low);
    }
    sums[L] = high[L - 1].carried_into(start(2 * L - 1));
    sums[1] = _mm256_fmadd_pd(sums[0], all(1 / radix), sums[1]);  // the step has made sums[0] a multiple of 2^w
    carry<L>(sums + 1, limbs_of(out));
  }

  static void product(const Modulus& modulus, Limbs& out, const Limbs& a, const Limbs& b) {
    const Limbs* const factors[]{&a, &b};
    reduce(modulus, out, nullptr, Products<1>{factors});
  }

  static void square(const Modulus& modulus, Limbs& out, const Limbs& a) { reduce(modulus, out, nullptr, Square{a}); }

  static void dot(const Modulus& modulus, Limbs& out, const Limbs* const* factors, u64 terms) {
    Vector wide[2 * L];
#pragma GCC unroll 32
    for (Vector& limb : wide) limb = all(0);
    for (; terms >= 2; terms -= 2, factors += 4) accumulate(wide, factors);
    if (terms == 1)
      reduce(modulus, out, wide, Products<1>{factors});
    else
      reduce(modulus, out, wide, Products<0>{factors});
  }

  /// Takes off the nearest multiple of p, as the top limb tells it, and carries.
  [[gnu::always_inline]] static void settle(const Modulus& modulus, Limbs& out, Vector* x) {
    const Vector multiple = _mm256_fmadd_pd(x[L - 1], all(modulus.top_inverse), all(0x1.8p52)) - all(0x1.8p52);
#pragma GCC unroll 16
    for (int i = 0; i < L; ++i) x[i] = _mm256_fnmadd_pd(multiple, limbs_of(modulus.p)[i], x[i]);
    carry<L>(x, limbs_of(out));
  }

  template <bool IsDifference>
  static void sum(const Modulus& modulus, Limbs& out, const Limbs& a, const Limbs& b) {
    Vector x[L];
#pragma GCC unroll 16
    for (int i = 0; i < L; ++i) x[i] = IsDifference ? limbs_of(a)[i] - limbs_of(b)[i] : limbs_of(a)[i] + limbs_of(b)[i];
    settle(modulus, out, x);
  }

  static void negative(const Modulus&, Limbs& out, const Limbs& a) {
#pragma GCC unroll 16
    for (int i = 0; i < L; ++i) limbs_of(out)[i] = -limbs_of(a)[i];
  }

  template <int Terms>
  static void combination(const Modulus& modulus, Limbs& out, const Limbs* const* terms, const int* factors) {
    Vector x[L];
#pragma GCC unroll 4
    for (int term = 0; term < Terms; ++term) {
      const Vector factor = _mm256_cvtepi32_pd(_mm_set1_epi32(factors[term]));
      const Vector* a = limbs_of(*terms[term]);
#pragma GCC unroll 16
      for (int i = 0; i < L; ++i) x[i] = term == 0 ? factor * a[i] : _mm256_fmadd_pd(factor, a[i], x[i]);
    }
    settle(modulus, out, x);
  }

  /// Of the multiples of p only 0 is left by settling, and limbs below 2^w have one way to write it.
  static Mask zeros(const Modulus& modulus, const Limbs& a) {
    Vector x[L];
#pragma GCC unroll 16
    for (int i = 0; i < L; ++i) x[i] = limbs_of(a)[i];
    Limbs settled;
    settle(modulus, settled, x);
    Vector bits = all(0);
#pragma GCC unroll 16
    for (int i = 0; i < L; ++i) bits = _mm256_or_pd(bits, _mm256_cmp_pd(limbs_of(settled)[i], all(0), _CMP_NEQ_OQ));
    return _mm256_movemask_pd(bits) ^ ((1 << lanes) - 1);
  }

  static void copy(Limbs& out, const Limbs& a) {
#pragma GCC unroll 16
    for (int i = 0; i < L; ++i) limbs_of(out)[i] = limbs_of(a)[i];
  }

  static void select(Limbs& out, Mask mask, const Limbs& where_set, const Limbs& elsewhere) {
    const Vector signs = signs_of(mask);
#pragma GCC unroll 16
    for (int i = 0; i < L; ++i)
      limbs_of(out)[i] = _mm256_blendv_pd(limbs_of(elsewhere)[i], limbs_of(where_set)[i], signs);
  }

  static void gather(Limbs& out, const u64* const* rows, u64 stride) {
    if (stride == 1) return gather_rows<L>(limbs_of(out), rows, 0);
    const u64 *const r0 = rows[0], *const r1 = rows[1], *const r2 = rows[2], *const r3 = rows[3];
#pragma GCC unroll 16
    for (u64 i = 0; i < L; ++i) {
      const u64 at = i * stride;
      limbs_of(out)[i] = reinterpret_cast<Vector>(__v4du{r0[at], r1[at], r2[at], r3[at]});
    }
  }

  static constexpr Kernels kernels{
      .lanes = lanes,
      .limbs = L,
      .limb_bits = W,
      .least_bits = W * (L - 1) + 10,
      .most_bits = W * L - 10,
      .has_doubles = true,
      .product = product,
      .square = square,
      .dot = dot,
      .sum = sum<false>,
      .difference = sum<true>,
      .negative = negative,
      .combination = {combination<1>, combination<2>, combination<3>, combination<4>},
      .zeros = zeros,
      .copy = copy,
      .select = select,
      .gather = gather,
  };
};

}  // namespace

const Kernels avx2_kernels[size_count]{Doubles<6, 45>::kernels, Doubles<8, 49>::kernels, Doubles<10, 48>::kernels,
                                       Doubles<14, 47>::kernels};

}  // namespace cryptosweep::lanes
