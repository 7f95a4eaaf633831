#pragma once

#include "kernels/garble/half_gates.hpp"

namespace cryptosweep::garble {

inline constexpr u64 max_tile_lanes = 16;

/// A Component as bare arrays, so that files built for one instruction set instantiate no shared template.
struct Program {
  const Block* round_keys;  ///< of the hash's key, which is the first of them
  const Gate* gates;
  const Gate* gates_end;
  const u32* output_slots;
  u32 inputs;
  u32 message;
  u32 outputs;
  void* slots;  ///< 64-byte aligned room for a block per slot and lane of a tile
};

/// One vector back end of run_lanes. A tile has one lane if `count` is 1, else up to max_tile_lanes.
struct HalfGateKernels {
  void (*garble)(const Program& program, const Lane<u8>* lanes, u64 count);
  void (*evaluate)(const Program& program, const Lane<const u8>* lanes, u64 count);
};

extern const HalfGateKernels half_gates_avx2;
extern const HalfGateKernels half_gates_vaes;
extern const HalfGateKernels half_gates_avx512;
/// The kernels for Keying::per_row.
extern const HalfGateKernels rekeyed_gates_avx2;
extern const HalfGateKernels rekeyed_gates_vaes;
extern const HalfGateKernels rekeyed_gates_avx512;

}  // namespace cryptosweep::garble
