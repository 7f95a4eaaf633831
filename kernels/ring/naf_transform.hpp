#pragma once

#include "kernels/ring/naf_kernels.hpp"
#include "kernels/ring/transform.hpp"

namespace cryptosweep::ring {

/// The tables of NafKernels, for one back end and one n. Safe to share between threads.
class NafTransform {
 public:
  /// That of the back end and the n of `fft`, or null if there are no kernels for them.
  static std::shared_ptr<const NafTransform> beside(const Transform& fft);
  /// `fft` is an FFT whose n the kernels take.
  NafTransform(const NafKernels& kernels, const Transform& fft);

  const NafKernels& kernels() const { return kernels_; }
  const NafTwiddles& twiddles() const { return twiddles_; }
  u64 spectrum_bytes() const { return fft_.spectrum_bytes(); }
  u64 chunk_bytes() const { return u64{8} * kernels_.lanes * sizeof(double); }

 private:
  const NafKernels& kernels_;
  Transform fft_;
  std::shared_ptr<double> table_;
  std::shared_ptr<double> by_lane_;
  NafTwiddles twiddles_;
};

}  // namespace cryptosweep::ring
