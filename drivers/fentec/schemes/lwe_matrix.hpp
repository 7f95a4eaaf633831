#pragma once

#include <functional>

#include "drivers/fentec/schemes/fingerprint.hpp"
#include "kernels/bigint/limb_rows.hpp"
#include "kernels/core/communicator.hpp"

namespace cryptosweep::fentec {

/// The public matrix A, of m rows and n columns. It is expanded from a seed a tile at a time, and never stored.
/// Each rank works on a run of the tiles, and holds what belongs to their rows.
class LweMatrix {
 public:
  static constexpr u64 tile_rows = 256;

  struct Tile {
    u64 first;  ///< its first row
    u64 rows;
    u64 local_row;  ///< that row's index among this rank's
  };

  /// Throws BadInput if n is below Fingerprint::entries.
  LweMatrix(u64 m, u64 n, const bigint::Integer& q, Block seed, Backend backend, Communicator comm);

  u64 local_rows() const { return row_of_tile(comm_.rank + 1) - row_of_tile(comm_.rank); }
  const bigint::ResidueCodec& residues() const { return residues_; }
  std::string label() const;
  /// Stores the seed, or checks it.
  void visit(Archive& archive) const;

  bigint::LimbRows zeros(u64 rows, u64 columns) const { return {rows, columns, residues_.modulus, backend_}; }
  /// Writes row `row` of A to row `to` of `out`.
  void expand(u64 row, bigint::LimbRows& out, u64 to) const { out.draw(to, expander_, row); }
  bigint::LimbRows expanded(const Tile& tile) const;

  /// Calls `work` on this rank's tiles, on its threads.
  void for_tiles(const std::function<void(const Tile&)>& work) const;
  /// The sums mod q of what `add` adds to `count` zeros, over the tiles of all ranks.
  bigint::Integers sum_over_tiles(u64 count, const std::function<void(const Tile&, bigint::Integers&)>& add) const;

 private:
  u64 row_of_tile(u64 rank) const { return std::min(m_, ceil_div(m_, tile_rows) * rank / comm_.size * tile_rows); }
  Tile tile_at(u64 index) const;

  u64 m_;
  u64 n_;
  bigint::ResidueCodec residues_;
  Prg expander_;
  Backend backend_;
  Communicator comm_;
};

}  // namespace cryptosweep::fentec
