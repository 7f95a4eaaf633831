// The steps of a logarithm in GT.

#include <numeric>

#include "kernels/pairing/groups.hpp"

#ifdef CRYPTOSWEEP_WIDEST_CURVES
#include "kernels/pairing/bn638/unreduced.hpp"
#endif

namespace cryptosweep::groups {
namespace {

/// The sum of xs[i] ys[i], with one reduction.
mcl::Fp lazy_inner_product(std::span<const mcl::Fp> xs, std::span<const mcl::Fp> ys) {
#ifdef CRYPTOSWEEP_WIDEST_CURVES
  bn638::Unreduced sum = unreduced_product(xs[0], ys[0]);
  for (u64 i = 1; i < xs.size(); ++i) sum += unreduced_product(xs[i], ys[i]);
  return sum.reduce();
#else
  mcl::FpDbl sum, term;
  mcl::FpDbl::mulPre(sum, xs[0], ys[0]);
  for (u64 i = 1; i < xs.size(); ++i) {
    mcl::FpDbl::mulPre(term, xs[i], ys[i]);
    sum += term;
  }
  mcl::Fp reduced;
  mcl::FpDbl::mod(reduced, sum);
  return reduced;
#endif
}

}  // namespace

Walk<pairing::TargetGroup>::Walk(const pairing::TargetGroup& group, const pairing::GT& start, const pairing::GT& step) {
  // With an element as c + dw over F_p^6, negation keeps c, and c(Y + S) = 2 c(Y) c(S) - c(Y - S).
  const mcl::Fp6 twice_step = step.a + step.a;
  const auto follow = [&](mcl::Fp6 before, mcl::Fp6 at, std::span<mcl::Fp> coordinates) {
    for (u64 i = 0; i < coordinates.size(); ++i) {
      if (i > 0) before = std::exchange(at, at * twice_step - before);
      coordinates[i] = at.a.a;
    }
  };
  follow((start * group.negated(step)).a, start.a, std::span(ahead_).first(degree));

  // Newton's identities give the polynomial from the traces of the step's multiples.
  std::array<mcl::Fp, degree / 2> traces;
  follow(group.zero().a, step.a, traces);
  for (mcl::Fp& trace : traces) trace *= mcl::Fp(degree);
  std::array<mcl::Fp, degree / 2> over;
  std::iota(over.begin(), over.end(), 1);
  mcl::invVec(over.data(), over.data(), over.size());
  for (u64 k = 0; k < factors_.size(); ++k) {
    mcl::Fp sum = traces[k];
    for (u64 j = 0; j < k; ++j) sum -= factors_[j] * traces[k - 1 - j];
    factors_[k] = sum * over[k];
  }
}

void Walk<pairing::TargetGroup>::next(std::span<u64> fingerprints) {
  for (u64& fingerprint : fingerprints) {
    const auto u = [&](u64 i) -> mcl::Fp& { return ahead_[(taken_ + i) % ahead_.size()]; };
    fingerprint = u(0).getUnit()[0];
    std::array<mcl::Fp, degree / 2> folded;
    for (u64 k = 1; k < degree / 2; ++k) mcl::Fp::add(folded[k - 1], u(k), u(degree - k));
    folded.back() = u(degree / 2);
    mcl::Fp::sub(u(degree), lazy_inner_product(factors_, folded), u(0));
    ++taken_;
  }
}

}  // namespace cryptosweep::groups
