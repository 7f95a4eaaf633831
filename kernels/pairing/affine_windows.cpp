#include "kernels/pairing/affine_windows.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {
namespace {

using mcl::Fp;
using Affine = AffineWindows::Affine;

constexpr u64 max_digit_bits = 16;

/// Additions that wait for their common inversion.
class Additions {
 public:
  /// sum += term or -term, by the end of finish(). A sum takes one term at a time.
  void add(G1& sum, const Affine& term, bool is_negated) {
    Waiting& next = waiting_[count_];
    Fp::sub(next.run, term.x, sum.x);
    if (sum.isZero() || next.run.isZero()) [[unlikely]] {  // no chord goes through both
      G1 point;
      point.set(term.x, is_negated ? -term.y : term.y, false);
      sum += point;
      sum.normalize();
      return;
    }
    next.sum = &sum;
    next.term = &term;
    next.is_negated = is_negated;
    if (count_ == 0)
      next.runs_so_far = next.run;
    else
      Fp::mul(next.runs_so_far, waiting_[count_ - 1].runs_so_far, next.run);
    if (++count_ == waiting_.size()) finish();
  }

  void finish() {
    if (count_ == 0) return;
    Fp inverted;
    Fp::inv(inverted, waiting_[count_ - 1].runs_so_far);
    for (Fp slope, rise, x; count_ > 0;) {
      const Waiting& each = waiting_[--count_];
      G1& sum = *each.sum;
      if (count_ == 0) {
        slope = inverted;
      } else {
        Fp::mul(slope, inverted, waiting_[count_ - 1].runs_so_far);
        inverted *= each.run;
      }
      // Towards a negated term this is minus the slope, and the sign is put right below.
      each.is_negated ? Fp::add(rise, each.term->y, sum.y) : Fp::sub(rise, each.term->y, sum.y);
      slope *= rise;
      Fp::sqr(x, slope);
      x -= sum.x;
      x -= each.term->x;
      each.is_negated ? Fp::sub(rise, x, sum.x) : Fp::sub(rise, sum.x, x);
      rise *= slope;
      Fp::sub(sum.y, rise, sum.y);
      sum.x = x;
    }
  }

 private:
  struct Waiting {
    G1* sum;
    const Affine* term;
    bool is_negated;
    Fp run;
    Fp runs_so_far;
  };

  SecretVector<Waiting> waiting_ = SecretVector<Waiting>(AffineWindows::batch);
  u64 count_ = 0;
};

/// entries[i] = (i + 1) * base, for a power of two of them. Each round doubles what is known.
void fill_with_multiples(std::span<Affine> entries, G1 base) {
  base.normalize();
  entries[0] = {base.x, base.y};
  SecretVector<G1> sums(std::min<u64>(AffineWindows::batch, entries.size()));
  Additions additions;
  for (u64 known = 1; known < entries.size(); known *= 2)
    for (u64 first = 0; first < known; first += sums.size()) {
      const u64 count = std::min(sums.size(), known - first);
      for (u64 i = 0; i < count; ++i) {
        sums[i].set(entries[first + i].x, entries[first + i].y, false);
        additions.add(sums[i], entries[known - 1], false);
      }
      additions.finish();
      for (u64 i = 0; i < count; ++i) entries[known + first + i] = {sums[i].x, sums[i].y};
    }
}

/// One more bit than a scalar has, for the last carry.
u64 windows_for(u64 digit_bits) { return ceil_div(Fr::getBitSize() + 1, digit_bits); }

/// Booth's digit, from -2^(bits - 1) to 2^(bits - 1). It needs only the bit below its window, and no carry.
i64 digit_of(groups::Words k, u64 window, u64 bits) {
  const u64 first = window * bits;
  const auto word = [&](u64 i) { return i < k.size() ? k[i] : 0; };
  const auto plain =
      static_cast<i64>((u128{word(first / 64 + 1)} << 64 | word(first / 64)) >> first % 64 & ((u64{1} << bits) - 1));
  return plain + static_cast<i64>(window > 0 ? groups::bit_of(k, first - 1) : 0) - (plain >> (bits - 1) << bits);
}

}  // namespace

AffineWindows::AffineWindows(const G1& base, u64 uses) {
  const auto cost = [&](u64 bits) { return windows_for(bits) * (uses + (u64{1} << (bits - 1))); };
  for (u64 bits = 2; bits <= max_digit_bits; ++bits)
    if (cost(bits) < cost(digit_bits_)) digit_bits_ = bits;
  windows_ = windows_for(digit_bits_);
  entries_.resize(windows_ * entries_in_window());
  SecretVector<G1> bases(windows_, base);
  for (u64 window = 1; window < windows_; ++window) {
    bases[window] = bases[window - 1];
    for (u64 bit = 0; bit < digit_bits_; ++bit) G1::dbl(bases[window], bases[window]);
  }
  parallel_for(windows_, [&](u64 window) {
    fill_with_multiples({&entries_[window * entries_in_window()], entries_in_window()}, bases[window]);
  });
}

void AffineWindows::add_multiples(std::span<G1> sums, std::span<const Fr> ks) const {
  require(sums.size() == ks.size(), "there are ", sums.size(), " points and ", ks.size(), " scalars");
  constexpr u64 ahead = 16;
  SecretVector<decltype(words_of(ks[0]))> words(ks.size());
  std::ranges::transform(ks, words.begin(), words_of);
  SecretVector<i64> digits(ks.size() + ahead);
  Additions additions;
  for (u64 window = 0; window < windows_; ++window) {
    const auto entry = [&](u64 i) { return &entries_[window * entries_in_window() + magnitude(digits[i]) - 1]; };
    for (u64 i = 0; i < ks.size(); ++i) digits[i] = digit_of(words[i], window, digit_bits_);
    for (u64 i = 0; i < ks.size(); ++i) {
      if (digits[i + ahead] != 0)
        for (u64 byte = 0; byte < sizeof(Affine) + 32; byte += 64)
          __builtin_prefetch(reinterpret_cast<const u8*>(entry(i + ahead)) + std::min(byte, sizeof(Affine) - 1));
      if (digits[i] != 0) additions.add(sums[i], *entry(i), digits[i] < 0);
    }
    additions.finish();
  }
}

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
