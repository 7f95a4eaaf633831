#pragma once

#include "kernels/ring/engine.hpp"
#include "kernels/ring/transform.hpp"

namespace cryptosweep::ring {

class NafTransform;

/// The engine on OpenMP's threads. Every call has finished on return, and threads may share it.
class CpuEngine final : public Engine {
 public:
  CpuEngine(const Ring& ring, const CpuKernels& cpu_kernels, Exactness exactness = Exactness::checked);
  CpuEngine(const Ring& ring, Backend backend, Exactness exactness = Exactness::checked)
      : CpuEngine(ring, cpu_kernels_for(backend, ring.n), exactness) {}

  Exactness exactness() const override { return exactness_; }
  const Transform& transform() const { return transform_; }

  Row row(u64 count) const override;
  Row uniform(u64 count, const Prg& coins, u64 stream) const override;
  Row gaussian(u64 count, const GaussianTable& table, const Prg& coins, u64 stream) const override;
  void combine(const Row& out, const std::vector<Term>& terms) const override;
  std::unique_ptr<Multiplier> multiplier(const std::vector<Row>& rows, Digits digits) const override;
  Row unpack(const u8* bytes, u64 count, u32 bits) const override;
  void pack(const Row& row, u32 bits, std::function<u8*(u64 bytes)> destination) const override;

  /// The digit matrix from its other side: out[h] = the sum over j of weights[j] * digit_h(decomposed[j]).
  void weigh_digits(const Row& weights, const Row& decomposed, Digits digits, const Row& out) const;
  /// The one polynomial that is the sum over j of a[j] * b[j]. Small coefficients make it quicker.
  Row dot(const Row& a, const Row& b) const;
  /// A sum of many dot products, whose rows are made on demand, by any thread and perhaps twice.
  struct Dots {
    u64 count;
    u64 terms;           ///< in all of them, or more
    u32 a_bits;          ///< at most ring().bits + 1
    u32 typical_b_bits;  ///< only the speed depends on it
    std::function<std::pair<Row, Row>(u64)> rows;
  };
  Row sum_of(const Dots& dots) const;
  /// a - b over the integers, for sum_of alone. Either may be empty, for zero.
  Row unreduced_difference(const Row& a, const Row& b, u64 count) const;
  /// The bits of the widest coefficient, with its sign.
  u32 significant_bits(const Row& row) const;

  /// Makes a polynomial from each n integers, whose absolute values are below 2^50.
  Row from_integers(std::span<const double> coefficients) const;
  /// The centred coefficients, rounded to doubles.
  std::vector<double> to_reals(const Row& row) const;

 private:
  Exactness exactness_;
  Transform transform_;
  std::shared_ptr<const NafTransform> naf_;  ///< null where NafMultiplier cannot serve
};

}  // namespace cryptosweep::ring
