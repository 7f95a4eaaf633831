#pragma once

// Every CPU back end, from one source. A file that is compiled for an instruction set includes this.

// No function here is called from another file, so it does not matter how vectors would be passed.
#pragma GCC diagnostic ignored "-Wpsabi"

#include "kernels/ring/fft_lanes.hpp"
#include "kernels/ring/ntt_lanes.hpp"

namespace cryptosweep::ring {
namespace {

template <u32 DoubleLanes, u32 WordLanes>
constexpr CpuKernels cpu_kernels_of_lanes{
    .fft = FftLanes<DoubleLanes>::cpu_kernels,
    .ntt = NttLanes<WordLanes>::cpu_kernels,
    .fft_of_reals = FftLanes<DoubleLanes>::of_reals,
    .ntt_in_place = NttLanes<WordLanes>::in_place,
    .inverse_ntt_in_place = NttLanes<WordLanes>::inverse_in_place,
    .recombine =
        [](const Ring& shared_ring, const Recombination& shared_job) {
          // Copies, which no store to the polynomial can change, so that their fields stay in registers.
          const Ring ring = shared_ring;
          const Recombination job = shared_job;
          constexpr u32 run = 4;
          bool is_exact = true;
          for (u32 j = 0; j < ring.n; j += run * DoubleLanes) is_exact &= recombine<DoubleLanes, run>(ring, job, j);
          return is_exact;
        },
    .subtract_unreduced = [](const Ring& ring, const u32* a, const u32* b,
                             u32* out) { subtract_unreduced<WordLanes>(ring, a, b, out); },
    .prepare_bits = [](const Ring& ring, Digits::Kind kind, const u32* poly,
                       u32* prepared) { prepare_bits<WordLanes>(ring, kind, poly, prepared, 0, ring.n); },
    .narrow =
        [](const Ring& ring, u32* poly) {
          extend_sign(ring, poly, ring.bits, 0, ring.n);
          return may_be_out_of_range(ring, poly, 0, ring.n);
        },
    .significant_bits =
        [](const Ring& ring, const u32* poly) {
          const u32* top = poly + u64{ring.words - 1} * ring.n;
          for (u32 i = ring.words; i-- > 0;) {
            u32 set = 0;
            for (u64 j = 0; j < ring.n; ++j) set |= poly[u64{i} * ring.n + j] ^ -(top[j] >> 31);
            if (set != 0) return 32 * i + 33 - __builtin_clz(set);
          }
          return 1U;
        },
    .pack = [](const Ring& ring, const u32* poly, u32 bits,
               u8* out) { pack_columns(ring, poly, bits, reinterpret_cast<PackedWord*>(out), 0, ring.n / 32); },
    .unpack =
        [](const Ring& ring, const u8* in, u32 bits, u32* poly) {
          unpack_columns(ring, reinterpret_cast<const PackedWord*>(in), bits, poly, 0, ring.n / 32);
          extend_sign(ring, poly, bits, 0, ring.n);
        },
};

}  // namespace
}  // namespace cryptosweep::ring
