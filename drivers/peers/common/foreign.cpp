#include "drivers/peers/common/foreign.hpp"

#include <sched.h>

#include <mutex>

extern "C" {
std::uintptr_t peer_bytes(const std::uint8_t* data, std::size_t size);
/// After a failure the object is the reason, as bytes.
std::uintptr_t peer_call(const char* function, const std::uintptr_t* arguments, std::size_t count, bool* failed);
void peer_run(std::uintptr_t primitive);
std::size_t peer_size(std::uintptr_t bytes);
void peer_copy(std::uintptr_t bytes, std::uint8_t* out);
void peer_free(std::uintptr_t object);
}

namespace cryptosweep::peers {
namespace {

/// Go starts its threads before the harness pins its own, so its collector would work on another point's core.
void bring_all_threads_to_this_core() {
  cpu_set_t own;
  require<std::runtime_error>(sched_getaffinity(0, sizeof own, &own) == 0, "cannot tell this thread's core");
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task"))
    require<std::runtime_error>(
        sched_setaffinity(std::stoi(thread.path().filename()), sizeof own, &own) == 0 || errno == ESRCH,
        "cannot pin a thread of the peer to its core");
}

}  // namespace

Foreign::Foreign(std::span<const u8> bytes) : Foreign(owning(peer_bytes(bytes.data(), bytes.size()))) {}
Foreign::Foreign(std::string_view text) : Foreign(std::span(reinterpret_cast<const u8*>(text.data()), text.size())) {}

Foreign Foreign::owning(std::uintptr_t handle) {
  Foreign object;
  object.owner_.reset(reinterpret_cast<void*>(handle),
                      [](void* owned) { peer_free(reinterpret_cast<std::uintptr_t>(owned)); });
  return object;
}

std::pair<Foreign, bool> Foreign::outcome_of(const std::string& function, const std::vector<Foreign>& arguments) {
  static std::once_flag pinned;
  std::call_once(pinned, bring_all_threads_to_this_core);
  std::vector<std::uintptr_t> handles;
  for (const Foreign& argument : arguments) handles.push_back(argument.handle());
  bool failed = false;
  Foreign made = owning(peer_call(function.c_str(), handles.data(), handles.size(), &failed));
  return {std::move(made), failed};
}

Foreign Foreign::call(const std::string& function, const std::vector<Foreign>& arguments) {
  const auto [made, failed] = outcome_of(function, arguments);
  if (!failed) return made;
  const Bytes reason = made.bytes();
  throw std::runtime_error(
      concat("the peer failed in ", function, ": ", std::string(reason.begin(), reason.end()).substr(0, 200)));
}

std::optional<Foreign> Foreign::try_call(const std::string& function, const std::vector<Foreign>& arguments) {
  const auto [made, failed] = outcome_of(function, arguments);
  return failed ? std::nullopt : std::optional(made);
}

u64 Foreign::size() const { return peer_size(handle()); }
void Foreign::copy_to(u8* out) const { peer_copy(handle(), out); }
void Foreign::run() const { peer_run(handle()); }

Bytes Foreign::bytes() const {
  Bytes copy(size());
  copy_to(copy.data());
  return copy;
}

Primitive foreign_primitive(const std::string& name, const std::vector<Bytes>& inputs) {
  const Foreign primitive = Foreign::call(name, std::vector<Foreign>(inputs.begin(), inputs.end()));
  return {[primitive] { primitive.run(); }, [primitive] { return Foreign::call("result", {primitive}).bytes(); }};
}

}  // namespace cryptosweep::peers
