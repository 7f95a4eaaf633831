#include "kernels/garble/half_gates_lanes.hpp"

namespace cryptosweep::garble {

// A gate often waits for the one before it, and four registers would leave the AES units idle meanwhile.
const HalfGateKernels half_gates_vaes = half_gate_kernels<Ymm, Keying::fixed, 8>;

}  // namespace cryptosweep::garble
