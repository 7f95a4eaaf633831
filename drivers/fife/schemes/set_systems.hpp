#pragma once

// How likely GVW's random sets are to fail q colluding keys (thesis 5.2.1), as -log2 of the chance.

#include "kernels/core/block.hpp"
#include "kernels/core/errors.hpp"

namespace cryptosweep::fife {

inline constexpr u64 max_colluding_keys = 32;
inline constexpr u64 max_issued_keys = u64{1} << 32;
inline constexpr u64 default_security = 40;
inline constexpr u64 max_security_bits = 256;
inline constexpr u64 max_mask_subset = 512;

inline void require_instances(u64 D, u64 N, u64 t) {
  require(t * D + 1 <= N, "N=", N, " is too small: a key opens tD+1 = ", t * D + 1, " instances");
}

inline void require_masks(u64 S, u64 v) { require(v <= S, "v=", v, " is more than S=", S); }

inline void require_issued(u64 q, u64 issued) {
  require(issued >= q, "issued=", issued, " is fewer than the q=", q, " keys that may collude");
}

/// The exact chance, or the thesis's bound on it.
enum class Estimator : u8 { exact, thesis };

/// Sets drawn from a universe, and how secure that is: (N, t) for intersections, (S, v) for covers.
struct SetChoice {
  u64 universe;
  u64 size;
  double bits;
};

/// The failure where, of q random (tD+1)-subsets of N elements, more than t elements lie in two or more.
/// The thesis's figure is what its appendix A prints, slip included. Throws BadInput unless tD + 1 <= N.
double intersection_bits(Estimator estimator, u64 q, u64 D, u64 N, u64 t);
/// The failure where one of q random v-subsets of S elements lies within the others: exact for one set, times q.
/// Throws BadInput unless v <= S.
double cover_bits(Estimator estimator, u64 q, u64 S, u64 v);

/// What the union bound over all coalitions of q among `issued` keys takes from either figure: log2 C(issued, q).
/// Throws BadInput unless q <= issued.
double coalition_bits(u64 q, u64 issued);

/// The most secure t for this N, or v for this S.
SetChoice best_threshold(Estimator estimator, u64 q, u64 D, u64 N);
SetChoice best_subset_size(Estimator estimator, u64 q, u64 S);
/// The smallest N, or S, that reaches `bits`, with its best t or v. Throws BadInput past the scheme's limits.
SetChoice find_min_instances(Estimator estimator, u64 q, u64 D, double bits);
SetChoice find_min_masks(Estimator estimator, u64 q, double bits);

/// Throws just what find_min_instances would, without the search.
/// find_min_masks needs no such check: the maximum S reaches max_security_bits among max_issued_keys.
void validate_min_instances(Estimator estimator, u64 q, u64 D, double bits);

/// About what find_min_instances and find_min_masks find by the exact chance, at once. For estimates only:
/// N is up to a few times too large for small q and D.
SetChoice guess_min_instances(u64 q, u64 D, double bits);
SetChoice guess_min_masks(u64 q, double bits);
/// About what best_threshold and best_subset_size find. They throw just what those would.
u64 guess_threshold(u64 q, u64 D, u64 N);
u64 guess_subset_size(u64 q, u64 S);

}  // namespace cryptosweep::fife
