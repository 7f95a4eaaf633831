#include "drivers/peers/common/bls12_381.hpp"
#include "drivers/peers/common/foreign.hpp"

namespace cryptosweep::peers {

const harness::Registration gnark(bls12_381_experiment("gnark-bls12-381", "gnark-crypto", foreign_primitive));

}  // namespace cryptosweep::peers
