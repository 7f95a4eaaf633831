// The GPU's kernels, streams and copies, on a GPU that is simulated on the CPU.

#include <set>
#include <source_location>

#include "kernels/ring/device_engine.hpp"
#include "kernels/ring/gpu.hpp"
#include "tests/cpp/support.hpp"
#include "tests/gpu/comparison.hpp"
#include "tests/gpu/simulated_runtime.hpp"

namespace cryptosweep::testing {
namespace {

using namespace ring;
using Pace = SimulatedRuntime::Pace;

constexpr std::array all_paces{Pace::lazy, Pace::first_stream_ahead, Pace::second_stream_ahead, Pace::random};

/// Notes what it is asked for, and goes wrong on request.
class WatchedRuntime : public SimulatedRuntime {
 public:
  template <class Kernel>
  void launch(const Kernel& kernel, u64 blocks, u64 shared_bytes, Stream stream) {
    launched.insert(typeid(Kernel).name());
    if (drops_last_block) --blocks;
    if (blocks > 0) SimulatedRuntime::launch(kernel, blocks, shared_bytes, stream);
  }

  std::shared_ptr<void> pinned(u64 bytes) {
    ++pinnings;
    return SimulatedRuntime::pinned(bytes);
  }

  void record(Event event, Stream stream, std::source_location call = std::source_location::current()) {
    if (obeys(call)) SimulatedRuntime::record(event, stream);
  }
  void wait(Stream stream, Event event, std::source_location call = std::source_location::current()) {
    if (obeys(call)) SimulatedRuntime::wait(stream, event);
  }
  void synchronize(auto awaited, std::source_location call = std::source_location::current()) {
    if (obeys(call)) SimulatedRuntime::synchronize(awaited);
  }

  static inline u64 pinnings = 0;
  std::set<std::string> launched;
  bool drops_last_block = false;
  /// The lines of device_queue.hpp that have recorded an event or waited, and one of them that has no effect.
  std::set<u32> ordering_lines;
  u32 ignored_line = 0;

 private:
  bool obeys(const std::source_location& call) {
    ordering_lines.insert(call.line());
    return call.line() != ignored_line;
  }
};

using WatchedQueue = DeviceQueue<WatchedRuntime>;

/// Its stages start small, and so must grow.
std::shared_ptr<WatchedQueue> queue_at(Pace pace) {
  auto queue = std::make_shared<WatchedQueue>(64);
  queue->runtime().pace = pace;
  return queue;
}

MakeEngine engines_on(const std::shared_ptr<WatchedQueue>& queue, u64 batch_bytes = 1 << 30) {
  return [=](const Ring& ring) { return std::make_unique<DeviceEngine<WatchedRuntime>>(ring, queue, batch_bytes); };
}

MakeEngine simulated(u64 batch_bytes = 1 << 30) { return engines_on(queue_at(Pace::random), batch_bytes); }

struct AddBytes {
  template <class Block>
  void operator()(Block& block) const {
    block.each(count, [&](u32 i) { static_cast<u8*>(out)[i] = static_cast<const u8*>(in)[i] + *step; });
  }

  void* out;
  const void* in;
  const u8* step;
  u32 count;
};

/// Sends made-up rows to the device, adds a constant there, and fetches them, so that every stage is used several
/// times and in both directions. True if all come back right and in order, and finish() leaves nothing to do.
bool carries_rows(WatchedQueue& queue) {
  constexpr u32 count = 48;
  std::array<u8, count> sent{};  // spoilt after each call, which must not need it any more
  std::vector<u8> received;
  std::vector<u8> expected;
  sent[0] = 3;
  const auto step = std::static_pointer_cast<const u8>(queue.constant(sent.data(), 1));
  sent.fill(0);
  const auto add = [&](void* out, const void* in) { queue.launch(AddBytes{out, in, step.get(), count}, 1, 0); };
  const auto append = [&](u64 bytes) {
    received.resize(received.size() + bytes);
    return received.data() + received.size() - bytes;
  };
  u8 value = 0;
  for (const u64 together : {1, 9, 2, 4, 1, 6}) {
    std::vector<std::shared_ptr<void>> rows;
    for (u64 i = 0; i < together; ++i) {
      sent.fill(++value);
      expected.insert(expected.end(), count, value + 6);
      rows.push_back(queue.allocate(count));
      queue.upload(sent.data(), count, [&](const void* staged) { add(rows.back().get(), staged); });
      sent.fill(0);
    }
    for (const auto& row : rows) queue.download(count, [&](void* staged) { add(staged, row.get()); }, append);
  }
  const auto unread = queue.allocate(count);
  add(unread.get(), unread.get());
  queue.finish();
  const bool is_right = received == expected && !queue.runtime().is_busy();
  queue.runtime().ignored_line = 0;
  queue.finish();  // while `sent` is still there
  return is_right;
}

TEST(DeviceQueue, CarriesRowsInWhateverOrderTheStreamsRun) {
  for (const Pace pace : all_paces) EXPECT_TRUE(carries_rows(*queue_at(pace))) << static_cast<int>(pace);
}

TEST(DeviceQueue, LeavingOutAnyOneWaitOrEventShows) {
  const auto whole = queue_at(Pace::lazy);
  carries_rows(*whole);
  EXPECT_EQ(whole->runtime().ordering_lines.size(), 9U);
  for (const u32 line : whole->runtime().ordering_lines) {
    const auto goes_wrong = [line](Pace pace) {
      const auto queue = queue_at(pace);
      queue->runtime().ignored_line = line;
      return !carries_rows(*queue);
    };
    EXPECT_TRUE(std::ranges::any_of(all_paces, goes_wrong)) << "nothing needs line " << line << " of device_queue.hpp";
  }
}

TEST(DeviceQueue, NoCopyOutlastsAnUploadThatThrew) {
  const auto queue = queue_at(Pace::lazy);
  const u8 byte = 1;
  EXPECT_THROW(queue->upload(&byte, 1, [](const void*) { throw std::bad_alloc(); }), std::bad_alloc);
  EXPECT_TRUE(queue->runtime().is_busy());
  queue->finish();
  EXPECT_FALSE(queue->runtime().is_busy());
}

TEST(DeviceQueue, TheSimulationNoticesAKernelThatPassesItsMemory) {
  const auto queue = queue_at(Pace::lazy);
  const auto row = queue->allocate(8);
  const u8 step = 1;
  queue->launch(AddBytes{row.get(), row.get(), &step, 9}, 1, 0);
  EXPECT_REFUSAL(std::runtime_error, queue->finish(), "outside its memory");
}

TEST(Device, TheNextEnginePinsNothingAndGetsNoneOfTheLastOnesDownloads) {
  const Ring ring = ring_below(64, 51);
  const Prg coins(fastest_aes_backend(), {1, 2});
  StartedDevice<WatchedRuntime> started;
  auto engine = started.engine(ring);
  const u64 pinnings = WatchedRuntime::pinnings;
  engine->pack(engine->uniform(1, coins, 0), ring.bits, [](u64) -> u8* { throw std::logic_error("it is gone"); });
  engine.reset();
  engine = started.engine(ring);
  const CpuEngine cpu(ring, Backend::portable);
  EXPECT_EQ(engine->packed(engine->uniform(5, coins, 1)), cpu.packed(cpu.uniform(5, coins, 1)));
  EXPECT_EQ(WatchedRuntime::pinnings, pinnings);
  started.engine(ring);  // beside the other, so on a queue of its own
  EXPECT_GT(WatchedRuntime::pinnings, pinnings);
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
  for (const Pace pace : all_paces) {
    const kpabe::Parameters parameters{{64, 60, pace == Pace::lazy ? 1U : 6U}, ring_below(64, 60, 77), 7};
    const auto queue = queue_at(pace);
    EXPECT_EQ(scheme_differences(engines_on(queue), parameters, Backend::portable), Differences());
    EXPECT_FALSE(queue->runtime().is_busy());
  }
}

TEST(Device, LoadsEveryKernelThatAnEngineLaunchesLater) {
  const auto queue = queue_at(Pace::lazy);
  load_kernels(queue);
  const std::set<std::string> loaded = std::exchange(queue->runtime().launched, {});
  EXPECT_EQ(engine_differences(engines_on(queue), ring_below(64, 51)), Differences());
  EXPECT_EQ(queue->runtime().launched, loaded);
}

TEST(Device, TheComparisonNoticesAFaultyOne) {
  const auto queue = queue_at(Pace::lazy);
  queue->runtime().drops_last_block = true;
  EXPECT_EQ(engine_differences(engines_on(queue), ring_below(64, 51)).size(), 9U);
  EXPECT_EQ(scheme_differences(engines_on(queue), {{64, 60, 6}, ring_below(64, 60), 4}, Backend::portable).size(), 5U);
}

TEST(Device, ABuildWithoutCudaNeverRunsOnTheCpuInstead) {
  EXPECT_REFUSAL(Unavailable, kpabe::Scheme({{64, 60}, ring_below(64, 60), 2}, Backend::cuda), "needs a GPU");
}

TEST(Device, RefusesARingThatPassesSharedMemory) {
  EXPECT_REFUSAL(BadInput, simulated()(ring_below(16384, 60)), "n from 32 to 8192");
}

}  // namespace
}  // namespace cryptosweep::testing
