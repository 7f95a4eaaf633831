#include "kernels/ring/naf_multiplier.hpp"

#include <algorithm>

#include "kernels/core/errors.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/ring/cpu_multiplier.hpp"
#include "kernels/ring/spectra.hpp"

namespace cryptosweep::ring {
namespace {

/// One chunk of a tile's limbs stays in the first-level cache, where it serves this many columns.
constexpr u64 tile_limb_bytes = 12 << 10;
constexpr u64 tile_columns = 8;
/// With fewer, moving the sums would cost more than the cache saves.
constexpr u64 min_tile_pairs = 4;

}  // namespace

NafMultiplier::NafMultiplier(const CpuEngine& engine, const NafTransform& transform, std::vector<Row> rows,
                             Digits digits)
    : engine_(engine), transform_(transform), rows_(std::move(rows)), digits_(digits) {
  require_factors(engine.ring(), rows_, digits, digits.count);
  require(!rows_.empty(), "a product needs a row");
  limbs_ = limbs_for(Exactness::checked, engine.ring().n, digits.count, digits, engine.ring().bits);
  lefts_ = static_cast<u32>(rows_.size()) * limbs_.count;

  // Bit 0 is no digit and always zero, so it can fill up the first pair.
  const u64 pairs = ceil_div(digits.count, 2);
  const u64 chunk = transform.chunk_bytes();
  const u64 tiles = ceil_div(
      pairs, std::clamp<u64>(tile_limb_bytes / (2 * chunk * lefts_), min_tile_pairs, NafAccumulation::max_pairs));
  const Interleaved starts(transform, lefts_);
  const u64 tile_bytes = Interleaved(transform, 2 * ceil_div(pairs, tiles) * lefts_).bytes;
  memory_ = aligned_buffer<u8>(tiles * tile_bytes + starts.bytes);
  start_ = {memory_.get() + tiles * tile_bytes, starts.stride};
  std::vector<std::pair<u64, u32>> places;  // each term's tile, and its place there
  for (u64 tile = 0; tile < tiles; ++tile) {
    const auto count = static_cast<u32>(pairs * (tile + 1) / tiles - pairs * tile / tiles);
    tiles_.push_back({static_cast<u32>(places.size()) + 1 - digits.count % 2,
                      count,
                      {memory_.get() + tile * tile_bytes, Interleaved(transform, u64{2} * count * lefts_).stride}});
    for (u32 term = 0; term < 2 * count; ++term) places.emplace_back(tile, term);
  }
  parallel_for(places.size() * rows_.size(), [&](u64 task) {
    const auto [tile, term] = places[task / rows_.size()];
    transform_limbs(tiles_[tile], term, task % rows_.size());
  });
  parallel_for(transform.spectrum_bytes() / chunk, [&](u64 c) {
    u8* out = start_.first_chunk + c * start_.stride;
    std::fill_n(out, lefts_ * chunk, 0);
    for (const Tile& tile : tiles_)
      transform.kernels().subtract_excess(tile.limbs.first_chunk + c * tile.limbs.stride, lefts_, tile.pairs, out);
  });
}

void NafMultiplier::transform_limbs(const Tile& tile, u32 term, u32 row) const {
  const u32 bit = tile.first_bit + term;
  // Winograd's sums are as accurate as plain ones only if limbs and digits are of one size.
  const double scale = bit == 0 ? 0 : 1 / limbs_.largest();
  u8* work = scratch(transform_.spectrum_bytes());
  for (u32 l = 0; l < limbs_.count; ++l)
    transform_.kernels().forward_limb(
        transform_.twiddles(), {engine_.ring(), limbs_, rows_[row].poly(bit == 0 ? 0 : bit - 1), nullptr, l}, scale,
        member(transform_, tile.limbs, (term / 2 * lefts_ + row * limbs_.count + l) * 2 + term % 2), work);
}

void NafMultiplier::multiply(const Row& decomposed, const std::vector<Output>& outputs) {
  if (try_multiply(decomposed, outputs)) return;
  CpuMultiplier(engine_, rows_, engine_.ring().bits, digits_, CpuMultiplier::Over::digits)
      .multiply(decomposed, outputs);
}

bool NafMultiplier::try_multiply(const Row& decomposed, const std::vector<Output>& outputs) const {
  const u64 count = decomposed.count;
  const std::vector<Recombination> jobs =
      recombinations_of(engine_.ring(), outputs, rows_.size(), count, limbs_, digits_.count);
  const u64 threads = available_threads();
  const u64 shares = std::min(count, threads * ceil_div(count, threads * tile_columns));
  std::atomic<bool> is_exact = true;
  parallel_for(shares, [&](u64 share) {
    const u64 first = count * share / shares;
    if (!make_outputs(decomposed.slice(first, count * (share + 1) / shares - first), first, jobs)) is_exact = false;
  });
  return is_exact;
}

bool NafMultiplier::make_outputs(const Row& columns, u64 first, const std::vector<Recombination>& jobs) const {
  const Ring& ring = engine_.ring();
  const NafKernels& kernels = transform_.kernels();
  const NafTwiddles& twiddles = transform_.twiddles();
  const u64 limb_bytes = limbs_.count * transform_.spectrum_bytes();
  const Interleaved tile_layout(transform_, 2 * columns.count * std::ranges::max(tiles_, {}, &Tile::pairs).pairs);
  const Interleaved sums_layout(transform_, columns.count * lefts_);
  const u64 code_words = 2 * ring.poly_words();
  u8* work = scratch(transform_.spectrum_bytes() + limb_bytes + tile_layout.bytes + sums_layout.bytes +
                     columns.count * code_words * sizeof(u32));
  auto* limbs = reinterpret_cast<double*>(work + transform_.spectrum_bytes());
  u8* tile_memory = work + transform_.spectrum_bytes() + limb_bytes;
  const Spectrum sums{tile_memory + tile_layout.bytes, sums_layout.stride};
  auto* codes = reinterpret_cast<u32*>(sums.first_chunk + sums_layout.bytes);

  for (u64 b = 0; b < columns.count; ++b) kernels.encode(ring, columns.poly(b), codes + b * code_words);
  for (const Tile& tile : tiles_) {
    const u32 terms = 2 * tile.pairs;
    const Spectrum digits{tile_memory, Interleaved(transform_, columns.count * terms).stride};
    for (u64 b = 0; b < columns.count; ++b)
      for (u32 t = 0; t < terms; ++t)
        kernels.forward_digit(twiddles, codes + b * code_words, tile.first_bit + t,
                              member(transform_, digits, b * terms + t), work);
    kernels.accumulate(twiddles, {tile.limbs, digits, sums, &tile == tiles_.data() ? &start_ : nullptr, lefts_,
                                  static_cast<u32>(columns.count), tile.pairs});
  }

  bool is_exact = true;
  for (u64 b = 0, sum = 0; b < columns.count; ++b)
    for (const Recombination& job : jobs) {
      for (u64 l = 0; l < limbs_.count; ++l)
        kernels.inverse(twiddles, member(transform_, sums, sum++), limbs_.largest(), limbs + l * ring.n, work);
      is_exact &=
          engine_.transform().cpu_kernels().recombine(ring, advanced_by(job, (first + b) * ring.poly_words(), limbs));
    }
  return is_exact;
}

}  // namespace cryptosweep::ring
