#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernels/core/communicator.hpp"

namespace cryptosweep::harness {

/// The ranks of one point. Every rank must make the same calls. A lone process never loads MPI.
class World {
 public:
  /// Throws if the launcher started another number of ranks than `ranks`.
  explicit World(u64 ranks = 1);
  /// This rank by itself, whatever the launcher started.
  static const World& alone();
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  u64 rank() const { return rank_; }
  u64 size() const { return size_; }
  std::string library() const;

  void barrier() const;
  double max(double local) const;
  u64 sum(u64 local) const;
  /// Gives every rank the bytes of rank `from`.
  void broadcast(std::vector<u8>& bytes, u64 from = 0) const;
  /// All the ranks' elements in order, on every rank.
  template <class T>
  std::vector<T> gather(const std::vector<T>& local) const {
    std::vector<T> all(sum(local.size()));
    gather_items(local.data(), local.size(), sizeof(T), all.data());
    return all;
  }
  /// Each rank's line, which has no line break, on every rank.
  std::vector<std::string> gather_lines(const std::string& line) const;

  /// The same ranks for the schemes, which know no MPI. The world must outlive it.
  Communicator comm() const;

  /// Shuts MPI down. All ranks must call it.
  void finish() const;
  /// Ends all ranks, since the others may be waiting for this one.
  [[noreturn]] static void abort(int status);

 private:
  explicit World(std::nullptr_t) {}
  void gather_items(const void* local, u64 count, u64 item_bytes, void* all) const;

  u64 rank_ = 0;
  u64 size_ = 1;
};

}  // namespace cryptosweep::harness
