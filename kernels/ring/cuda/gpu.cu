// The Runtime of device_queue.hpp on CUDA. It only passes calls on, because no test without a GPU can run it.

#include <cuda_runtime.h>

#include "kernels/ring/device_engine.hpp"
#include "kernels/ring/gpu.hpp"

namespace cryptosweep::ring {
namespace {

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the next launch would be blamed for it
  if (status == cudaErrorMemoryAllocation) throw std::bad_alloc();
  throw std::runtime_error(concat("CUDA failed while ", doing, ": ", cudaGetErrorString(status)));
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

class Cuda {
 public:
  using Stream = cudaStream_t;
  using Event = cudaEvent_t;

  Cuda() {
    int gpu = 0;
    cudaMemPool_t pool = nullptr;
    u64 keep_everything = ~u64{0};  // or each wait would give freed memory back to the driver
    check(cudaGetDevice(&gpu), "starting");
    check(cudaDeviceGetDefaultMemPool(&pool, gpu), "finding the memory pool");
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_everything), "setting up the pool");
  }
  Cuda(const Cuda&) = delete;
  Cuda& operator=(const Cuda&) = delete;
  ~Cuda() {
    for (const Event event : events_) cudaEventDestroy(event);
    for (const Stream stream : streams_) cudaStreamDestroy(stream);
  }

  Stream new_stream() {
    Stream stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream");
    return streams_.emplace_back(stream);
  }
  Event new_event() {
    Event event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "making an event");
    return events_.emplace_back(event);
  }

  static std::shared_ptr<void> pinned(u64 bytes) {
    void* memory = nullptr;
    check(cudaMallocHost(&memory, bytes), "pinning memory");
    return freed_when_idle(memory, cudaFreeHost);
  }
  static std::shared_ptr<void> device_memory(u64 bytes) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes), "allocating");
    return freed_when_idle(memory, cudaFree);
  }
  static void* allocate(u64 bytes, Stream stream) {
    void* memory = nullptr;
    check(cudaMallocAsync(&memory, bytes, stream), "allocating from the pool");
    return memory;
  }
  static void release(void* memory, Stream stream) { cudaFreeAsync(memory, stream); }

  static void to_device(void* to, const void* from, u64 bytes, Stream stream) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream), "copying to the device");
  }
  static void to_host(void* to, const void* from, u64 bytes, Stream stream) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream), "copying to the host");
  }

  template <class Kernel>
  static void launch(const Kernel& kernel, u64 blocks, u64 shared_bytes, Stream stream) {
    if (shared_bytes > 48 * 1024)
      check(cudaFuncSetAttribute(run<Kernel>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 static_cast<int>(shared_bytes)),
            "asking for shared memory");
    run<Kernel><<<static_cast<unsigned>(blocks), device::block_threads, shared_bytes, stream>>>(kernel);
    check(cudaGetLastError(), __PRETTY_FUNCTION__);  // which names the kernel
  }

  static void record(Event event, Stream stream) { check(cudaEventRecord(event, stream), "recording an event"); }
  static void wait(Stream stream, Event event) { check(cudaStreamWaitEvent(stream, event), "ordering the streams"); }
  static void synchronize(Event event) { check(cudaEventSynchronize(event), "waiting for an event"); }
  static void synchronize(Stream stream) { check(cudaStreamSynchronize(stream), "waiting for a stream"); }

 private:
  /// CUDA's own functions may wait, but do not promise to.
  static std::shared_ptr<void> freed_when_idle(void* memory, cudaError_t (*give_back)(void*)) {
    return {memory, [give_back](void* given) {
              cudaDeviceSynchronize();
              give_back(given);
            }};
  }

  std::vector<Stream> streams_;
  std::vector<Event> events_;
};

thread_local StartedDevice<Cuda> started;

}  // namespace

std::string choose_gpu(u64 rank) {
  const auto gpu = static_cast<int>(rank % gpu_count());
  cudaDeviceProp properties;
  check(cudaGetDeviceProperties(&properties, gpu), "describing the GPU");
  require<Unavailable>(properties.major >= 7, "needs a GPU of compute capability 7.0, and has a ", properties.name);
  require<Unavailable>(properties.memoryPoolsSupported != 0, "needs CUDA's memory pools, which this ", properties.name,
                       " lacks; a virtual GPU has them only with unified memory turned on");
  check(cudaSetDevice(gpu), "choosing the GPU");
  started.restart();
  return properties.name;
}

std::unique_ptr<Engine> gpu_engine(const Ring& ring) {
  gpu_count();
  return started.engine(ring);
}

}  // namespace cryptosweep::ring
