#pragma once

#include "kernels/groups/group.hpp"

namespace cryptosweep::groups {

/// The fingerprints of start, start + step, and so on. A group with a quicker way specializes it.
template <class G>
class Walk {
  using Element = typename G::Element;

 public:
  Walk(const G& group, Element start, Element step) : group_(group), at_(std::move(start)), step_(std::move(step)) {
    group_.normalize({&step_, 1});
  }

  /// Whether its steps cost a fraction of those of other walks in the group.
  bool is_fast() const { return false; }

  void next(std::span<u64> fingerprints) {
    batch_.resize(fingerprints.size());
    for (Element& each : batch_) {
      std::swap(each, at_);
      group_.add(at_, each, step_);
    }
    group_.normalize(batch_);
    for (u64 i = 0; i < batch_.size(); ++i) fingerprints[i] = group_.fingerprint(batch_[i]);
  }

 private:
  G group_;
  Element at_;
  Element step_;
  std::vector<Element> batch_;
};

}  // namespace cryptosweep::groups
