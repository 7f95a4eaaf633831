#include "kernels/ring/cpu_multiplier.hpp"

#include <algorithm>

#include "kernels/core/errors.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/ring/spectra.hpp"

namespace cryptosweep::ring {
namespace {

/// A tile is this many digit polynomials each way. Half or twice as many made little difference.
constexpr u64 tile_terms = 8;
constexpr u64 tile_outputs = 8;
static_assert(tile_terms <= Accumulation::max_terms);

}  // namespace

void require_factors(const Ring& ring, const std::vector<Row>& rows, Digits digits, u64 terms) {
  require(terms > 0 && u64{digits.count - 1} * digits.bits < ring.bits, "there are too many digits, or none");
  for (const Row& row : rows) require(row.count >= terms, "a row is shorter than the digit matrix");
}

std::vector<Recombination> recombinations_of(const Ring& ring, const std::vector<Output>& outputs, u64 rows, u64 count,
                                             Digits limbs, double digit_sum) {
  require(outputs.size() == rows &&
              std::ranges::all_of(outputs, [&](const Output& output) { return output.out.count == count; }),
          "the rows of a product do not fit together");
  std::vector<Recombination> jobs;
  jobs.reserve(rows);
  for (const Output& output : outputs)
    jobs.push_back(bind_output(recombination_of(ring, limbs, digit_sum * ring.n), output));
  return jobs;
}

struct CpuMultiplier::Product {
  Row decomposed;
  Row prepared;
  std::vector<Recombination> jobs;
};

CpuMultiplier::CpuMultiplier(const CpuEngine& engine, std::vector<Row> rows, u32 bits, Digits digits, Over over)
    : engine_(engine),
      transform_(engine.transform()),
      rows_(std::move(rows)),
      bits_(bits),
      digits_(digits),
      over_(over),
      terms_(over == Over::digits ? digits.count : rows_.at(0).count) {
  require_factors(engine.ring(), rows_, digits, terms_);
  transform_limbs(engine.exactness());
}

CpuMultiplier::Share CpuMultiplier::terms_of(u64 tile) const {
  const u64 first = terms_ * tile / tiles_.size();
  return {first, static_cast<u32>(terms_ * (tile + 1) / tiles_.size() - first)};
}

void CpuMultiplier::transform_limbs(Exactness exactness) {
  const Ring& ring = engine_.ring();
  exactness_ = exactness;
  limbs_ = limbs_for(exactness, ring.n, terms_, digits_, bits_);
  tiles_.resize(ceil_div(terms_, tile_terms));
  const u64 tile_bytes = Interleaved(transform_, lefts() * ceil_div(terms_, tiles_.size())).bytes;
  memory_ = aligned_buffer<u8>(tiles_.size() * tile_bytes);
  std::vector<std::pair<u64, u32>> places;  // each term's tile, and its place there
  for (u64 tile = 0; tile < tiles_.size(); ++tile) {
    const u32 count = terms_of(tile).count;
    tiles_[tile] = {memory_.get() + tile * tile_bytes, Interleaved(transform_, u64{lefts()} * count).stride};
    for (u32 t = 0; t < count; ++t) places.emplace_back(tile, t);
  }
  parallel_for(terms_ * rows_.size(), [&](u64 task) {
    const u64 term = task / rows_.size();
    const u64 v = task % rows_.size();
    const auto [tile, place] = places[term];
    u8* work = scratch(transform_.spectrum_bytes());
    for (u32 l = 0; l < limbs_.count; ++l)
      transform_.kernels().forward(
          transform_.twiddles(), {ring, limbs_, rows_[v].poly(term), nullptr, l},
          member(transform_, tiles_[tile], (v * limbs_.count + l) * terms_of(tile).count + place), work);
  });
}

void CpuMultiplier::multiply(const Row& decomposed, const std::vector<Output>& outputs) {
  const Ring& ring = engine_.ring();
  const u64 count = over_ == Over::digits ? decomposed.count : digits_.count;
  require(over_ == Over::digits || decomposed.count >= terms_, "the rows of a product do not fit together");
  Product product{
      decomposed, decomposed,
      recombinations_of(ring, outputs, rows_.size(), count, limbs_, static_cast<double>(terms_) * digits_.largest())};
  if (digits_.kind != Digits::Kind::balanced) {
    product.prepared = engine_.row(decomposed.count);
    parallel_for(decomposed.count, [&](u64 j) {
      transform_.cpu_kernels().prepare_bits(ring, digits_.kind, decomposed.poly(j), product.prepared.poly(j));
    });
  }

  // Outputs are summed in pairs. Several shares a thread let a quick one help a slow one.
  const u64 threads = available_threads();
  const u64 unit = count >= 2 * threads ? 2 : 1;
  const u64 units = ceil_div(count, unit);
  const u64 shares =
      std::min(units, threads * std::max(ceil_div(count, threads * tile_outputs), threads > 1 ? 8UL : 1));
  std::atomic<bool> is_exact = true;
  parallel_for(shares, [&](u64 share) {
    const u64 first = units * share / shares * unit;
    const u64 end = std::min(count, units * (share + 1) / shares * unit);
    if (!make_outputs(product, {first, static_cast<u32>(end - first)})) is_exact = false;
  });
  if (is_exact) return;
  require<std::logic_error>(exactness_ == Exactness::checked, "a product broke its proved bound");
  transform_limbs(Exactness::proved);
  multiply(decomposed, outputs);
}

bool CpuMultiplier::make_outputs(const Product& product, Share outputs) const {
  const Ring& ring = engine_.ring();
  const TransformKernels& kernels = transform_.kernels();
  const Interleaved tile_layout(transform_, outputs.count * ceil_div(terms_, tiles_.size()));
  const Interleaved sums_layout(transform_, u64{outputs.count} * lefts());
  const u64 limb_bytes = u64{limbs_.count} * ring.n * sizeof(double);
  u8* work = scratch(transform_.spectrum_bytes() + limb_bytes + tile_layout.bytes + sums_layout.bytes);
  auto* limbs = reinterpret_cast<double*>(work + transform_.spectrum_bytes());
  const Spectrum digits{work + transform_.spectrum_bytes() + limb_bytes, tile_layout.stride};
  const Spectrum sums{digits.first_chunk + tile_layout.bytes, sums_layout.stride};

  for (u64 tile = 0; tile < tiles_.size(); ++tile) {
    const Share terms = terms_of(tile);
    for (u64 i = 0; i < u64{outputs.count} * terms.count; ++i) {
      // A polynomial's digits are taken one after another, while it is in the cache.
      const u64 b = over_ == Over::digits ? i / terms.count : i % outputs.count;
      const u64 t = over_ == Over::digits ? i % terms.count : i / outputs.count;
      const u64 j = over_ == Over::digits ? outputs.first + b : terms.first + t;
      const auto h = static_cast<u32>(over_ == Over::digits ? terms.first + t : outputs.first + b);
      kernels.forward(transform_.twiddles(), {ring, digits_, product.decomposed.poly(j), product.prepared.poly(j), h},
                      member(transform_, digits, b * terms.count + t), work);
    }
    kernels.accumulate(transform_.twiddles(),
                       {tiles_[tile], digits, sums, lefts(), outputs.count, terms.count, tile == 0});
  }

  bool is_exact = true;
  for (u64 b = 0, sum = 0; b < outputs.count; ++b)
    for (const Recombination& job : product.jobs) {
      for (u64 l = 0; l < limbs_.count; ++l)
        kernels.inverse(transform_.twiddles(), member(transform_, sums, sum++), limbs + l * ring.n, work);
      is_exact &=
          transform_.cpu_kernels().recombine(ring, advanced_by(job, (outputs.first + b) * ring.poly_words(), limbs));
    }
  return is_exact;
}

}  // namespace cryptosweep::ring
