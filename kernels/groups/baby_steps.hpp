#pragma once

#include <vector>

#include "kernels/core/block.hpp"

namespace cryptosweep::groups {

/// Finds a step's number from its fingerprint. It keeps 40 bits of each, so a find must be checked.
class BabySteps {
 public:
  static constexpr u64 max_steps = (u64{1} << 24) - 1;

  u64 size() const { return size_; }
  void reserve(u64 steps);
  /// Adds the next step, which must have been reserved.
  void add(u64 fingerprint) { insert(tag_of(fingerprint) | ++size_); }
  void prefetch(u64 fingerprint) const { __builtin_prefetch(&slots_[tag_of(fingerprint) >> shift_]); }

  /// Calls found(number), counting from 0, for each step that may have that fingerprint.
  template <class Found>
  void find(u64 fingerprint, const Found& found) const {
    const u64 tag = tag_of(fingerprint);
    for (u64 slot = tag >> shift_; slots_[slot] != 0; slot = (slot + 1) & (slots_.size() - 1))
      if ((slots_[slot] & ~max_steps) == tag) found((slots_[slot] & max_steps) - 1);
  }

 private:
  static u64 tag_of(u64 fingerprint) { return fingerprint * 0x9e3779b97f4a7c15 & ~max_steps; }
  void insert(u64 entry);

  std::vector<u64> slots_;
  u64 shift_ = 0;
  u64 size_ = 0;
};

}  // namespace cryptosweep::groups
