// What one flattened function does that matters to other threads: its accesses, and the traits that follow.
#pragma once

#include <set>

#include "abi/primitives.h"
#include "check/exemptions/exemptions.h"
#include "compiler/analysis/origins.h"
#include "compiler/analysis/traits.h"
#include "compiler/ir/operations.h"
#include "compiler/ir/source_map.h"
#include "compiler/settings.h"

namespace warpsan::compiler {

struct Access {
  Origins origins;
  std::uint32_t flags;  // From abi::access.
};

// Whether this calls device code that was not inlined.
bool calls_device_code(const Value& value);

// The bytes that an op::Marker or op::Atomic touches.
MemoryOperand memory_of_access(CallInst& access);

class Effects {
 public:
  Effects(Function& function, bool is_kernel, const Settings& settings, SourceMap& sources);

  [[nodiscard]] Origins origins_of(const Value* pointer) const { return {pointer, parameters}; }
  // The entry in `accesses` of a volatile load or an atomic that reads; else null.
  Access* strong_read(Value* value);

  Function& function;
  const Value* parameters;
  MapVector<CallInst*, Access> accesses;  // Markers and atomics.
  Traits traits;
  MapVector<std::uint64_t, std::uint32_t> parameter_uses;  // By offset. See abi::PointerParameter.
  std::vector<CallInst*> device_calls;
  bool has_block_fence = false;

 private:
  void add_access(CallInst& instruction, Value* address, std::uint32_t flags);
  void add_atomic(const Call<op::Atomic>& atomic, check::Author author);
  void add_operation(CallInst& operation);
  void note_uses(const Origins& origins, std::uint32_t flags);
  void order_atomics();
  void find_acquire_patterns();
  void find_restricted_accesses();
  void find_costly_accesses();
};

}  // namespace warpsan::compiler
