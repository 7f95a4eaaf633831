// The GPU's kernels, run block by block on the CPU.

#include <set>
#include <sstream>

#include "kernels/ring/device_engine.hpp"
#include "kernels/ring/gpu.hpp"
#include "tests/cpp/support.hpp"
#include "tests/gpu/table_seven.hpp"

namespace cryptosweep::testing {
namespace {

using namespace ring;

/// Is as awkward as a GPU may be: fresh memory holds rubbish, blocks and threads run out of order,
/// and downloads arrive only in finish().
class SimulatedGpu {
 public:
  /// Leaves out the last block of each launch.
  bool is_faulty = false;
  std::set<std::string> launched;

  static std::shared_ptr<void> allocate(u64 bytes) {
    constexpr u64 guard = 256;
    u8* inner = new u8[bytes + 2 * guard] + guard;
    std::fill_n(inner - guard, bytes + 2 * guard, poison);
    return {inner, [inner, bytes](void*) {
              EXPECT_EQ(
                  std::count(inner - guard, inner, poison) + std::count(inner + bytes, inner + bytes + guard, poison),
                  2 * guard)
                  << "a kernel wrote outside its memory";
              delete[] (inner - guard);
            }};
  }

  static std::shared_ptr<void> constant(const void* from, u64 bytes) {
    auto memory = allocate(bytes);
    memcpy(memory.get(), from, bytes);
    return memory;
  }

  template <class Kernel>
  void launch(const Kernel& kernel, u64 blocks, u64 shared_bytes) {
    if (blocks > 0) launched.insert(typeid(Kernel).name());
    EXPECT_LE(shared_bytes, 64 * 1024U);
    for (u64 index = blocks - (is_faulty ? 1 : 0); index-- > 0;) {
      const auto shared = allocate(shared_bytes);
      SimulatedBlock block{static_cast<u32>(index), shared.get()};
      kernel(block);
    }
  }

  static void upload(const void* from, u64 bytes, const std::function<void(const void*)>& use) {
    use(constant(from, bytes).get());
  }

  void download(u64 bytes, const std::function<void(void*)>& fill, const std::function<u8*(u64)>& destination) {
    const auto memory = allocate(bytes);
    fill(memory.get());
    downloads_.emplace_back([=] { memcpy(destination(bytes), memory.get(), bytes); });
  }

  void finish() {
    for (const auto& deliver : std::exchange(downloads_, {})) deliver();
  }

 private:
  struct SimulatedBlock {
    template <class Work>
    void each(u32 count, const Work& work) const {
      for (u32 i = 0; i < count; ++i) work(index % 2 == 0 ? count - 1 - i : i);
    }

    u32 index;
    void* shared;
  };

  static constexpr u8 poison = 0x5b;
  std::vector<std::function<void()>> downloads_;
};

MakeEngine simulated(u64 batch_bytes = 1 << 30, bool is_faulty = false) {
  return [=](const Ring& ring) {
    const auto gpu = std::make_shared<SimulatedGpu>();
    gpu->is_faulty = is_faulty;
    return std::make_unique<DeviceEngine<SimulatedGpu>>(ring, gpu, batch_bytes);
  };
}

TEST(Device, EveryKernelAgreesWithThePortableBackend) {
  for (const auto& [n, bits] : {std::pair<u64, u32>{32, 132}, {64, 64}, {128, 95}, {512, 32}, {1024, 60}, {8192, 31}})
    EXPECT_EQ(engine_differences(simulated(), ring_below(n, bits, 12345)), Differences()) << n;
}

TEST(Device, RedrawsTheCoefficientsThatPassTheModulus) {
  EXPECT_EQ(engine_differences(simulated(), ring_below(64, 20, (1 << 19) - 3)), Differences());
}

TEST(Device, BatchesOfAnySizeGiveTheSameProduct) {
  for (const u64 batch_bytes : {1, 100'000})
    EXPECT_EQ(engine_differences(simulated(batch_bytes), ring_below(64, 51)), Differences());
}

TEST(Device, EncryptsAndEvaluatesAsTheCpuDoes) {
  for (const u32 base_bits : {1, 6}) {
    const kpabe::Parameters parameters{{64, 60, base_bits}, ring_below(64, 60, 77), 7};
    EXPECT_EQ(scheme_differences(simulated(), parameters, Backend::portable), Differences());
  }
}

TEST(Device, LoadsEveryKernelThatAnEngineLaunchesLater) {
  const auto gpu = std::make_shared<SimulatedGpu>();
  load_kernels(gpu);
  const std::set<std::string> loaded = std::exchange(gpu->launched, {});
  const MakeEngine on_that_gpu = [&](const Ring& ring) {
    return std::make_unique<DeviceEngine<SimulatedGpu>>(ring, gpu);
  };
  EXPECT_EQ(engine_differences(on_that_gpu, ring_below(64, 51)), Differences());
  EXPECT_EQ(gpu->launched, loaded);
}

TEST(Device, TheComparisonNoticesAFaultyOne) {
  EXPECT_EQ(engine_differences(simulated(1 << 30, true), ring_below(64, 51)).size(), 9U);
  EXPECT_EQ(
      scheme_differences(simulated(1 << 30, true), {{64, 60, 6}, ring_below(64, 60), 4}, Backend::portable).size(), 5U);
}

TEST(Device, TableSevenGivesItsFirstRowTheBitsThatItNeeds) {
  std::string published;
  for (const char* step : {"encrypt,0.57", "eval_ct_pk,0.36", "eval_ct,0.19"})
    published += concat("table-VII,kpabe,titan-xp,attributes=2;k=36;n=1024;modulus=composite,", step, ",ms,=,\n");
  std::istringstream in(published);
  std::ostringstream out;
  time_table_seven(simulated(), in, 2, out);
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, "\n2,1024,38,eval_ct_pk,", out.str());
}

TEST(Device, ABuildWithoutCudaNeverRunsOnTheCpuInstead) {
  EXPECT_REFUSAL(Unavailable, kpabe::Scheme({{64, 60}, ring_below(64, 60), 2}, Backend::cuda), "needs a GPU");
}

TEST(Device, RefusesARingThatPassesSharedMemory) {
  EXPECT_REFUSAL(BadInput, simulated()(ring_below(16384, 60)), "n from 32 to 8192");
}

}  // namespace
}  // namespace cryptosweep::testing
