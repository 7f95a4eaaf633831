#pragma once

#include <functional>
#include <vector>

#include "kernels/core/block.hpp"

namespace cryptosweep {

/// The ranks that share an object, for a scheme that knows no MPI; by default, one. Each holds a range of the
/// object's items, and all make the same calls.
struct Communicator {
  u64 owner_of(u64 item, u64 items) const { return ((item + 1) * size - 1) / items; }
  u64 first_of(u64 member, u64 items) const { return member * items / size; }

  u64 rank = 0;
  u64 size = 1;
  /// Gives every rank the bytes of rank `from`.
  std::function<void(std::vector<u8>& bytes, u64 from)> broadcast = nullptr;
  /// Gives every rank the bytes of all, in order.
  std::function<std::vector<u8>(const std::vector<u8>&)> gather = nullptr;
};

}  // namespace cryptosweep
