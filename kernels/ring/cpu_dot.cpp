// Sums of general products. One factor is cut into digits and the other into limbs, and the spectra
// of every digit times every limb are summed over all the terms before anything is transformed back.

#include <algorithm>
#include <optional>

#include "kernels/core/errors.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/ring/cpu_engine.hpp"
#include "kernels/ring/spectra.hpp"

namespace cryptosweep::ring {
namespace {

constexpr u64 tile_terms = 6;
/// Narrow enough that limbs can be put together by combine.
constexpr u32 max_dot_limb_bits = 24;

class DotSums {
 public:
  DotSums(const CpuEngine& engine, const CpuEngine::Dots& dots, Exactness exactness)
      : engine_(engine),
        ring_(engine.ring()),
        transform_(engine.transform()),
        terms_(dots.terms),
        digits_(cheapest_digits(exactness, ring_.n, terms_, dots.a_bits, dots.typical_b_bits)),
        limb_bits_(std::min(max_dot_limb_bits, max_limb_bits(exactness, ring_.n, terms_, digits_))),
        threads_(available_threads()) {
    require(limb_bits_ > 0, "a sum of ", terms_, " products is too long to be exact at n=", ring_.n);
    parallel_for(dots.count, [&](u64 i) {
      const auto [a, b] = dots.rows(i);
      add(threads_[threads_.size() == 1 ? 0 : omp_get_thread_num()], a, b);
    });
  }

  /// The sum, or nothing if the rounding cannot be trusted.
  std::optional<Row> total() const {
    const u32 limbs = std::ranges::max(threads_, {}, &Own::limbs).limbs;
    if (limbs == 0) return engine_.sum(1, {});
    const Row parts = engine_.row(limbs);
    const double largest = static_cast<double>(terms_ * ring_.n * (u64{1} << limb_bits_));
    const Recombination job = bind_output(recombination_of(ring_, digits_, largest), {parts});
    std::atomic<bool> is_exact = true;
    parallel_for(limbs, [&](u64 l) {
      const u64 n = ring_.n;
      u8* work = scratch(transform_.spectrum_bytes() + (digits_.count + 1) * n * sizeof(double));
      auto* one = reinterpret_cast<double*>(work + transform_.spectrum_bytes());
      double* all = one + n;
      std::fill_n(all, digits_.count * n, 0);
      for (const Own& own : threads_)
        for (u64 h = 0; h < digits_.count && l < own.limbs; ++h) {
          transform_.kernels().inverse(transform_.twiddles(), member(transform_, own.sums, l * digits_.count + h), one,
                                       work);
          std::transform(one, one + n, all + h * n, all + h * n, std::plus());
        }
      if (!transform_.cpu_kernels().recombine(ring_, advanced_by(job, l * ring_.poly_words(), all))) is_exact = false;
    });
    if (!is_exact) return std::nullopt;
    for (u64 l = limbs - 1; l-- > 0;)
      engine_.combine(parts.slice(l, 1), {{parts.slice(l, 1)}, {parts.slice(l + 1, 1), 1 << limb_bits_}});
    return parts.slice(0, 1);
  }

 private:
  /// One thread's sums, of which those of the first `limbs` have been begun.
  struct Own {
    std::shared_ptr<u8> memory;
    Spectrum sums{};
    u32 limbs = 0;
  };

  void add(Own& own, const Row& a, const Row& b) const {
    require(a.count == b.count, "a dot product needs rows of one length");
    if (!own.memory) {
      const Interleaved layout(transform_, digits_.count * ceil_div(ring_.bits, limb_bits_));
      own.memory = aligned_buffer<u8>(layout.bytes);
      own.sums = {own.memory.get(), layout.stride};
    }
    const Digits limbs = Digits::balanced(limb_bits_, engine_.significant_bits(b));
    const Interleaved lefts(transform_, tile_terms * digits_.count);
    const Interleaved rights(transform_, tile_terms * limbs.count);
    u8* work = scratch(transform_.spectrum_bytes() + lefts.bytes + rights.bytes);
    const Spectrum left{work + transform_.spectrum_bytes(), lefts.stride};
    const Spectrum right{left.first_chunk + lefts.bytes, rights.stride};
    const TransformKernels& kernels = transform_.kernels();
    for (u64 tile = 0, tiles = ceil_div(a.count, tile_terms); tile < tiles; ++tile) {
      const u64 first = a.count * tile / tiles;
      const auto terms = static_cast<u32>(a.count * (tile + 1) / tiles - first);
      for (const auto& [row, cut, out] : {std::tie(a, digits_, left), std::tie(b, limbs, right)})
        for (u64 t = 0; t < terms; ++t)
          for (u32 h = 0; h < cut.count; ++h)
            kernels.forward(transform_.twiddles(), {ring_, cut, row.poly(first + t), nullptr, h},
                            member(transform_, out, u64{h} * terms + t), work);
      const u32 begun = std::min(own.limbs, limbs.count);
      if (begun > 0)
        kernels.accumulate(transform_.twiddles(), {left, right, own.sums, digits_.count, begun, terms, false});
      if (begun < limbs.count)
        kernels.accumulate(transform_.twiddles(), {left, member(transform_, right, u64{begun} * terms),
                                                   member(transform_, own.sums, u64{begun} * digits_.count),
                                                   digits_.count, limbs.count - begun, terms, true});
      own.limbs = std::max(own.limbs, limbs.count);
    }
  }

  const CpuEngine& engine_;
  const Ring& ring_;
  const Transform& transform_;
  u64 terms_;
  Digits digits_;
  u32 limb_bits_;
  std::vector<Own> threads_;
};

}  // namespace

Row CpuEngine::sum_of(const Dots& dots) const {
  std::optional<Row> total = DotSums(*this, dots, exactness_).total();
  if (!total && exactness_ == Exactness::checked) total = DotSums(*this, dots, Exactness::proved).total();
  require<std::logic_error>(total.has_value(), "a product broke its proved bound");
  return *total;
}

Row CpuEngine::dot(const Row& a, const Row& b) const {
  require(a.count == b.count && a.count > 0, "a dot product needs rows of one length");
  const u64 pieces = std::min(a.count, available_threads());
  return sum_of({pieces, a.count, significant_bits(a), significant_bits(b), [&](u64 i) {
                   const u64 first = a.count * i / pieces;
                   const u64 count = a.count * (i + 1) / pieces - first;
                   return std::pair(a.slice(first, count), b.slice(first, count));
                 }});
}

}  // namespace cryptosweep::ring
