#pragma once

// Digits of a polynomial's coefficients. Any one can be read without the others, so a transform's
// first pass reads them straight from the polynomial.

#include "kernels/ring/lanes.hpp"
#include "kernels/ring/ring.hpp"

namespace cryptosweep::ring {

/// A decomposition y = sum of digit_h * 2^(bits * h), for h below count.
struct Digits {
  enum class Kind : u8 {
    naf,       ///< base 2, with digits -1, 0 and 1
    binary,    ///< base 2: the bits of y mod q
    balanced,  ///< Booth's: each field read as signed, plus the bit below it. At most 2^(bits-1) in size
  };
  static constexpr u32 max_field_bits = 30;

  /// Enough balanced digits for a signed number of `total_bits`.
  static Digits balanced(u32 bits, u32 total_bits) {
    return {Kind::balanced, bits, static_cast<u32>(ceil_div(total_bits, bits))};
  }

  double largest() const { return static_cast<double>(u64{1} << (bits - 1)); }
  /// A digit's mean square, for uniform coefficients.
  double mean_square() const {
    return kind == Kind::naf ? 1.0 / 3 : kind == Kind::binary ? 0.5 : (4 * largest() * largest() + 2) / 12;
  }

  Kind kind;
  u32 bits;  ///< 1 in base 2; else up to twice max_field_bits
  u32 count;
};

/// The 32 bits of each coefficient that end below bit `end`. `Words` is u32, or a vector of them.
struct Window {
  Window() = default;
  CRYPTOSWEEP_HOST_DEVICE Window(const Ring& ring, const u32* poly, u32 end)
      : high(poly + u64{(end - 1) / 32} * ring.n),
        low(end > 32 ? high - ring.n : high),
        left((32 - end % 32) % 32),
        right(end % 32),
        keep(end > 32 && end % 32 != 0 ? ~0U : 0) {}

  template <class Words = u32>
  CRYPTOSWEEP_HOST_DEVICE Words at(u32 j) const {
    return load<Words>(high + j) << left | (load<Words>(low + j) >> right & keep);
  }

  const u32* high;
  const u32* low;
  u32 left;
  u32 right;
  u32 keep;
};

/// One balanced digit of at most max_field_bits bits. `Ints` is the signed version of `Words`.
struct BoothDigit {
  BoothDigit() = default;
  CRYPTOSWEEP_HOST_DEVICE BoothDigit(const Ring& ring, const u32* poly, u32 first, u32 end)
      : window(ring, poly, end), spare(31 - (end - first)) {}

  template <class Words = u32, class Ints = i32>
  CRYPTOSWEEP_HOST_DEVICE Ints at(u32 j) const {
    return (((Ints)window.at<Words>(j) >> spare) + 1) >> 1;
  }

  Window window;
  u32 spare;
};

/// One digit in base 2: a bit of one number less the same bit of another.
struct BitDigit {
  template <class Words = u32, class Ints = i32>
  CRYPTOSWEEP_HOST_DEVICE Ints at(u32 j) const {
    return (Ints)((load<Words>(plus + j) >> shift & 1) - (load<Words>(minus + j) >> shift & keep));
  }

  const u32* plus;
  const u32* minus;
  u32 shift;
  u32 keep;
};

/// Digit h of one polynomial. In base 2, `prepared` is what prepare_bits made of it.
struct DigitSource {
  enum class Form : u8 { bit, narrow, wide };

  CRYPTOSWEEP_HOST_DEVICE DigitSource(const Ring& ring, Digits digits, const u32* poly, const u32* prepared, u32 h)
      : form(Form::bit), bit(), low(), high() {
    if (digits.kind != Digits::Kind::balanced) {
      // Digit h of the non-adjacent form is bit h + 1 of 3y less bit h + 1 of y.
      const u32 is_naf = digits.kind == Digits::Kind::naf ? 1 : 0;
      const u64 plane = u64{(h + is_naf) / 32} * ring.n;
      bit = {prepared + plane, poly + plane, (h + is_naf) % 32, is_naf};
      return;
    }
    const u32 first = h * digits.bits;
    const u32 end = first + digits.bits < 32 * ring.words ? first + digits.bits : 32 * ring.words;
    form = end - first > Digits::max_field_bits ? Form::wide : Form::narrow;
    low = {ring, poly, first, form == Form::wide ? first + Digits::max_field_bits : end};
    if (form == Form::wide) high = {ring, poly, first + Digits::max_field_bits, end};
  }

  CRYPTOSWEEP_HOST_DEVICE double at(u32 j) const {
    if (form == Form::bit) return bit.at(j);
    return form == Form::narrow ? low.at(j) : low.at(j) + high_weight * high.at(j);
  }

  static constexpr double high_weight = 1 << Digits::max_field_bits;
  Form form;
  BitDigit bit;
  BoothDigit low;
  BoothDigit high;
};

}  // namespace cryptosweep::ring
