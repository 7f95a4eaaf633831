#include "kernels/bigint/facct_lanes.hpp"

namespace cryptosweep::bigint {

u64 facct_trials_avx512(const FacctBatch& batch, i64* out) { return FacctLanes<Zmm, 8>::trials(batch, out); }

}  // namespace cryptosweep::bigint
