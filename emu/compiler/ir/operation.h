// How the compiler makes and recognises the operations of compiler/ir/operations.h.
//
// An operation is a struct with one member for each operand, and a `rules` constant. In the IR it is a call:
//
//   create(builder, op::Fence{.order = order, .scope = scope});          // call @__warpsan_fence(order,
//   scope) if (const auto fence = match<op::Fence>(instruction)) use(*fence->scope);
#pragma once

#include <array>
#include <bit>

#include "abi/debug_hooks.h"
#include "compiler/ir/hook.h"

namespace warpsan::compiler {

// An operand that should be a constant. Those that come from the user's code may turn out not to be.
template <class T>
struct Known {
  Known() = default;
  Known(Value* operand) : value(operand) {}

  [[nodiscard]] std::optional<T> if_constant() const {
    const std::optional<std::uint64_t> bits = constant_of(value);
    return bits ? std::optional(static_cast<T>(*bits)) : std::nullopt;
  }
  T operator*() const { return *if_constant(); }

  Value* value;
};

// A 32-bit constant for such an operand.
template <class T>
Value* known(IRBuilderBase& builder, T value) {
  return builder.getInt32(static_cast<std::uint32_t>(value));
}

// Memory that an operation's hook reads or writes, and checks, by itself.
struct MemoryOperand {
  Value* address;
  Value* size;  // Null if only the hook can tell.
  Value* alignment;
  std::uint32_t flags;  // From abi::access.
  bool must_be_shared = false;
};
using MemoryOperands = SmallVector<MemoryOperand, 2>;

// How the runtime learns an operation's site, which is the number of its place in the source.
enum class SiteGoes : std::uint8_t { nowhere, to_hook, to_thread };

// What the analyses and the code generators must know about an operation.
struct Rules {
  StringLiteral name;
  Type* (*result)(LLVMContext&) = ir_type_of<void>;
  // Does it for one thread. It gets the abi::Thread, as many operands as it has room for, and the site if
  // that goes `to_hook`. An operation without a hook is replaced before code is generated, or has code of its
  // own.
  Hook hook{};
  SiteGoes site = SiteGoes::nowhere;
  bool has_own_site = false;         // Two on one line are told apart, as barriers must be.
  std::uint32_t site_flags = 0;      // From abi::access.
  std::uint64_t traits = 0;          // From abi::trait: what a kernel gets by having it.
  std::optional<abi::Wait> waits{};  // Other threads may run before it returns.
  bool is_pure = false;              // It depends only on its operands and its thread, and changes nothing.
  bool ends_thread = false;
  // Why a kernel that has it cannot run a warp at a time. If null, a warp calls the hook for each lane in
  // turn.
  const char* needs_threads = nullptr;
};

// Null unless this is an operation.
const Rules* rules_of(const Value* value);
bool names_operation(StringRef function_name);
// What its `memory()` member gives, if it has one.
MemoryOperands memory_of(const Value* value);
std::vector<const Rules*> all_operations();

// An index in the module's list of sites. An operation with memory operands has a site for each, in a row.
void set_site(CallInst& operation, std::uint32_t site);
std::optional<std::uint32_t> site_of(const CallInst& operation);

template <class Op>
using OperandsOf = std::array<Value*, std::is_empty_v<Op> ? 0 : sizeof(Op) / sizeof(Value*)>;

template <class Op>
OperandsOf<Op> operands_of(const Op& operation) {
  if constexpr (std::is_empty_v<Op>)
    return {};
  else
    return std::bit_cast<OperandsOf<Op>>(operation);
}

// An operation as it stands in the IR.
template <class Op>
struct Call : Op {
  // Call after changing a member.
  void update() const {
    for (const auto& [n, operand] : enumerate(operands_of<Op>(*this))) instruction->setArgOperand(n, operand);
  }
  // The arguments after the members, for an operation that takes any number.
  [[nodiscard]] auto further_operands() const {
    return drop_begin(instruction->args(), std::tuple_size_v<OperandsOf<Op>>);
  }

  CallInst* instruction;
};

template <class... Ops>
bool is(const Value* value) {
  const Rules* rules = rules_of(value);
  return ((rules == &Ops::rules) || ...);
}

template <class Op>
std::optional<Call<Op>> match(const Value* value) {
  if (!is<Op>(value)) return std::nullopt;
  auto* instruction = const_cast<CallInst*>(cast<CallInst>(value));
  if constexpr (std::is_empty_v<Op>) {
    return Call<Op>{{}, instruction};
  } else {
    OperandsOf<Op> operands{};
    std::copy_n(instruction->arg_begin(), operands.size(), operands.begin());
    return Call<Op>{std::bit_cast<Op>(operands), instruction};
  }
}

// In a list that stays valid while others are added or removed.
template <class Op>
std::vector<Call<Op>> find_all(Function& function) {
  std::vector<Call<Op>> found;
  for (const Instruction& instruction : instructions(function))
    if (const std::optional<Call<Op>> each = match<Op>(&instruction)) found.push_back(*each);
  return found;
}

// `result` is for an operation whose types vary.
CallInst* create(IRBuilderBase& builder, const Rules& rules, ArrayRef<Value*> operands, Type* result);

template <class Op>
CallInst* create(IRBuilderBase& builder, const Op& operation, Type* result = nullptr,
                 ArrayRef<Value*> further_operands = {}) {
  SmallVector<Value*> operands(ArrayRef<Value*>(operands_of(operation)));
  operands.append(further_operands.begin(), further_operands.end());
  return create(builder, Op::rules, operands, result);
}

}  // namespace warpsan::compiler
