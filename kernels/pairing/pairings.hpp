#pragma once

// Many pairings at once, and pairings with points of G2 that are known beforehand. Like miller_sum in groups.hpp, they
// use vector lanes where that pays. Any point may be zero, and none need be normalized. A Miller value is right up to
// a factor that its final exponentiation removes.

#include "kernels/core/secrets.hpp"
#include "kernels/pairing/groups.hpp"

namespace cryptosweep::lanes {
class LineTable;
}

namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing) {

/// The lines of the Miller loops of some points of G2, which are all the work that does not depend on G1. They cost
/// about what one use saves. Copies share the table, which is wiped at the end.
class Lines {
 public:
  /// A point's lines are some sixty times its size, so a long key would take all the memory.
  static constexpr u64 max_bytes = u64{1} << 27;

  Lines() = default;
  /// It stays empty past max_bytes, and where it would gain nothing: for very few points, or without lanes.
  explicit Lines(std::span<const G2> qs);

  /// The points whose lines it has, and its memory.
  u64 size() const;
  u64 bytes() const;
  /// The sum of the Miller values of each ps[i] with the point of the number numbers[i].
  GT miller_sum(std::span<const G1> ps, std::span<const u64> numbers) const;

 private:
  std::shared_ptr<const lanes::LineTable> table_;
};

/// miller_sum(ps, qs), where `lines` are those of qs, or are empty.
GT miller_sum(std::span<const G1> ps, std::span<const G2> qs, const Lines& lines);
inline GT pair(std::span<const G1> ps, std::span<const G2> qs, const Lines& lines) {
  return final_exponentiation(miller_sum(ps, qs, lines));
}

/// The miller_sum of each run of `terms` pairs. A side that has only `terms` points gives them to every run.
SecretVector<GT> miller_each(std::span<const G1> ps, std::span<const G2> qs, u64 terms = 1);
void final_exponentiate_each(std::span<GT> values);

inline SecretVector<GT> pair_each(std::span<const G1> ps, std::span<const G2> qs, u64 terms = 1) {
  SecretVector<GT> values = miller_each(ps, qs, terms);
  final_exponentiate_each(values);
  return values;
}

/// The base's multiple for each scalar. A comb is quicker than lanes, so a prepared base takes its comb.
SecretVector<GT> power_each(const groups::FixedBase<TargetGroup>& base, std::span<const Fr> ks);

}  // namespace cryptosweep::CRYPTOSWEEP_BY_WIDTH(pairing)
