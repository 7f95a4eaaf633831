#pragma once

#include "kernels/core/host_device.hpp"

namespace cryptosweep::ring {

/// The FFT's arithmetic. `Real` is a double, or a vector of them.
template <class Real>
struct Complex {
  /// (a, b) = (a + wb, a - wb), in six multiply-adds.
  friend CRYPTOSWEEP_HOST_DEVICE void split(Complex& a, Complex& b, const Complex& w) {
    const Complex sum{a.re + w.re * b.re - w.im * b.im, a.im + w.re * b.im + w.im * b.re};
    b = {2.0 * a.re - sum.re, 2.0 * a.im - sum.im};
    a = sum;
  }
  /// Undoes split, but for a factor of two.
  friend CRYPTOSWEEP_HOST_DEVICE void merge(Complex& a, Complex& b, const Complex& w) {
    const Complex difference{a.re - b.re, a.im - b.im};
    a = {a.re + b.re, a.im + b.im};
    b = {difference.re * w.re + difference.im * w.im, difference.im * w.re - difference.re * w.im};
  }

  CRYPTOSWEEP_HOST_DEVICE Complex times_i() const { return {-im, re}; }
  CRYPTOSWEEP_HOST_DEVICE void add_product(const Complex& a, const Complex& b) {
    re = re + a.re * b.re - a.im * b.im;
    im = im + a.re * b.im + a.im * b.re;
  }

  Real re;
  Real im;
};

}  // namespace cryptosweep::ring
