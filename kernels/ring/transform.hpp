#pragma once

#include <complex>
#include <memory>
#include <span>
#include <vector>

#include "kernels/ring/cpu_kernels.hpp"

namespace cryptosweep::ring {

/// The tables of one negacyclic transform, for one back end and one n. Safe to share between threads.
class Transform {
 public:
  enum class Kind : u8 { fft, ntt };

  static constexpr u64 max_fft_n = u64{1} << 18;

  /// Throws BadInput unless n is a dimension that Ring takes, or for the FFT a larger one up to max_fft_n.
  Transform(Kind kind, const CpuKernels& cpu_kernels, u64 n);

  Kind kind() const { return kind_; }
  const CpuKernels& cpu_kernels() const { return cpu_kernels_; }
  const TransformKernels& kernels() const { return kind_ == Kind::fft ? cpu_kernels_.fft : cpu_kernels_.ntt; }
  const Twiddles& twiddles() const { return twiddles_; }
  u64 points() const { return kind_ == Kind::fft ? twiddles_.n / 2 : twiddles_.n; }
  u64 spectrum_bytes() const { return points() * kernels().point_bytes; }
  u64 chunk_bytes() const { return u64{4} * kernels().lanes * kernels().point_bytes; }
  /// Each node's twiddle is this power of a primitive root of unity of order 2n.
  std::vector<u64> exponents() const;

 private:
  template <class Number, class TwiddleOf>
  std::pair<const void*, const void*> tabulate(const TwiddleOf& twiddle_of);

  Kind kind_;
  const CpuKernels& cpu_kernels_;
  std::vector<std::shared_ptr<void>> tables_;
  Twiddles twiddles_{};
};

/// The NTT by itself, in place. Values are below ntt_prime on the way in and out. Between forward
/// and inverse they are the polynomial's values at the roots of x^n + 1, in the back end's own order.
class Ntt {
 public:
  Ntt(const CpuKernels& cpu_kernels, u64 n) : tables_(Transform::Kind::ntt, cpu_kernels, n) {}
  void forward(std::span<u32> values) const;
  void inverse(std::span<u32> values) const;

 private:
  Transform tables_;
};

/// A real polynomial's values at one of each conjugate pair of roots of x^n + 1, in a fixed order.
/// It always uses the portable back end, because back ends round differently and these results are not integers.
class Slots {
 public:
  using Values = std::vector<std::complex<double>>;

  explicit Slots(u64 n) : tables_(Transform::Kind::fft, cpu_kernels_portable, n) {}
  Values of(std::span<const double> coefficients) const;
  std::vector<double> coefficients_of(Values slots) const;

 private:
  Transform tables_;
};

}  // namespace cryptosweep::ring
