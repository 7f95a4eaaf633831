#pragma once

// The Runtime of kernels/ring/device_queue.hpp on the CPU. It is as awkward as CUDA may be: work happens as late or as
// early as its waits allow, fresh and freed memory holds rubbish, and blocks and threads run out of order.

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <random>
#include <string_view>
#include <vector>

#include "kernels/core/block.hpp"

namespace cryptosweep::testing {

/// What its records have for a GPU's name. table_seven.py knows them by it.
inline constexpr std::string_view simulated_gpu_name = "simulated on the CPU";

class SimulatedRuntime {
 public:
  /// What happens whenever work is put on a stream. All other work waits until the host needs it.
  enum class Pace : u8 { lazy, first_stream_ahead, second_stream_ahead, random };
  struct Stream {
    u64 number;
  };
  struct Event {
    u64 number;
  };

  SimulatedRuntime() = default;
  SimulatedRuntime(const SimulatedRuntime&) = delete;
  SimulatedRuntime& operator=(const SimulatedRuntime&) = delete;

  Stream new_stream();
  Event new_event();

  std::shared_ptr<void> pinned(u64 bytes) { return device_memory(bytes); }
  std::shared_ptr<void> device_memory(u64 bytes);
  void* allocate(u64 bytes, Stream stream);
  void release(void* memory, Stream stream);

  /// The bytes are read only when the copy's turn comes.
  void to_device(void* to, const void* from, u64 bytes, Stream stream);
  void to_host(void* to, const void* from, u64 bytes, Stream stream) { to_device(to, from, bytes, stream); }

  template <class Kernel>
  void launch(const Kernel& kernel, u64 blocks, u64 shared_bytes, Stream stream) {
    launch_blocks([kernel](SimulatedBlock& block) { kernel(block); }, blocks, shared_bytes, stream);
  }

  void record(Event event, Stream stream);
  void wait(Stream stream, Event event);
  void synchronize(Event event);
  /// Throws std::runtime_error if any work so far wrote just outside its memory.
  void synchronize(Stream stream);

  /// Whether a kernel or a copy has yet to run.
  bool is_busy() const { return unfinished_ > 0; }

  Pace pace = Pace::random;

 private:
  struct SimulatedBlock {
    template <class Work>
    void each(u32 count, const Work& work) const {
      for (u32 i = 0; i < count; ++i) work(index % 2 == 0 ? count - 1 - i : i);
    }

    u32 index;
    void* shared;
  };
  /// The first `steps` of a stream.
  struct Mark {
    u64 stream = 0;
    u64 steps = 0;
  };
  struct Steps {
    std::deque<std::function<void()>> waiting;
    u64 done = 0;
  };
  /// Full of rubbish, between two margins that nothing may write to.
  class Memory {
   public:
    explicit Memory(u64 bytes);
    void* start();
    void spoil();
    bool is_intact() const;

   private:
    std::vector<u8> bytes_;
  };

  void launch_blocks(std::function<void(SimulatedBlock&)> kernel, u64 blocks, u64 shared_bytes, Stream stream);
  void put_work(Stream stream, std::function<void()> work);
  void put(Stream stream, std::function<void()> step);
  Mark end_of(u64 stream) const;
  void run_to(Mark mark);
  void* take_memory(u64 bytes);
  void give_back(void* memory);

  std::vector<Steps> streams_;
  std::vector<Mark> events_;
  std::map<void*, Memory> memory_;
  u64 unfinished_ = 0;
  bool has_overrun_ = false;
  std::minstd_rand random_;
};

}  // namespace cryptosweep::testing
