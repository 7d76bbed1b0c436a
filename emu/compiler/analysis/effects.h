// What one flattened function does that matters to other threads: its accesses, and the traits that follow.
#pragma once

#include <set>

#include "abi/primitives.h"
#include "compiler/analysis/origins.h"
#include "compiler/frontend/markers.h"
#include "compiler/ir/source_map.h"
#include "compiler/settings.h"

namespace warpsan::compiler {

// A view of a call of __warpsan_atomic whose enum arguments are constant.
struct Atomic {
  static std::optional<Atomic> of(Value* value);

  CallInst* instruction;
  Value* address;
  Value* operand;
  Value* compare;
  AtomicOp op;
  AtomicType type;
  Order order;
  Scope scope;
};

struct Access {
  Origins origins;
  std::uint32_t flags;  // From abi::access.
};

// The constant enum argument of a primitive.
template <class Enum>
std::optional<Enum> enum_argument(const CallInst& primitive, unsigned index) {
  const std::optional<std::uint64_t> value = constant_of(primitive.getArgOperand(index));
  return value ? std::optional(static_cast<Enum>(*value)) : std::nullopt;
}

// Whether this calls device code that was not inlined.
bool calls_device_code(const Value& value);

class Effects {
 public:
  Effects(Function& function, bool is_kernel, const Settings& settings, SourceMap& sources);

  [[nodiscard]] Origins origins_of(const Value* pointer) const { return {pointer, parameters}; }
  // The entry in `accesses` of a volatile load or an atomic that reads; else null.
  Access* strong_read(Value* value);
  // Adds what a function that this one calls may do. Returns whether that was anything new.
  bool include(std::uint64_t callee_traits, unsigned callee_releases);
  // The traits of a kernel, once all callees are included.
  [[nodiscard]] std::uint64_t kernel_traits() const;

  // How far its fences and release operations reach.
  enum Releases : std::uint8_t { to_block = 1, to_device = 2 };

  Function& function;
  const Value* parameters;
  MapVector<CallInst*, Access> accesses;  // Markers and atomics.
  std::uint64_t traits = 0;
  unsigned releases = 0;
  std::set<std::uint64_t> written_parameters;  // By offset.
  std::vector<CallInst*> device_calls;

 private:
  void add_access(CallInst& instruction, Value* address, std::uint32_t flags);
  void add_atomic(const Atomic& atomic, bool in_cccl);
  void add_primitive(CallInst& primitive);
  void order_atomics();
  void find_acquire_patterns();
};

}  // namespace warpsan::compiler
