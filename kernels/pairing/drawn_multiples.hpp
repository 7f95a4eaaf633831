#pragma once

#include <string>

#include "kernels/core/backend.hpp"
#include "kernels/core/secrets.hpp"
#include "kernels/pairing/groups.hpp"
#include "kernels/pairing/lanes.hpp"

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {

/// One scalar times many points of draw_g1 or draw_g2. On avx512, which needs IFMA, the square root, the cofactor and
/// the scalar all run in vector lanes; portable is mcl. Both give the same points. The scalar is wiped at the end.
template <class Point>
class DrawnMultiples {
 public:
  /// Throws Unavailable unless bigint::runs_on(backend).
  DrawnMultiples(Backend backend, const Fr& k);
  DrawnMultiples(const DrawnMultiples&) = delete;
  DrawnMultiples& operator=(const DrawnMultiples&) = delete;
  ~DrawnMultiples() { wipe(k_); }

  /// out[i] = k * draw(tag, messages[i]), normalized.
  void compute(std::string_view tag, std::span<const std::string> messages, std::span<Point> out) const;

 private:
  Fr k_;
  SecretVector<LaneStep> program_;  ///< empty for portable
  LaneCurve curve_{};
  mcl::Fp montgomery_factor_;
};

extern template class DrawnMultiples<G1>;
extern template class DrawnMultiples<G2>;

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
