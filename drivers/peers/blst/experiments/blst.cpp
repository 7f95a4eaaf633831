#include "drivers/peers/common/bls12_381.hpp"
#include "drivers/peers/common/foreign.hpp"

namespace cryptosweep::peers {

const harness::Registration blst(bls12_381_experiment("blst-bls12-381", "blst", foreign_primitive));

}  // namespace cryptosweep::peers
