#include "drivers/fentec/schemes/vectors.hpp"

#include "kernels/groups/discrete_log.hpp"

namespace cryptosweep::fentec {

i64 checked_discrete_log_bound(i128 result_bound) {
  require(result_bound <= groups::max_discrete_log, "results reach ", format_value(result_bound),
          ", and a logarithm finds at most 2^52; lower bound or length");
  return static_cast<i64>(result_bound);
}

}  // namespace cryptosweep::fentec
