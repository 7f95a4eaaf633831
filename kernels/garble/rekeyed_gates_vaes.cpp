#include "kernels/garble/half_gates_lanes.hpp"

namespace cryptosweep::garble {

const HalfGateKernels rekeyed_gates_vaes = half_gate_kernels<Ymm, Keying::per_row>;

}  // namespace cryptosweep::garble
