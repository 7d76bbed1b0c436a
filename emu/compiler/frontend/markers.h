// Marks every memory access before any optimisation could remove, merge or split it.
//
// Invariant: each load, store and copy is directly preceded by a marker call, unless it provably stays inside
// a local variable or a constant. A marker keeps its pointer alive, so a local that it points into is not
// promoted until the marker has been shown to be in bounds and removed.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

// A view of one marker call.
class Marker {
 public:
  static std::optional<Marker> of(Value* value);
  // That of a load or store.
  static std::optional<Marker> before(Instruction& access) { return of(access.getPrevNode()); }

  [[nodiscard]] CallInst& instruction() const { return *call_; }
  [[nodiscard]] Value* address() const { return call_->getArgOperand(0); }
  [[nodiscard]] Value* size() const { return call_->getArgOperand(1); }
  [[nodiscard]] Value* value() const { return call_->getArgOperand(2); }  // As in abi/hooks.h.
  [[nodiscard]] std::uint32_t flags() const { return static_cast<std::uint32_t>(constant(3)); }
  [[nodiscard]] std::uint64_t alignment() const { return constant(4); }
  [[nodiscard]] std::uint64_t fields() const { return constant(5); }

 private:
  explicit Marker(CallInst* call) : call_(call) {}
  [[nodiscard]] std::uint64_t constant(unsigned operand) const {
    return *constant_of(call_->getArgOperand(operand));
  }

  CallInst* call_;
};

void mark_accesses(Function& function);
// Returns whether there were any.
bool remove_safe_markers(Function& function);

// Calls of this function note where a kernel's thread returns.
inline constexpr StringRef return_marker = "__warpsan_returning";
void mark_returns(Function& kernel);

// The bits of a value of at most eight bytes, as an i64; null for other values.
Value* bits_of(IRBuilderBase& builder, Value* value);

}  // namespace warpsan::compiler
