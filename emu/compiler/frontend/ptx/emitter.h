// Writes LLVM IR for code that does not include LLVM: variables, branches, memory accesses and primitives.
//
// Invariant: the function is valid IR between any two calls, so a translation may be abandoned half-way.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "abi/async.h"
#include "abi/primitives.h"
#include "compiler/frontend/ptx/value.h"

namespace llvm {
class AllocaInst;
class BasicBlock;
class Function;
class Instruction;
}  // namespace llvm

namespace warpsan::compiler::from_ptx {

struct Variable {
  llvm::AllocaInst* slot;
  ptx::Type type;
};

struct GlobalAddress {
  Value generic;
  bool is_shared;
};

class Emitter {
 public:
  using Label = llvm::BasicBlock*;

  explicit Emitter(llvm::Function& function);
  Emitter(const Emitter&) = delete;
  Emitter& operator=(const Emitter&) = delete;
  // Promotes the variables, and derives each address from the pointer that it was computed from.
  ~Emitter();

  // Code goes before `anchor`, at its debug location.
  void move_before(llvm::Instruction& anchor);
  // The bits of an LLVM value. A pointer gives its generic address.
  Value bits_of(llvm::Value* value);
  // Erases the anchor. `results` stand for its value, or for the members of its struct.
  void replace_anchor(const Values& results);

  Value constant(ptx::Type type, std::int64_t number);
  std::optional<GlobalAddress> find_global(const std::string& name);

  Variable declare(ptx::Type type);  // Starts as zero.
  Value get(Variable variable);
  void set(Variable variable, const Value& value);

  Label new_label();
  void place(Label label);
  void jump(Label label);
  void jump_if(const Value& condition, Label label);
  void when(const Value& condition, const std::function<void()>& body);
  void loop_while(const std::function<Value()>& condition, const std::function<void()>& body);
  // Runs `body`. If that returns the name of a construct, `unsupported` comes before all that it emitted.
  void attempt(const std::function<std::optional<std::string>()>& body);

  // One access of `count` elements, aligned to its whole size.
  Values load(const Value& address, ptx::Type type, unsigned count, bool is_volatile = false,
              bool is_non_coherent = false);
  void store(const Value& address, const Values& elements, bool is_volatile = false);

  // A function of the math library, by its name without `__nv_`.
  Value math(const std::string& name, ptx::Type result, const Values& arguments);

  // The functions of abi/primitives.h.
  struct Ordering {
    Order order;
    Scope scope;
    bool continues = false;  // Is one transaction with the atomic before it.
  };
  // The result has the type of `operand`. Empty if there is no such atomic.
  std::optional<Value> atomic(AtomicOp op, const Value& address, const Value& operand, Ordering ordering,
                              const Value& compare = 0);
  void fence(Ordering ordering);
  Value barrier(BarrierOp op, Alignment alignment, const Value& number, const Value& threads,
                const Value& predicate);
  Value warp(WarpOp op, const Value& mask, const Value& value, const Value& b = 0, const Value& c = 0);
  Value active_mask();
  Value special(Special which);
  Value is_in_space(const Value& address, Space space);
  void async_copy(const Value& shared, const Value& global, const Value& size, const Value& source_size);
  void async_commit();
  void async_wait(const Value& keep);
  // The functions of abi/async.h.
  Value mbarrier(abi::MbarrierOp op, const Value& address, const Value& count, const Value& bytes,
                 Ordering ordering);
  Value cluster_barrier(abi::ClusterOp op, Order order);
  Value map_to_block(const Value& address, const Value& rank);
  void proxy_fence(abi::ProxyFence fence);
  // `words` are members of abi::BulkCopy, by their offsets.
  void bulk_copy(abi::CopyForm form, const std::vector<std::pair<std::size_t, Value>>& words);
  void order_bulk_copies(abi::GroupOp op, const Value& keep = 0);
  // `a` is a descriptor or four registers. These two return the new `sums`.
  Values warpgroup_product(abi::ProductForm form, const Values& sums, const Values& a, const Value& b,
                           const Value& accumulates);
  Values warp_product(abi::ProductForm form, Values sums, Values a, Values b);
  void order_products(abi::GroupOp op, const Value& keep = 0);
  void control_dependency(bool waits);

  void sleep(const Value& nanoseconds);
  void exit();
  void trap();
  void unsupported(const std::string& what);
  // For an access that is emitted in parts, which are each aligned only to their own size.
  void require_aligned(const Value& address, unsigned size);
  void note_unchecked(const std::string& what);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warpsan::compiler::from_ptx
