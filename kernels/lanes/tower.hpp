#pragma once

// F_p^6 = F_p^2[v] with v^3 = xi, and F_p^12 = F_p^6[w] with w^2 = v, in vector lanes. The tower and its names are
// mcl's.

#include "kernels/lanes/fp2.hpp"

namespace cryptosweep::lanes {

struct Tower {
  int xi_a;                      ///< xi = xi_a + i, with xi_a from 1 to 5
  std::array<Fp2, 6> frobenius;  ///< w^(k (p - 1)), by which raising to the power p multiplies w^k
};

/// a + bv + cv^2
struct Fp6 {
  Fp2 a;
  Fp2 b;
  Fp2 c;
};

/// a + bw. Its tower must outlive it.
struct Fp12 {
  const Tower* tower = nullptr;
  Fp6 a;
  Fp6 b;
};

/// The coefficient of w^k, in an Fp12 of the lanes or of mcl.
auto& coefficient(auto& f, u64 k) {
  auto& half = k % 2 == 0 ? f.a : f.b;
  return k < 2 ? half.a : k < 4 ? half.b : half.c;
}

Fp12 one_in(const Tower& tower);
Fp12 operator*(const Fp12& f, const Fp12& g);
/// Zero where g is.
Fp12 operator/(const Fp12& f, const Fp12& g);
Fp12 squared(const Fp12& f);
/// To the power p^6.
Fp12 conjugate(const Fp12& f);
Fp12 to_the_p(const Fp12& f);

Mask zeros(const Fp12& f);
/// In every lane.
bool operator==(const Fp2& x, const Fp2& y);
bool operator==(const Fp12& f, const Fp12& g);
Fp12 select(Mask mask, const Fp12& where_set, const Fp12& elsewhere);

/// f times a + bw + cw^3, or on an M-twist times aw^3 + bw^2 + c. A null `a` stands for 1.
void multiply_by_line(Fp12& f, const Fp2* a, const Fp2& b, const Fp2& c, bool is_m_twist);

// For the subgroup of order p^4 - p^2 + 1. kernels/pairing/cyclotomic.cpp explains them beside their scalar twins.

/// `out` may be f.
void cyclotomic_square(Fp12& out, const Fp12& f);
/// Its two halves, of which A is the coefficients of 1 and w^3. Neither reads or writes the other's.
void square_A(Fp12& out, const Fp12& f);
void square_without_A(Fp12& out, const Fp12& f);
/// The same for one element, whose coefficients of w, w^4, w^2 and w^5 are in the first four lanes.
void square_across_lanes(const Tower& tower, Fp2& coefficients);
/// Finds A, given the inverse of four times the coefficient of w.
void restore_A(Fp12& f, const Fp2& over_divisor);

}  // namespace cryptosweep::lanes
