#include "tests/gpu/simulated_runtime.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/core/errors.hpp"

namespace cryptosweep::testing {
namespace {

constexpr u64 margin_bytes = 256;
constexpr u8 rubbish = 0x5b;

}  // namespace

SimulatedRuntime::Memory::Memory(u64 bytes) : bytes_(bytes + 2 * margin_bytes, rubbish) {}
void* SimulatedRuntime::Memory::start() { return bytes_.data() + margin_bytes; }
void SimulatedRuntime::Memory::spoil() { std::memset(start(), rubbish, bytes_.size() - 2 * margin_bytes); }

bool SimulatedRuntime::Memory::is_intact() const {
  static const std::vector<u8> margin(margin_bytes, rubbish);
  return std::equal(margin.begin(), margin.end(), bytes_.begin()) &&
         std::equal(margin.begin(), margin.end(), bytes_.end() - margin_bytes);
}

SimulatedRuntime::Stream SimulatedRuntime::new_stream() {
  streams_.emplace_back();
  return {streams_.size() - 1};
}

SimulatedRuntime::Event SimulatedRuntime::new_event() {
  events_.emplace_back();
  return {events_.size() - 1};
}

void* SimulatedRuntime::take_memory(u64 bytes) {
  Memory memory(bytes);
  void* start = memory.start();
  memory_.emplace(start, std::move(memory));
  return start;
}

void SimulatedRuntime::give_back(void* memory) {
  auto given = memory_.extract(memory);
  has_overrun_ |= !given.mapped().is_intact();
  given.mapped().spoil();
}

std::shared_ptr<void> SimulatedRuntime::device_memory(u64 bytes) {
  return {take_memory(bytes), [this](void* memory) {
            for (u64 stream = 0; stream < streams_.size(); ++stream) run_to(end_of(stream));
            give_back(memory);
          }};
}

void* SimulatedRuntime::allocate(u64 bytes, Stream stream) {
  void* memory = take_memory(bytes);
  put(stream, [this, memory] { memory_.at(memory).spoil(); });  // until then it is still another's
  return memory;
}

void SimulatedRuntime::release(void* memory, Stream stream) {
  put(stream, [this, memory] { give_back(memory); });
}

void SimulatedRuntime::to_device(void* to, const void* from, u64 bytes, Stream stream) {
  put_work(stream, [=] { std::memcpy(to, from, bytes); });
}

void SimulatedRuntime::launch_blocks(std::function<void(SimulatedBlock&)> kernel, u64 blocks, u64 shared_bytes,
                                     Stream stream) {
  require<std::runtime_error>(blocks > 0 && blocks < u64{1} << 31 && shared_bytes <= u64{64} << 10, "a GPU may refuse ",
                              blocks, " blocks with ", shared_bytes, " bytes of shared memory");
  put_work(stream, [this, kernel = std::move(kernel), blocks, shared_bytes] {
    Memory shared(shared_bytes);
    for (u64 index = blocks; index-- > 0; shared.spoil()) {
      SimulatedBlock block{static_cast<u32>(index), shared.start()};
      kernel(block);
    }
    has_overrun_ |= !shared.is_intact();
  });
}

void SimulatedRuntime::record(Event event, Stream stream) { events_.at(event.number) = end_of(stream.number); }

void SimulatedRuntime::wait(Stream stream, Event event) {
  put(stream, [this, mark = events_.at(event.number)] { run_to(mark); });
}

void SimulatedRuntime::synchronize(Event event) { run_to(events_.at(event.number)); }

void SimulatedRuntime::synchronize(Stream stream) {
  run_to(end_of(stream.number));
  for (const auto& [start, memory] : memory_) has_overrun_ |= !memory.is_intact();
  require<std::runtime_error>(!has_overrun_, "a kernel or a copy wrote outside its memory");
}

void SimulatedRuntime::put_work(Stream stream, std::function<void()> work) {
  ++unfinished_;
  put(stream, [this, work = std::move(work)] {
    work();
    --unfinished_;
  });
}

void SimulatedRuntime::put(Stream stream, std::function<void()> step) {
  streams_.at(stream.number).waiting.push_back(std::move(step));
  if (pace == Pace::first_stream_ahead) run_to(end_of(0));
  if (pace == Pace::second_stream_ahead) run_to(end_of(1));
  if (pace == Pace::random && random_() % 4 == 0) {
    const u64 chosen = random_() % streams_.size();
    run_to({chosen, streams_[chosen].done + random_() % (streams_[chosen].waiting.size() + 1)});
  }
}

SimulatedRuntime::Mark SimulatedRuntime::end_of(u64 stream) const {
  return {stream, streams_.at(stream).done + streams_.at(stream).waiting.size()};
}

// A wait names only steps that were put before it, so this never comes back to the step that it is running.
void SimulatedRuntime::run_to(Mark mark) {
  for (Steps& steps = streams_.at(mark.stream); steps.done < mark.steps; ++steps.done) {
    steps.waiting.front()();
    steps.waiting.pop_front();
  }
}

}  // namespace cryptosweep::testing
