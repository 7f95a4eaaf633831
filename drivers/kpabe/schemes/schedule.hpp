#pragma once

#include "drivers/kpabe/schemes/objects.hpp"

namespace cryptosweep::kpabe {

/// Spreads a circuit's subtrees over the ranks. A wire belongs to the rank that holds its attribute's
/// row, so only second operands ever change hands.
struct Schedule {
  struct Transfer {
    u64 wire;
    u64 from;
    u64 to;
  };

  Schedule(const Circuit& circuit, const Communicator& comm, u64 attributes);

  std::vector<u64> owners;
  /// First operands that their owner makes while the second is made elsewhere, and hands over to itself.
  std::vector<bool> is_deferred;
  /// The subtrees of one round depend on earlier rounds alone, so the ranks work on them side by side.
  std::vector<std::vector<Transfer>> rounds;
};

/// Rank `from`'s row of `count` polynomials, in the memory of `engine` on every rank.
ring::Row broadcast(const Communicator& comm, const ring::Engine& engine, const ring::Row& row, u64 count, u64 from);

}  // namespace cryptosweep::kpabe
