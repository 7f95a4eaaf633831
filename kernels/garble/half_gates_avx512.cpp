#include "kernels/garble/half_gates_lanes.hpp"

const cryptosweep::garble::HalfGateKernels cryptosweep::garble::half_gates_avx512 = half_gate_kernels<Zmm>;
