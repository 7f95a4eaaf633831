#include "drivers/peers/common/foreign.hpp"
#include "drivers/peers/common/ntt.hpp"

namespace cryptosweep::peers {

const harness::Registration tfhe_ntt(ntt_experiment("tfhe-ntt", "tfhe-ntt",
                                                    [](const harness::Run&) { return foreign_primitive; }));

}  // namespace cryptosweep::peers
