#pragma once

#include <string>

#include "kernels/core/block.hpp"

namespace cryptosweep::harness {

/// The MPI calls behind World. They live in a module that only a point with several ranks loads:
/// merely loading an MPI library can take 0.4 s, and a site's MPI then touches nothing else.
class Transport {
 public:
  virtual ~Transport() = default;
  virtual u64 rank() const = 0;
  virtual u64 size() const = 0;
  virtual std::string library() const = 0;
  virtual void barrier() const = 0;
  virtual double max(double local) const = 0;
  virtual u64 sum(u64 local) const = 0;
  virtual void broadcast(u8* bytes, u64 count, u64 from) const = 0;
  virtual void gather(const void* local, u64 count, u64 item_bytes, void* all) const = 0;
  virtual void finish() const = 0;
  virtual void abort(int status) const = 0;
};

/// The module's one symbol. Starts MPI.
extern "C" const Transport* cryptosweep_start_mpi();

}  // namespace cryptosweep::harness
