#include "kernels/bigint/facct_lanes.hpp"

namespace cryptosweep::bigint {

u64 facct_trials_avx2(const FacctBatch& batch, i64* out) { return FacctLanes<Xmm, 4>::trials(batch, out); }

}  // namespace cryptosweep::bigint
