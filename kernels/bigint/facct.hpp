#pragma once

#include "kernels/bigint/integer.hpp"

namespace cryptosweep::bigint {

/// Samples integers z with probability proportional to 2^(-z^2 / k^2), for any k >= 1 (Zhao, Steinfeld and Sakzad,
/// "FACCT", 2018). Every trial does the same work, and their number does not depend on the result.
class Facct {
 public:
  /// The standard deviation at k = 1.
  static constexpr double unit_deviation = 0.8493218002880191;

  /// The draws of one stream below 2^62. The distribution and the coins must outlive it.
  class Stream {
   public:
    Stream(const Facct& facct, const Prg& coins, u64 stream)
        : facct_(facct), coins_(coins), stream_(2 * stream), low_words_(coins, 2 * stream + 1) {}

    void next(Integer& z);
    /// The next draw as a word, if largest() fits a word.
    i64 next();

   private:
    /// Trials are made in batches, so that their polynomials are evaluated side by side.
    static constexpr u64 batch = 32;
    struct Trial {
      u64 x;
      u64 y;
      bool is_negative;
    };

    Trial next_accepted();
    void refill();

    const Facct& facct_;
    const Prg& coins_;
    u64 stream_;
    WordStream low_words_;
    u64 batches_ = 0;
    std::array<Trial, batch> accepted_{};
    u64 accepted_count_ = 0;
    u64 taken_ = 0;
  };

  explicit Facct(Integer k);
  /// The narrowest distribution with at least that standard deviation.
  static Facct at_least(double deviation);

  /// The bound on a draw's absolute value.
  Integer largest() const { return 11 * k_; }
  Integers draw(u64 count, const Prg& coins, u64 stream) const;
  /// The same draws, in vectors if k is below 2^32 and the coins' back end is not the portable one.
  /// Throws BadInput unless largest() fits a word.
  void draw(std::span<i64> out, const Prg& coins, u64 stream) const;

 private:
  Integer k_;
  u64 low_bits_;  ///< the low bits of a draw, which do not affect its acceptance
  u64 top_;       ///< k without those bits, rounded up
};

}  // namespace cryptosweep::bigint
