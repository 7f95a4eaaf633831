// A run holds W = 2Y in place of Y. With M = 3X^2 and S = XW^2, a doubling then gives
//   X' = M^2 - 2S      W' = 2M(S - X') - W^4      Z' = ZW
// and the two products of W' are reduced as one.

#include "kernels/lanes/doublings.hpp"

namespace cryptosweep::lanes {
namespace {

void double_with_w(Fp& X, Fp& W, Fp& Z) {
  const Fp WW = squared(W);
  const Fp XX = squared(X);
  const Fp S = X * WW;
  const Fp M = combination<3>(XX);
  Z *= W;
  X = combination<1, -2>(squared(M), S);
  W = dot(M, combination<2, -2>(S, X), WW, -WW);
}

/// (a + bi)^2 is (a + b)(a - b) + 2abi, whose factor 2 joins a combination wherever one follows. Few steps wait for the
/// one just before them, so that the CPU overlaps the short ones.
void double_with_w(Fp2& X, Fp2& W, Fp2& Z) {
  const Fp X_sum = X.a + X.b, X_difference = X.a - X.b;
  const Fp W_sum = W.a + W.b, W_difference = W.a - W.b, twice_W_a = W.a + W.a;
  const Fp XX_a = X_sum * X_difference, half_XX_b = X.a * X.b;
  const Fp2 WW{W_sum * W_difference, twice_W_a * W.b};
  const Fp2 M{combination<3>(XX_a), combination<6>(half_XX_b)};
  const Fp WW_sum = WW.b + WW.a, WW_difference = WW.b - WW.a, minus_twice_WW_a = combination<-2>(WW.a);
  const Fp M_sum = M.a + M.b, M_difference = M.a - M.b, minus_M_b = -M.b;
  const Fp MM_a = M_sum * M_difference, half_MM_b = M.a * M.b;
  const Fp2 S = WW * X;
  X = {combination<1, -2>(MM_a, S.a), combination<2, -2>(half_MM_b, S.b)};
  Z *= W;
  const Fp2 D = combination<2, -2>(S, X);
  W = {dot(M.a, D.a, minus_M_b, D.b, WW_sum, WW_difference), dot(M.a, D.b, M.b, D.a, minus_twice_WW_a, WW.b)};
}

}  // namespace

template <class F>
void double_repeatedly(Jacobian<F>& p, u64 count) {
  if (count == 0) return;
  p.y += p.y;
  for (u64 i = 0; i < count; ++i) double_with_w(p.x, p.y, p.z);
  // (X, W / 2, Z) is the point (4X, 4W, 2Z).
  p.x = combination<4>(p.x);
  p.y = combination<4>(p.y);
  p.z += p.z;
}

template void double_repeatedly(Jacobian<Fp>&, u64);
template void double_repeatedly(Jacobian<Fp2>&, u64);

}  // namespace cryptosweep::lanes
