// Emits the version of a kernel that runs a warp at a time.
//
// A value that does not vary stays a scalar, and one that does becomes a vector. Control flow becomes masks
// of lanes. What has no vector form, or must look to the checks like one thread after another, runs in a loop
// over the lanes. The members are defined in emit_control.cpp, emit_values.cpp, emit_memory.cpp and
// emit_turns.cpp.
#pragma once

#include "compiler/analysis/divergence.h"
#include "compiler/codegen/warps/fused_accesses.h"
#include "compiler/ir/function_context.h"

namespace warpsan::compiler {

inline FixedVectorType* vector_type(Type* element) { return FixedVectorType::get(element, abi::warp_size); }

inline BasicBlock* add_entry(Function& function) {
  return BasicBlock::Create(function.getContext(), "", &function);
}

class WarpEmitter {
 public:
  WarpEmitter(Function& kernel, const Nesting& nesting, const Divergence& divergence, const SiteList& sites);

  Function* run();

 private:
  // Of an address that varies: `index`, extended to 64 bits, times `scale`.
  struct Term {
    Value* index;
    bool is_signed;
    std::int64_t scale;
  };

  struct Address {
    Value* base = nullptr;  // Emitted, and a pointer.
    SmallVector<Term, 2> terms;
    Value* whole = nullptr;  // The original pointer, if terms cannot express it.
  };

  // One load or store, in the course of being emitted.
  struct Transfer {
    const Movement& access;
    Address address;
    Value* object;  // Emitted: a pointer, or a vector of them.
    std::uint32_t recorded_as;
    bool is_hot;
  };

  // emit_control.cpp
  BasicBlock* add_block() { return BasicBlock::Create(builder_.getContext(), "", function_); }
  void declare(ArrayRef<BasicBlock*> blocks);
  void emit(BasicBlock* block);
  void emit_instructions(BasicBlock* block);
  void emit_edge(BasicBlock* from, BasicBlock* to, Value* lanes);
  Value* either_way(Value* condition, function_ref<Value*()> likely, function_ref<Value*()> otherwise);

  // emit_values.cpp
  Value* warp_field(std::uint64_t offset) { return builder_.CreatePtrAdd(warp_, builder_.getInt64(offset)); }
  Value* load_field(Type* type, std::uint64_t offset) {
    return builder_.CreateLoad(type, warp_field(offset));
  }
  Value* alive_lanes();
  Value* first_alive_lane();
  Value* to_bits(Value* conditions);
  Value* to_conditions(Value* bits);
  Value* scalar_of(Value* value);
  Value* vector_of(Value* value);
  Value* lane_numbers();
  [[nodiscard]] bool has_vector_form(const Instruction& instruction) const;
  void emit(Instruction& instruction);
  Value* emit_thread_index(const Call<op::ThreadIndex>& index);
  Value* site_number(const CallInst& operation);
  Value* emit_vector(Instruction& instruction);
  Value* emit_division(Instruction& division);
  Value* emit_saturation(IntrinsicInst& conversion);
  void emit_meeting(const Call<op::Meeting>& meeting);
  void define_parts(CallInst& whole, ArrayRef<Value*> parts);

  // emit_memory.cpp
  void emit_fused(const Call<op::FusedAccess>& fused);
  void emit_unchecked(Instruction& instruction);
  void prefetch(const Transfer& transfer, const Instruction& instruction);
  Address split_address(Value* pointer, std::uint64_t size);
  bool add_to_address(Address& address, Value* index, std::int64_t scale);
  Value* steps_of(Value* value, int depth = 0);
  Value* lanes_that_step(const Address& address, std::uint64_t bytes);
  Value* address_in_lane(const Address& address, unsigned lane);
  Value* can_bypass_hook(const Transfer& transfer, ArrayRef<Value*> starts, std::uint64_t span);
  Value* moves_in_two_rows(const Transfer& transfer, std::array<Value*, 2>& rows, bool broadcast);
  void call_hook(const Transfer& transfer);
  SmallVector<Value*> load(const Transfer& transfer);
  SmallVector<Value*> load_once(const Transfer& transfer);
  void store(const Transfer& transfer, ArrayRef<Value*> values);

  // emit_turns.cpp
  [[nodiscard]] bool needs_turns(const Instruction& instruction) const;
  [[nodiscard]] Instruction* last_in_turn(Instruction& first) const;
  void emit_turns(Instruction& first, Instruction& last);

  Function& kernel_;
  const Nesting& nesting_;
  const Divergence& divergence_;
  const SiteList& sites_;
  const DataLayout& layout_;
  Function* function_;
  IRBuilder<> builder_;
  Value* warp_;
  Value* all_lanes_ = nullptr;
  Value* lanes_ = nullptr;  // Those in the block that is being emitted.
  std::size_t accesses_ = 0;
  std::size_t accesses_in_loops_ = 0;

  DenseMap<const Value*, Value*> values_;          // Scalars and vectors.
  DenseMap<const Value*, Value*> arrays_;          // Of varying values whose type has no vectors.
  DenseMap<const Value*, AllocaInst*> variables_;  // For the lanes on their way to a block, and for its phis.
};

}  // namespace warpsan::compiler
