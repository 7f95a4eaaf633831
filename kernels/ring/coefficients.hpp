#pragma once

// Arithmetic modulo q on a run of neighbouring coefficients. A GPU's thread takes a run of one,
// and a CPU a whole polynomial.

#include "kernels/ring/digits.hpp"

namespace cryptosweep::ring {

/// 1 if coefficient j is above q/2, -1 if it is below -q/2, and else 0.
CRYPTOSWEEP_HOST_DEVICE i32 overflow_sign(const Ring& ring, const u32* poly, u32 j) {
  const u32 flip = static_cast<i32>(poly[u64{ring.words - 1} * ring.n + j]) < 0 ? ~0U : 0;
  for (u32 i = ring.words; i-- > 0;) {
    const u32 word = poly[u64{i} * ring.n + j] ^ flip;
    if (word != ring.half[i]) return word < ring.half[i] ? 0 : flip != 0 ? -1 : 1;
  }
  return flip != 0 ? -1 : 0;  // the complement of y is -y - 1
}

/// out = sign * sum of limb_l * 2^(limb_bits * l), plus each addend times its factor, mod q.
struct Recombination {
  static constexpr u32 max_addends = 3;
  struct Addend {
    const u32* poly;
    i32 factor;  ///< at most 2^24 in size
  };

  const double* limbs;  ///< n each, and near integers
  u32 limb_count;
  u32 limb_bits;
  double sign;
  double limb_ratio;  ///< 2^-limb_bits
  double top_weight;  ///< of the last limb, over q
  double slack;       ///< bounds the error of the estimated quotient
  Addend addends[max_addends];
  u32 addend_count;
  u32* out;  ///< may be an addend
};

/// Brings a coefficient that is less than q beyond its range back into it.
CRYPTOSWEEP_HOST_DEVICE void centre(const Ring& ring, u32* poly, u32 j) {
  const i64 side = overflow_sign(ring, poly, j);
  i64 carry = 0;
  for (u64 i = 0; i < ring.words; ++i, carry >>= 32) {
    carry += poly[i * ring.n + j] - side * ring.q[i];
    poly[i * ring.n + j] = static_cast<u32>(carry);
  }
}

/// Recombines Run vectors from coefficient `first` on, whose chains of dependent steps hide one another.
/// The quotient by q is estimated in doubles, and only the remainder is computed exactly.
/// Returns false if a limb was too large, or too far from an integer, for its rounding to be trusted.
template <u32 Lanes, u32 Run>
CRYPTOSWEEP_HOST_DEVICE bool recombine(const Ring& ring, const Recombination& job, u32 first) {
  using Reals = Vector<double, Lanes>;
  using Longs = Vector<i64, Lanes>;
  using Words = Vector<u32, Lanes>;
  constexpr double round_magic = 0x1.8p52;  // adding it leaves the nearest integer in the sum's low bits
  const auto integer_in = [](Reals sum) { return load<Longs>(&sum) - 0x4338000000000000; };
  const u64 n = ring.n;

  Reals quotient[Run] = {};
  Reals worst{};  // the square of a limb's distance from its integer, plus that of 2^-53 of its size
  for (u32 l = 0; l < job.limb_count; ++l)
    for (u64 r = 0; r < Run; ++r) {
      const Reals limb = load<Reals>(job.limbs + l * n + first + r * Lanes);
      const Reals whole = (limb + round_magic) - round_magic;
      const Reals squared_error = (limb - whole) * (limb - whole) + whole * whole * 0x1p-106;
      worst = worst < squared_error ? squared_error : worst;
      quotient[r] = quotient[r] * job.limb_ratio + whole;
    }
  for (u64 r = 0; r < Run; ++r) quotient[r] *= job.sign * job.top_weight;
  for (u32 a = 0; a < job.addend_count; ++a) {
    const Window leading(ring, job.addends[a].poly + first, ring.bits);
    const double weight = job.addends[a].factor * ring.leading_weight;
    for (u32 r = 0; r < Run; ++r)
      quotient[r] += weight * to_doubles<Lanes>((Vector<i32, Lanes>)leading.at<Words>(r * Lanes));
  }
  Longs low[Run];
  Longs high[Run];
  Reals closest{};
  for (u64 r = 0; r < Run; ++r) {
    const Reals fraction = quotient[r] - ((quotient[r] + round_magic) - round_magic);
    closest = closest < fraction * fraction ? fraction * fraction : closest;
    low[r] = integer_in(round_magic - quotient[r]);
    high[r] = (low[r] + 0x80000000) >> 32;
  }

  Longs sum[Run] = {};
  for (u32 i = 0, l = 0, shift = 0; i < ring.words; ++i, shift -= 32) {
    Longs carry[Run];
    for (u64 r = 0; r < Run; ++r) {
      sum[r] += signed_product<Lanes>(low[r], ring.signed_q[i]);
      carry[r] = signed_product<Lanes>(high[r], ring.signed_q[i]);
    }
    for (; l < job.limb_count && shift < 32; ++l, shift += job.limb_bits)
      for (u64 r = 0; r < Run; ++r) {
        const Longs limb = integer_in(job.sign * load<Reals>(job.limbs + l * n + first + r * Lanes) + round_magic);
        if (shift == 0) {
          sum[r] += limb;
        } else {
          sum[r] += limb << shift & 0xffffffff;
          carry[r] += limb >> (32 - shift);
        }
      }
    for (u32 a = 0; a < job.addend_count; ++a) {
      const auto word = [from = job.addends[a].poly + i * n + first](u64 r) {
        return widened<Lanes>(load<Words>(from + r * Lanes));
      };
      const i64 factor = job.addends[a].factor;
      if (factor == 1)
        for (u64 r = 0; r < Run; ++r) sum[r] += word(r);
      else if (factor == -1)
        for (u64 r = 0; r < Run; ++r) sum[r] -= word(r);
      else
        for (u64 r = 0; r < Run; ++r) sum[r] += factor * word(r);
    }
    u32* out = job.out + i * n + first;
    for (u64 r = 0; r < Run; ++r) {
      store(out + r * Lanes, low_words<Lanes>(sum[r]));
      sum[r] = carry[r] + (sum[r] >> 32);
    }
  }
  if (any_above<Lanes>(closest, (0.5 - job.slack) * (0.5 - job.slack))) [[unlikely]]  // a quotient may be one off
    for (u32 j = first; j < first + Run * Lanes; ++j) centre(ring, job.out, j);
  return !any_above<Lanes>(worst, 1.0 / 16);
}

/// One word of a long sum, and its carry.
template <class Words>
CRYPTOSWEEP_HOST_DEVICE Words add_words(Words a, Words b, Words& carry) {
  const Words sum = a + b + carry;
  carry = ((a & b) | ((a | b) & ~sum)) >> 31;
  return sum;
}

/// out = a - b over the integers, which takes ring.bits + 1 bits. A null a or b is zero.
template <u32 Lanes>
CRYPTOSWEEP_HOST_DEVICE void subtract_unreduced(const Ring& ring, const u32* a, const u32* b, u32* out) {
  using Words = Vector<u32, Lanes>;
  for (u64 j = 0; j < ring.n; j += Lanes) {
    Words carry = Words{} + 1;
    for (u64 at = j; at < ring.poly_words(); at += ring.n)
      store(out + at, add_words<Words>(a != nullptr ? load<Words>(a + at) : Words{},
                                       ~(b != nullptr ? load<Words>(b + at) : Words{}), carry));
  }
}

/// What base-2 digits are read from: 3y for the non-adjacent form, and y mod q for bits.
template <u32 Lanes>
CRYPTOSWEEP_HOST_DEVICE void prepare_bits(const Ring& ring, Digits::Kind kind, const u32* poly, u32* prepared,
                                          u32 first, u32 count) {
  using Words = Vector<u32, Lanes>;
  const u64 n = ring.n;
  for (u32 j = first; j < first + count; j += Lanes) {
    const Words is_negative = -(load<Words>(poly + (ring.words - 1) * n + j) >> 31);
    Words below{};
    Words carry{};
    for (u32 i = 0; i < ring.words; ++i) {
      const Words word = load<Words>(poly + i * n + j);
      const Words more = kind == Digits::Kind::naf ? word << 1 | below >> 31 : is_negative & ring.q[i];
      store(prepared + i * n + j, add_words(word, more, carry));
      below = word;
    }
  }
}

/// Makes each coefficient the signed number in its low `bits` bits.
CRYPTOSWEEP_HOST_DEVICE void extend_sign(const Ring& ring, u32* poly, u32 bits, u32 first, u32 count) {
  u32* top = poly + u64{(bits - 1) / 32} * ring.n + first;
  const u32 spare = (32 - bits % 32) % 32;
  for (u64 j = 0; j < count; ++j) top[j] = static_cast<i32>(top[j] << spare) >> spare;
  for (u32 i = (bits - 1) / 32 + 1; i < ring.words; ++i) {
    u32* word = poly + u64{i} * ring.n + first;
    for (u64 j = 0; j < count; ++j) word[j] = static_cast<i32>(top[j]) >> 31;
  }
}

/// False only if no coefficient of the run, each of ring.bits bits, lies beyond q/2.
CRYPTOSWEEP_HOST_DEVICE bool may_be_out_of_range(const Ring& ring, const u32* poly, u32 first, u32 count) {
  const Window leading(ring, poly + first, ring.bits);
  const i32 limit = static_cast<i32>(0.5 / ring.leading_weight - 2);
  i32 found = 0;
  for (u32 j = 0; j < count; ++j) {
    const i32 top = static_cast<i32>(leading.at(j));
    found |= static_cast<i32>((top ^ top >> 31) >= limit);
  }
  return found != 0;
}

/// Rejection sampling: while coefficient j of the row's polynomial `number` lies beyond q/2, it is drawn
/// again from a stream of its own. block_of(stream, index) gives the generator's words.
template <class BlockOf>
CRYPTOSWEEP_HOST_DEVICE void resample_out_of_range(const Ring& ring, u32* poly, u64 number, u32 j, u64 stream,
                                                   const BlockOf& block_of) {
  for (u64 attempt = 0; overflow_sign(ring, poly, j) != 0; ++attempt) {
    for (u32 i = 0; i < ring.words; ++i)
      poly[u64{i} * ring.n + j] =
          block_of(stream | u64{1} << 62, (attempt << 48) + (number * ring.n + j) * Ring::max_words + i).column[0];
    extend_sign(ring, poly, ring.bits, j, 1);
  }
}

#ifdef __CUDACC__
using PackedWord = u32;
#else
using PackedWord [[gnu::aligned(1), gnu::may_alias]] = u32;
#endif

// A packed polynomial is its whole planes and then the odd bits of the next. For those the
// coefficients form 32 rows, and each of the n / 32 columns packs its own into words.

CRYPTOSWEEP_HOST_DEVICE void pack_columns(const Ring& ring, const u32* poly, u32 bits, PackedWord* out, u32 first,
                                          u32 count) {
  const u64 width = ring.n / 32;
  const u32 odd = bits % 32;
  poly += first;
  out += first;
  for (u32 row = 0; row < bits - odd; ++row, poly += width, out += width)
    for (u64 j = 0; j < count; ++j) out[j] = poly[j];
  const u32 mask = (1U << odd) - 1;
  for (u32 at = 0; at < 32 * odd; at += odd, poly += width) {
    PackedWord* word = out + at / 32 * width;
    const u32 shift = at % 32;
    if (shift == 0)
      for (u64 j = 0; j < count; ++j) word[j] = poly[j] & mask;
    else
      for (u64 j = 0; j < count; ++j) word[j] |= (poly[j] & mask) << shift;
    if (shift + odd > 32)
      for (u64 j = 0; j < count; ++j) word[width + j] = (poly[j] & mask) >> (32 - shift);
  }
}

/// Leaves the bits from `bits` up to extend_sign.
CRYPTOSWEEP_HOST_DEVICE void unpack_columns(const Ring& ring, const PackedWord* in, u32 bits, u32* poly, u32 first,
                                            u32 count) {
  const u64 width = ring.n / 32;
  const u32 odd = bits % 32;
  poly += first;
  in += first;
  for (u32 row = 0; row < bits - odd; ++row, poly += width, in += width)
    for (u64 j = 0; j < count; ++j) poly[j] = in[j];
  for (u32 at = 0; at < 32 * odd; at += odd, poly += width) {
    const PackedWord* word = in + at / 32 * width;
    const u32 shift = at % 32;
    if (shift + odd > 32)
      for (u64 j = 0; j < count; ++j) poly[j] = word[j] >> shift | word[width + j] << (32 - shift);
    else
      for (u64 j = 0; j < count; ++j) poly[j] = word[j] >> shift;
  }
}

}  // namespace cryptosweep::ring
