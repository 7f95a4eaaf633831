#include "kernels/garble/half_gates_lanes.hpp"

const cryptosweep::garble::HalfGateKernels cryptosweep::garble::half_gates_avx2 = half_gate_kernels<Xmm>;
