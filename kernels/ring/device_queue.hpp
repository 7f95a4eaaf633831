#pragma once

// The order of a GPU's work: kernels on one stream, and copies that overlap them on another.
//
// `Runtime` is CUDA, or in the tests a GPU simulated on the CPU. What is put on a stream happens at any later time,
// in order within that stream, and in no order with the other stream or the host unless a wait says so. It has:
//   new_stream(), new_event()               a Runtime::Stream and a Runtime::Event, which last as long as it does
//   pinned(bytes), device_memory(bytes)     a shared_ptr<void>; dropping one waits for all work
//   allocate(bytes, stream), release(memory, stream)           device memory, in the stream's order
//   to_device(to, from, bytes, stream), to_host(to, from, bytes, stream)
//   launch(kernel, blocks, shared_bytes, stream)               of at least one block
//   record(event, stream)                   the event now stands for all that has been put on the stream
//   wait(stream, event)                     the stream's later work follows what the event stands for now
//   synchronize(event), synchronize(stream) the host waits

#include <array>
#include <cstring>
#include <functional>
#include <memory>

#include "kernels/core/parallel.hpp"

namespace cryptosweep::ring {

/// For one thread, and only in a shared_ptr.
template <class Runtime>
class DeviceQueue : public std::enable_shared_from_this<DeviceQueue<Runtime>> {
 public:
  /// Holds a row of the paper's largest parameters.
  static constexpr u64 default_stage_bytes = u64{10} << 20;

  /// Pinning is slow and belongs to no step, so each stage starts with `stage_bytes`. It grows where it must.
  explicit DeviceQueue(u64 stage_bytes = default_stage_bytes) {
    for (Stage& stage : stages_) {
      stage.last_use = runtime_.new_event();
      make_room(stage, stage_bytes);
    }
  }

  Runtime& runtime() { return runtime_; }

  /// It may be dropped while kernels still use it.
  std::shared_ptr<void> allocate(u64 bytes) {
    return {runtime_.allocate(bytes, kernels_),
            [self = this->shared_from_this()](void* memory) { self->runtime_.release(memory, self->kernels_); }};
  }

  /// Allocates a copy of `from`, and waits for it.
  std::shared_ptr<void> constant(const void* from, u64 bytes) {
    std::shared_ptr<void> memory = allocate(bytes);
    runtime_.to_device(memory.get(), from, bytes, kernels_);
    runtime_.synchronize(kernels_);
    return memory;
  }

  template <class Kernel>
  void launch(const Kernel& kernel, u64 blocks, u64 shared_bytes) {
    if (blocks > 0) runtime_.launch(kernel, blocks, shared_bytes, kernels_);
  }

  /// Calls use(on_device), which launches what reads the bytes. `from` is not needed after the call.
  void upload(const void* from, u64 bytes, const std::function<void(const void*)>& use) {
    Stage& stage = next_stage(bytes);
    copy_on_host(stage.pinned.get(), from, bytes);
    runtime_.to_device(stage.on_device.get(), stage.pinned.get(), bytes, copies_);
    runtime_.record(stage.last_use, copies_);
    runtime_.wait(kernels_, stage.last_use);
    use(stage.on_device.get());
    runtime_.record(stage.last_use, kernels_);
  }

  /// Calls fill(on_device), which launches what writes the bytes. They are copied to destination(bytes) in the order
  /// of the calls, and at the latest in finish().
  void download(u64 bytes, const std::function<void(void*)>& fill, std::function<u8*(u64)> destination) {
    Stage& stage = next_stage(bytes);
    fill(stage.on_device.get());
    runtime_.record(stage.last_use, kernels_);
    runtime_.wait(copies_, stage.last_use);
    runtime_.to_host(stage.pinned.get(), stage.on_device.get(), bytes, copies_);
    runtime_.record(stage.last_use, copies_);
    stage.destination = std::move(destination);
  }

  /// Leaves the device idle, so that no work outlasts a step's clock.
  void finish() {
    for (u64 i = 0; i < stages_.size(); ++i) settle(stages_[(turn_ + i) % stages_.size()]);  // the oldest first
    runtime_.synchronize(kernels_);
  }

  /// An engine that failed may have left downloads whose destinations are gone.
  void drop_downloads() {
    for (Stage& stage : stages_) stage.destination = nullptr;
  }

 private:
  /// Pinned memory and device memory for one copy on its way.
  struct Stage {
    std::shared_ptr<void> pinned;
    std::shared_ptr<void> on_device;
    u64 capacity = 0;
    u64 bytes = 0;
    /// Recorded after each step that touches either, so that it holds even if the next step throws.
    typename Runtime::Event last_use{};
    std::function<u8*(u64)> destination;
  };

  /// One core cannot copy as fast as the bus.
  static void copy_on_host(void* to, const void* from, u64 bytes) {
    const u64 shares = bytes < (u64{1} << 18) ? 1 : available_threads();
    parallel_for(shares, [&](u64 share) {
      const u64 first = bytes * share / shares;
      std::memcpy(static_cast<u8*>(to) + first, static_cast<const u8*>(from) + first,
                  bytes * (share + 1) / shares - first);
    });
  }

  /// Waits for the stage's last use, and hands that over if it was a download.
  void settle(Stage& stage) {
    runtime_.synchronize(stage.last_use);
    if (stage.destination)
      copy_on_host(std::exchange(stage.destination, nullptr)(stage.bytes), stage.pinned.get(), stage.bytes);
  }

  void make_room(Stage& stage, u64 bytes) {
    if (bytes <= stage.capacity) return;
    stage.pinned = runtime_.pinned(bytes);
    stage.on_device = runtime_.device_memory(bytes);
    stage.capacity = bytes;
  }

  Stage& next_stage(u64 bytes) {
    Stage& stage = stages_[turn_++ % stages_.size()];
    settle(stage);
    make_room(stage, bytes);
    stage.bytes = bytes;
    return stage;
  }

  Runtime runtime_;
  typename Runtime::Stream kernels_ = runtime_.new_stream();
  typename Runtime::Stream copies_ = runtime_.new_stream();
  std::array<Stage, 4> stages_;
  u64 turn_ = 0;
};

}  // namespace cryptosweep::ring
