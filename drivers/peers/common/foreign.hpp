#pragma once

// Calls a peer's adapter in Rust or Go. rust/foreign.rs and go/foreign.go are the other side.

#include <memory>
#include <optional>

#include "drivers/peers/common/primitive.hpp"

namespace cryptosweep::peers {

/// An object that lives in the adapter, for as long as a copy of this does.
class Foreign {
 public:
  Foreign() = default;
  /// A copy of the bytes.
  explicit Foreign(std::span<const u8> bytes);
  explicit Foreign(std::string_view text);

  /// What the adapter's function of that name makes. Throws std::runtime_error with its reason if it fails.
  static Foreign call(const std::string& function, const std::vector<Foreign>& arguments);
  static std::optional<Foreign> try_call(const std::string& function, const std::vector<Foreign>& arguments);

  /// The next three are for an object that is bytes.
  u64 size() const;
  void copy_to(u8* out) const;
  Bytes bytes() const;
  /// For an object that is a primitive.
  void run() const;

 private:
  static Foreign owning(std::uintptr_t handle);
  static std::pair<Foreign, bool> outcome_of(const std::string& function, const std::vector<Foreign>& arguments);
  std::uintptr_t handle() const { return reinterpret_cast<std::uintptr_t>(owner_.get()); }

  std::shared_ptr<void> owner_;
};

/// The adapter's primitives, as an Implementation.
Primitive foreign_primitive(const std::string& name, const std::vector<Bytes>& inputs);

}  // namespace cryptosweep::peers
