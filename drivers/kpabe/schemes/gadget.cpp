#include "drivers/kpabe/schemes/gadget.hpp"

#include <cmath>

namespace cryptosweep::kpabe {

GadgetSampler::GadgetSampler(double base, std::vector<double> q) : base_(base), q_(std::move(q)) {
  for (u64 i = 0; i < q_.size(); ++i) {
    const auto left = static_cast<double>(q_.size() - i);
    d_.push_back(((i > 0 ? d_.back() : 0) + q_[i]) / base);
    l_.push_back(std::sqrt(base * (1 + 1 / left) + (i == 0 ? 1 : 0)));
    h_.push_back(std::sqrt(base * (1 - 1 / left)));
  }
}

void GadgetSampler::sample(std::span<const double> u, GaussianStream& random, std::span<double> z) const {
  const u64 k = q_.size();
  const std::span<double> c = z;  // each is read before its z is written
  constexpr double r = GaussianStream::smoothing;
  double w = r * random.normal();
  double below = 0;
  for (u64 i = 0; i < k; ++i) {
    const double next = i + 1 < k ? r * random.normal() : 0;
    below = c[i] = (below + u[i] - (l_[i] * w + h_[i] * next)) / base_;  // less the perturbation p_i
    w = next;
  }
  const double last = random.integer(-c[k - 1] / d_[k - 1], r / d_[k - 1]);
  below = 0;
  for (u64 i = 0; i < k; ++i) {
    const double y = i + 1 < k ? random.near(-c[i] - last * d_[i]) : 0;
    z[i] = u[i] + q_[i] * last + base_ * y - below;
    below = y;
  }
}

}  // namespace cryptosweep::kpabe
