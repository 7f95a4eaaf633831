#include "kernels/bigint/facct_lanes.hpp"

namespace cryptosweep::bigint {

u64 facct_trials_vaes(const FacctBatch& batch, i64* out) { return FacctLanes<Ymm, 4>::trials(batch, out); }

}  // namespace cryptosweep::bigint
