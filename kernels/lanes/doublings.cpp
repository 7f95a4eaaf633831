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

/// (a + bi)^2 is (a + b)(a - b) + 2abi, whose factor 2 joins a combination wherever one follows.
void double_with_w(Fp2& X, Fp2& W, Fp2& Z) {
  const auto real_square = [](const Fp2& x) { return (x.a + x.b) * (x.a - x.b); };
  const Fp2 WW{real_square(W), (W.a + W.a) * W.b};
  const Fp2 M{combination<3>(real_square(X)), combination<6>(X.a * X.b)};
  const Fp2 S = X * WW;
  Z *= W;
  X.a = combination<1, -2>(real_square(M), S.a);
  X.b = combination<2, -2>(M.a * M.b, S.b);
  const Fp2 D = combination<2, -2>(S, X);
  W.a = dot(M.a, D.a, -M.b, D.b, WW.b + WW.a, WW.b - WW.a);
  W.b = dot(M.a, D.b, M.b, D.a, combination<-2>(WW.a), WW.b);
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
