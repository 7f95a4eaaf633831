// The Device of device_engine.hpp on CUDA: memory, launches, and copies that overlap them.

#include <cuda_runtime.h>

#include <array>

#include "kernels/core/parallel.hpp"
#include "kernels/ring/device_engine.hpp"
#include "kernels/ring/gpu.hpp"

namespace cryptosweep::ring {
namespace {

void check(cudaError_t status) {
  if (status == cudaErrorMemoryAllocation) throw std::bad_alloc();
  require<std::runtime_error>(status == cudaSuccess, "CUDA failed: ", cudaGetErrorString(status));
}

int gpu_count() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  require<Unavailable>(status == cudaSuccess && count > 0, "needs a GPU; CUDA says: ", cudaGetErrorString(status));
  return count;
}

struct RunningBlock {
  template <class Work>
  CRYPTOSWEEP_HOST_DEVICE void each([[maybe_unused]] u32 count, [[maybe_unused]] const Work& work) const {
#ifdef __CUDA_ARCH__
    for (u32 i = threadIdx.x; i < count; i += device::block_threads) work(i);
    __syncthreads();
#endif
  }

  u32 index;
  void* shared;
};

template <class Kernel>
__global__ void __launch_bounds__(device::block_threads) run(const __grid_constant__ Kernel kernel) {
  extern __shared__ double2 shared[];
  RunningBlock block{blockIdx.x, shared};
  kernel(block);
}

/// One core cannot copy as fast as the bus.
void copy_on_host(void* to, const void* from, u64 bytes) {
  const u64 shares = bytes < (u64{1} << 18) ? 1 : available_threads();
  parallel_for(shares, [&](u64 share) {
    const u64 first = bytes * share / shares;
    memcpy(static_cast<u8*>(to) + first, static_cast<const u8*>(from) + first, bytes * (share + 1) / shares - first);
  });
}

/// Holds a row of the paper's largest parameters.
constexpr u64 default_stage_bytes = u64{10} << 20;

/// Pinned memory and device memory for one copy on its way.
class Stage {
 public:
  Stage() {
    check(cudaEventCreateWithFlags(&begun, cudaEventDisableTiming));
    check(cudaEventCreateWithFlags(&done, cudaEventDisableTiming));
  }
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage() {
    release();
    cudaEventDestroy(begun);
    cudaEventDestroy(done);
  }

  /// Waits for its last copy, and hands that over if it was a download.
  void settle() {
    check(cudaEventSynchronize(done));
    if (destination) copy_on_host(std::exchange(destination, nullptr)(bytes), pinned, bytes);
  }

  void resize(u64 wanted) {
    bytes = wanted;
    if (bytes <= capacity_) return;
    release();
    check(cudaMallocHost(&pinned, bytes));
    check(cudaMalloc(&on_device, bytes));
    capacity_ = bytes;
  }

  void* pinned = nullptr;
  void* on_device = nullptr;
  u64 bytes = 0;
  cudaEvent_t begun = nullptr;
  cudaEvent_t done = nullptr;
  std::function<u8*(u64)> destination;

 private:
  void release() {
    cudaFreeHost(std::exchange(pinned, nullptr));
    cudaFree(std::exchange(on_device, nullptr));
    capacity_ = 0;
  }

  u64 capacity_ = 0;
};

class Cuda : public std::enable_shared_from_this<Cuda> {
 public:
  Cuda() {
    check(cudaStreamCreateWithFlags(&kernels_, cudaStreamNonBlocking));
    check(cudaStreamCreateWithFlags(&copies_, cudaStreamNonBlocking));
    int gpu = 0;
    cudaMemPool_t pool = nullptr;
    u64 keep_everything = ~u64{0};  // or each wait would give freed memory back to the driver
    check(cudaGetDevice(&gpu));
    check(cudaDeviceGetDefaultMemPool(&pool, gpu));
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_everything));
    for (Stage& stage : stages_) stage.resize(default_stage_bytes);  // pinning is slow, and belongs to no step
  }
  Cuda(const Cuda&) = delete;
  Cuda& operator=(const Cuda&) = delete;
  ~Cuda() {
    for (cudaStream_t stream : {kernels_, copies_}) {
      cudaStreamSynchronize(stream);
      cudaStreamDestroy(stream);
    }
  }

  std::shared_ptr<void> allocate(u64 bytes) {
    void* memory = nullptr;
    check(cudaMallocAsync(&memory, bytes, kernels_));
    return {memory, [self = shared_from_this()](void* given) { cudaFreeAsync(given, self->kernels_); }};
  }

  std::shared_ptr<void> constant(const void* from, u64 bytes) {
    std::shared_ptr<void> memory = allocate(bytes);
    check(cudaMemcpyAsync(memory.get(), from, bytes, cudaMemcpyHostToDevice, kernels_));
    check(cudaStreamSynchronize(kernels_));
    return memory;
  }

  template <class Kernel>
  void launch(const Kernel& kernel, u64 blocks, u64 shared_bytes) {
    if (blocks == 0) return;
    if (shared_bytes > 48 * 1024)
      check(cudaFuncSetAttribute(run<Kernel>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 static_cast<int>(shared_bytes)));
    run<Kernel><<<static_cast<unsigned>(blocks), device::block_threads, shared_bytes, kernels_>>>(kernel);
    check(cudaGetLastError());
  }

  void upload(const void* from, u64 bytes, const std::function<void(const void*)>& use) {
    Stage& stage = next_stage(bytes);
    copy_on_host(stage.pinned, from, bytes);
    check(cudaMemcpyAsync(stage.on_device, stage.pinned, bytes, cudaMemcpyHostToDevice, copies_));
    check(cudaEventRecord(stage.begun, copies_));
    check(cudaStreamWaitEvent(kernels_, stage.begun));
    use(stage.on_device);
    check(cudaEventRecord(stage.done, kernels_));
  }

  void download(u64 bytes, const std::function<void(void*)>& fill, std::function<u8*(u64)> destination) {
    Stage& stage = next_stage(bytes);
    fill(stage.on_device);
    check(cudaEventRecord(stage.begun, kernels_));
    check(cudaStreamWaitEvent(copies_, stage.begun));
    check(cudaMemcpyAsync(stage.pinned, stage.on_device, bytes, cudaMemcpyDeviceToHost, copies_));
    check(cudaEventRecord(stage.done, copies_));
    stage.destination = std::move(destination);
  }

  void finish() {
    for (u64 i = 0; i < stages_.size(); ++i) stages_[(turn_ + i) % stages_.size()].settle();  // the oldest first
    check(cudaStreamSynchronize(kernels_));
  }

  /// An engine that failed may have left downloads whose destinations are gone.
  void drop_downloads() {
    for (Stage& stage : stages_) stage.destination = nullptr;
  }

 private:
  Stage& next_stage(u64 bytes) {
    Stage& stage = stages_[turn_++ % stages_.size()];
    stage.settle();
    stage.resize(bytes);
    return stage;
  }

  cudaStream_t kernels_ = nullptr;
  cudaStream_t copies_ = nullptr;
  std::array<Stage, 4> stages_;
  u64 turn_ = 0;
};

/// Outlives the engines, so that making one does not pin memory and make streams again.
thread_local std::shared_ptr<Cuda> started;

void start_device() {
  started = std::make_shared<Cuda>();
  load_kernels(started);
}

}  // namespace

std::string choose_gpu(u64 rank) {
  const auto gpu = static_cast<int>(rank % gpu_count());
  cudaDeviceProp properties;
  check(cudaGetDeviceProperties(&properties, gpu));
  require<Unavailable>(properties.major >= 7, "needs a GPU of compute capability 7.0, and has a ", properties.name);
  check(cudaSetDevice(gpu));
  start_device();
  return properties.name;
}

std::unique_ptr<Engine> gpu_engine(const Ring& ring) {
  gpu_count();
  if (started.use_count() != 1) start_device();  // there is none yet, or another engine has it
  started->drop_downloads();
  return std::make_unique<DeviceEngine<Cuda>>(ring, started);
}

}  // namespace cryptosweep::ring
