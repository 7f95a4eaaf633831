#pragma once

// The Miller loop of the optimal ate pairing in vector lanes, in two halves. First each lane walks one point of G2, and
// leaves its lines in a table. Then the lines are evaluated at points of G1 and multiplied, by lanes that need not be
// the same. The values are right up to factors in proper subfields, which the final exponentiation removes.

#include "kernels/core/secrets.hpp"
#include "kernels/lanes/points.hpp"
#include "kernels/lanes/tower.hpp"

namespace cryptosweep::lanes {

/// A line through a multiple T of Q is its tangent, or a chord to Q, -Q, psi(Q) or -psi^2(Q).
enum class MillerStep : u8 { tangent, plus, minus, plus_image, minus_second_image };

/// What the loop needs of a curve.
struct MillerLoop {
  Tower tower;
  bool is_m_twist;
  Fp2 three_b;  ///< of the twist y^2 = x^3 + b
  Fp2 psi_x;    ///< psi(x, y) = (psi_x x^p, psi_y y^p)
  Fp2 psi_y;
  bool is_negative;  ///< whether T starts at -Q
  std::vector<MillerStep> steps;

  const Field& field() const { return field_of(three_b); }
};

/// Points (x, y) of G1 as the lines take them. Both parts are 0 for the point zero.
struct LineArguments {
  Fp minus_x_over_y;
  Fp over_y;
};
SecretVector<LineArguments> line_arguments(std::span<const Jacobian<Fp>> ps);

/// The numbers of a point among the arguments, and of one in a table. Numbers count through each vector's lanes in
/// turn.
struct PairOfPoints {
  u64 p;
  u64 q;
};

class LineTable {
 public:
  /// Room for so many points. Monic lines are quicker to use, but each step of a call to fill() then has an inversion.
  LineTable(const MillerLoop& loop, u64 points, bool is_monic);
  /// Finds the lines of the vectors of points from the number `first` on. Threads may fill different vectors.
  void fill(u64 first, std::span<const Jacobian<Fp2>> qs);

  /// The memory that each point takes in a table of monic lines.
  static u64 bytes_a_point(const MillerLoop& loop) {
    return loop.steps.size() * 4 * loop.field().kernels.limbs * sizeof(u64);
  }

  const MillerLoop& loop() const { return loop_; }
  u64 points() const { return points_; }
  u64 bytes() const { return words_.size() * sizeof(u64); }

  /// Each lane takes a run of `terms` pairs, and gets the product of their Miller values.
  Fp12 product_in_each_lane(std::span<const LineArguments> ps, std::span<const PairOfPoints> pairs, u64 terms) const;

  /// One product, of which each lane takes a run of the steps. So no lane idles, and few squares are taken in lanes.
  /// The product is what Horner's rule gives: for each lane in turn, square so often and multiply by its factor.
  struct Pieces {
    Fp12 factors;
    PerLane<u64> squares;
  };
  Pieces one_product(std::span<const LineArguments> ps, std::span<const PairOfPoints> pairs) const;

 private:
  /// The words of one number in all lanes, and of one line.
  u64 number_words() const { return loop_.field().kernels.limbs * loop_.field().lanes(); }
  u64 line_words() const { return (is_monic_ ? 4 : 6) * number_words(); }
  /// Where a point's line starts. Every step past the last has the line 1.
  u64 place_of(u64 step, u64 point) const;
  /// Stores the line a y - b x w + c w^3, for the vector of points that starts at `point`.
  void put(u64 step, u64 point, const Fp2* a, const Fp2& b, const Fp2& c);
  void walk_affine(u64 first, std::span<const Affine<Fp2>> qs);
  void walk_projective(u64 point, const Affine<Fp2>& q);
  /// Multiplies each lane by the line of its own step and pair.
  void multiply(Fp12& f, std::span<const LineArguments> ps, const PerLane<u64>& steps,
                const PerLane<PairOfPoints>& pairs) const;

  const MillerLoop& loop_;
  u64 points_;
  u64 vectors_;
  bool is_monic_;
  SecretVector<u64> words_;
};

}  // namespace cryptosweep::lanes
