#include "compiler/frontend/ptx/emitter.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/ir/operations.h"

namespace warpsan::compiler::from_ptx {
namespace {

constexpr unsigned shared_address_space = 3;

std::optional<AtomicType> atomic_type(ptx::Type type) {
  if (type == ptx::f32) return AtomicType::f32;
  if (type == ptx::f64) return AtomicType::f64;
  if (type == ptx::f16) return AtomicType::f16;
  if (type == ptx::f16x2) return AtomicType::f16x2;
  if (type == ptx::bf16) return AtomicType::bf16;
  if (type == ptx::bf16x2) return AtomicType::bf16x2;
  if (!type.is_integer() || type.lanes != 1 || (type.is_signed() && type.bits < 32)) return std::nullopt;
  if (type.bits == 8) return AtomicType::u8;
  if (type.bits == 16) return AtomicType::u16;
  if (type.bits == 32) return type.is_signed() ? AtomicType::s32 : AtomicType::u32;
  if (type.bits == 64) return type.is_signed() ? AtomicType::s64 : AtomicType::u64;
  return std::nullopt;
}

// The pointer that `address` is, if it is a pointer's address plus offsets. The checks take bounds from it.
llvm::Value* derive_pointer(llvm::IRBuilderBase& builder, llvm::Value* address, int depth = 4) {
  if (auto* cast = llvm::dyn_cast<llvm::PtrToIntOperator>(address)) {
    return cast->getPointerAddressSpace() == 0 ? cast->getPointerOperand() : nullptr;
  }
  auto* sum = llvm::dyn_cast<llvm::AddOperator>(address);
  if (sum == nullptr || depth == 0) return nullptr;
  for (const unsigned side : {0U, 1U}) {
    if (llvm::Value* base = derive_pointer(builder, sum->getOperand(side), depth - 1)) {
      return builder.CreatePtrAdd(base, sum->getOperand(1 - side));
    }
  }
  return nullptr;
}

}  // namespace

struct Emitter::State {
  explicit State(llvm::Function& target) : function(target), builder(target.getContext()) {}

  void resume() {
    builder.SetInsertPoint(anchor);
    builder.SetCurrentDebugLocation(anchor->getDebugLoc());
  }

  // Ends the block before the anchor, and returns the branch that joins the halves.
  llvm::BranchInst* split() {
    llvm::BasicBlock* head = anchor->getParent();
    head->splitBasicBlock(anchor);
    resume();
    return llvm::cast<llvm::BranchInst>(head->getTerminator());
  }

  llvm::Value* word(const Value& value) { return typed(builder, value, ptx::u32).ir(); }
  llvm::Value* bits(const Value& value) {
    return (value.is_literal() ? typed(builder, value, ptx::u64) : value.as(ptx::u64)).ir();
  }
  template <class Enum>
  llvm::Value* choice(Enum value) {
    return builder.getInt32(static_cast<std::uint32_t>(value));
  }

  llvm::Value* pointer(const Value& address) {
    addresses.push_back(builder.Insert(new llvm::IntToPtrInst(bits(address), builder.getPtrTy())));
    return addresses.back();
  }

  llvm::Value* from_bits(const Value& value, llvm::Type* type) {
    if (type->isPointerTy()) return builder.CreateAddrSpaceCast(pointer(value), type);
    return builder.CreateBitCast(value.as(ptx::untyped(type->getPrimitiveSizeInBits())).ir(), type);
  }

  llvm::CallInst* call(const std::string& name, llvm::Type* result, llvm::ArrayRef<llvm::Value*> arguments) {
    llvm::SmallVector<llvm::Type*> parameters;
    for (const llvm::Value* argument : arguments) parameters.push_back(argument->getType());
    auto* type = llvm::FunctionType::get(result, parameters, false);
    llvm::CallInst* instruction =
        builder.CreateCall(function.getParent()->getOrInsertFunction(name, type), arguments);
    instruction->setDoesNotThrow();
    return instruction;
  }

  template <class Op>
  llvm::CallInst* procedure(const Op& operation) {
    llvm::CallInst* instruction = create(builder, operation);
    instruction->setConvergent();
    return instruction;
  }

  template <class Op>
  Value primitive(const Op& operation, ptx::Type result) {
    return {builder, procedure(operation), result};
  }

  llvm::Value* local(std::size_t bytes) {
    llvm::AllocaInst* array = add_local(function, llvm::ArrayType::get(builder.getInt8Ty(), bytes));
    array->setAlignment(llvm::Align(16));
    return array;
  }
  llvm::Value* at(llvm::Value* base, std::size_t offset) {
    return builder.CreatePtrAdd(base, builder.getInt64(offset));
  }
  template <class Form>
  llvm::Value* form(Form value) {
    return builder.getInt64(std::bit_cast<std::uint64_t>(value));
  }

  llvm::Function& function;
  llvm::IRBuilder<> builder;
  llvm::Instruction* anchor = nullptr;
  std::vector<llvm::AllocaInst*> variables;
  std::vector<llvm::Instruction*> addresses;
};

Emitter::Emitter(llvm::Function& function) : state_(std::make_unique<State>(function)) {}

Emitter::~Emitter() {
  if (!state_->variables.empty()) {
    llvm::DominatorTree dominators(state_->function);
    llvm::PromoteMemToReg(state_->variables, dominators);
  }
  for (llvm::Instruction* cast : state_->addresses) {
    state_->builder.SetInsertPoint(cast);
    if (llvm::Value* pointer = derive_pointer(state_->builder, cast->getOperand(0))) {
      cast->replaceAllUsesWith(pointer);
      cast->eraseFromParent();
    }
  }
}

void Emitter::move_before(llvm::Instruction& anchor) {
  state_->anchor = &anchor;
  state_->resume();
}

Value Emitter::bits_of(llvm::Value* value) {
  auto& builder = state_->builder;
  if (value->getType()->isPointerTy()) {
    llvm::Value* generic = builder.CreateAddrSpaceCast(value, builder.getPtrTy());
    return {builder, builder.CreatePtrToInt(generic, builder.getInt64Ty()), ptx::u64};
  }
  const ptx::Type type = ptx::untyped(value->getType()->getPrimitiveSizeInBits());
  return {builder, builder.CreateBitCast(value, ir_type(builder, type)), type};
}

void Emitter::replace_anchor(const Values& results) {
  llvm::Instruction* anchor = state_->anchor;
  llvm::Type* type = anchor->getType();
  if (results.empty()) {
    if (!type->isVoidTy()) anchor->replaceAllUsesWith(llvm::Constant::getNullValue(type));
  } else if (type->isStructTy()) {
    llvm::Value* members = llvm::Constant::getNullValue(type);
    for (unsigned i = 0; i < results.size(); ++i) {
      llvm::Value* member = state_->from_bits(results[i], type->getStructElementType(i));
      members = state_->builder.CreateInsertValue(members, member, i);
    }
    anchor->replaceAllUsesWith(members);
  } else {
    anchor->replaceAllUsesWith(state_->from_bits(results.front(), type));
  }
  anchor->eraseFromParent();
  state_->anchor = nullptr;
}

Value Emitter::constant(ptx::Type type, std::int64_t number) { return typed(state_->builder, number, type); }

std::optional<GlobalAddress> Emitter::find_global(const std::string& name) {
  llvm::GlobalValue* global = state_->function.getParent()->getNamedValue(name);
  if (global == nullptr) return std::nullopt;
  return GlobalAddress{bits_of(global), global->getAddressSpace() == shared_address_space};
}

Variable Emitter::declare(ptx::Type type) {
  llvm::BasicBlock& entry = state_->function.getEntryBlock();
  llvm::IRBuilder<> builder(&entry, entry.begin());
  llvm::AllocaInst* slot = builder.CreateAlloca(ir_type(builder, type));
  builder.CreateStore(llvm::Constant::getNullValue(slot->getAllocatedType()), slot);
  state_->variables.push_back(slot);
  return {slot, type};
}

Value Emitter::get(Variable variable) {
  auto& builder = state_->builder;
  return {builder, builder.CreateLoad(variable.slot->getAllocatedType(), variable.slot), variable.type};
}

void Emitter::set(Variable variable, const Value& value) {
  state_->builder.CreateStore(value.as(variable.type).ir(), variable.slot);
}

Emitter::Label Emitter::new_label() {
  Label label = llvm::BasicBlock::Create(state_->function.getContext(), "", &state_->function);
  llvm::IRBuilder<>(label).CreateUnreachable();
  return label;
}

void Emitter::place(Label label) {
  state_->split()->setSuccessor(0, label);
  llvm::BasicBlock* rest = state_->anchor->getParent();
  label->moveBefore(rest);
  label->getTerminator()->eraseFromParent();
  llvm::BranchInst::Create(rest, label)->setDebugLoc(state_->anchor->getDebugLoc());
}

void Emitter::jump(Label label) { state_->split()->setSuccessor(0, label); }

void Emitter::jump_if(const Value& condition, Label label) {
  llvm::BranchInst* joint = state_->split();
  llvm::IRBuilder<>(joint).CreateCondBr(condition.ir(), label, joint->getSuccessor(0));
  joint->eraseFromParent();
}

void Emitter::when(const Value& condition, const std::function<void()>& body) {
  Label after = new_label();
  jump_if(~condition, after);
  body();
  place(after);
}

void Emitter::loop_while(const std::function<Value()>& condition, const std::function<void()>& body) {
  Label start = new_label();
  place(start);
  when(condition(), [&] {
    body();
    jump(start);
  });
}

void Emitter::attempt(const std::function<std::optional<std::string>()>& body) {
  auto& builder = state_->builder;
  llvm::Instruction* start = builder.Insert(new llvm::FreezeInst(builder.getFalse()));
  const std::shared_ptr<void> clean_up(nullptr, [&](void*) {
    start->eraseFromParent();
    state_->resume();
  });
  if (const auto what = body()) {
    builder.SetInsertPoint(start);
    unsupported(*what);
  }
}

Values Emitter::load(const Value& address, ptx::Type type, unsigned count, bool is_volatile,
                     bool is_non_coherent) {
  auto& builder = state_->builder;
  llvm::Value* pointer = state_->pointer(address);
  if (is_non_coherent) pointer = create(builder, op::NonCoherent{pointer});
  llvm::Type* element = ir_type(builder, type);
  llvm::Value* loaded =
      builder.CreateAlignedLoad(count == 1 ? element : llvm::FixedVectorType::get(element, count), pointer,
                                llvm::Align(count * type.width() / 8), is_volatile);
  Values elements;
  for (unsigned i = 0; i < count; ++i) {
    elements.emplace_back(builder, count == 1 ? loaded : builder.CreateExtractElement(loaded, i), type);
  }
  return elements;
}

void Emitter::store(const Value& address, const Values& elements, bool is_volatile) {
  auto& builder = state_->builder;
  llvm::Value* stored = elements.front().ir();
  if (elements.size() > 1) {
    stored = llvm::PoisonValue::get(llvm::FixedVectorType::get(stored->getType(), elements.size()));
    for (std::size_t i = 0; i < elements.size(); ++i) {
      stored = builder.CreateInsertElement(stored, elements[i].ir(), i);
    }
  }
  const llvm::Align alignment(elements.size() * elements.front().type().width() / 8);
  builder.CreateAlignedStore(stored, state_->pointer(address), alignment, is_volatile);
}

Value Emitter::math(const std::string& name, ptx::Type result, const Values& arguments) {
  llvm::SmallVector<llvm::Value*> operands;
  for (const Value& argument : arguments) operands.push_back(argument.ir());
  return {state_->builder, state_->call("__nv_" + name, ir_type(state_->builder, result), operands), result};
}

std::optional<Value> Emitter::atomic(AtomicOp op, const Value& address, const Value& operand,
                                     Ordering ordering, const Value& compare) {
  State& s = *state_;
  const auto type = atomic_type(operand.type());
  const bool only_moves = op <= AtomicOp::compare_exchange;
  if (!type || (operand.type().is_float() && !only_moves && op != AtomicOp::add)) return std::nullopt;
  const Value old = s.primitive(op::Atomic{.address = s.pointer(address),
                                           .operand = s.bits(operand),
                                           .compare = s.bits(compare),
                                           .op = s.choice(op),
                                           .type = s.choice(*type),
                                           .order = s.choice(ordering.order),
                                           .scope = s.choice(ordering.scope)},
                                ptx::u64);
  if (ordering.continues) {
    llvm::cast<llvm::CallInst>(old.ir())->setMetadata(op::continues_access,
                                                      llvm::MDNode::get(s.builder.getContext(), {}));
  }
  return old.as(operand.type());
}

void Emitter::fence(Ordering ordering) {
  state_->procedure(
      op::Fence{.order = state_->choice(ordering.order), .scope = state_->choice(ordering.scope)});
}

Value Emitter::barrier(BarrierOp op, Alignment alignment, const Value& number, const Value& threads,
                       const Value& predicate) {
  State& s = *state_;
  return s.primitive(op::Barrier{.number = s.word(number),
                                 .threads = s.word(threads),
                                 .predicate = s.word(predicate),
                                 .op = s.choice(op),
                                 .alignment = s.choice(alignment)},
                     ptx::u32);
}

Value Emitter::warp(WarpOp op, const Value& mask, const Value& value, const Value& b, const Value& c) {
  State& s = *state_;
  return s.primitive(
      op::WarpOperation{
          .mask = s.word(mask), .value = s.bits(value), .b = s.word(b), .c = s.word(c), .op = s.choice(op)},
      ptx::u64);
}

Value Emitter::active_mask() { return state_->primitive(op::ActiveMask{}, ptx::u32); }

Value Emitter::special(Special which) {
  return state_->primitive(op::ReadSpecial{state_->choice(which)}, ptx::u64);
}

Value Emitter::is_in_space(const Value& address, Space space) {
  return state_->primitive(op::SpaceOf{state_->pointer(address)}, ptx::u32) == static_cast<int>(space);
}

void Emitter::async_copy(const Value& shared, const Value& global, const Value& size,
                         const Value& source_size) {
  State& s = *state_;
  s.procedure(op::AsyncCopy{.shared = s.pointer(shared),
                            .global = s.pointer(global),
                            .size = s.word(size),
                            .source_size = s.word(source_size)});
}

void Emitter::async_commit() { state_->procedure(op::AsyncCommit{}); }
void Emitter::async_wait(const Value& keep) { state_->procedure(op::AsyncWait{state_->word(keep)}); }
void Emitter::sleep(const Value& nanoseconds) { state_->procedure(op::Sleep{state_->word(nanoseconds)}); }
void Emitter::exit() { state_->procedure(op::Exit{})->setDoesNotReturn(); }
void Emitter::trap() { state_->procedure(op::Trap{})->setDoesNotReturn(); }

Value Emitter::mbarrier(abi::MbarrierOp op, const Value& address, const Value& count, const Value& bytes,
                        Ordering ordering) {
  State& s = *state_;
  return s.primitive(op::Mbarrier{.address = s.pointer(address),
                                  .op = s.choice(op),
                                  .count = s.bits(count),
                                  .bytes = s.word(bytes),
                                  .order = s.choice(ordering.order),
                                  .scope = s.choice(ordering.scope)},
                     ptx::u64);
}

Value Emitter::cluster_barrier(abi::ClusterOp op, Order order) {
  return state_->primitive(op::ClusterBarrier{.op = state_->choice(op), .order = state_->choice(order)},
                           ptx::u32);
}

Value Emitter::map_to_block(const Value& address, const Value& rank) {
  return state_->primitive(op::MapToBlock{.address = state_->word(address), .rank = state_->word(rank)},
                           ptx::u32);
}

void Emitter::proxy_fence(abi::ProxyFence fence) { state_->procedure(op::ProxyFence{state_->choice(fence)}); }

void Emitter::bulk_copy(abi::CopyForm form, const std::vector<std::pair<std::size_t, Value>>& words) {
  State& s = *state_;
  llvm::Value* copy = s.local(sizeof(abi::BulkCopy));
  s.builder.CreateMemSet(copy, s.builder.getInt8(0), sizeof(abi::BulkCopy), llvm::Align(16));
  s.builder.CreateStore(s.form(form), s.at(copy, offsetof(abi::BulkCopy, form)));
  for (const auto& [offset, word] : words) s.builder.CreateStore(s.bits(word), s.at(copy, offset));
  form.route == abi::Route::shared_to_global ? s.procedure(op::BulkStore{{copy}})
                                             : s.procedure(op::BulkLoad{copy});
}

void Emitter::order_bulk_copies(abi::GroupOp op, const Value& keep) {
  state_->procedure(op::OrderBulkCopies{.op = state_->choice(op), .keep = state_->word(keep)});
}

Values Emitter::warpgroup_product(abi::ProductForm form, const Values& sums, const Values& a, const Value& b,
                                  const Value& accumulates) {
  State& s = *state_;
  llvm::Value* registers = s.local(4 * (abi::registers_of_a + sums.size()));
  const auto sum_at = [&](std::size_t n) { return s.at(registers, 4 * (abi::registers_of_a + n)); };
  for (std::size_t n = 0; a.size() > 1 && n < a.size(); ++n)
    s.builder.CreateStore(a[n].ir(), s.at(registers, 4 * n));
  for (std::size_t n = 0; n < sums.size(); ++n) s.builder.CreateStore(sums[n].ir(), sum_at(n));
  s.procedure(op::WarpgroupProduct{.registers = registers,
                                   .form = s.form(form),
                                   .a = s.bits(a.size() > 1 ? Value(0) : a.front()),
                                   .b = s.bits(b),
                                   .accumulates = s.word(accumulates),
                                   .ticket = s.builder.getInt32(0)});
  Values results;
  for (std::size_t n = 0; n < sums.size(); ++n)
    results.emplace_back(s.builder, s.builder.CreateLoad(s.builder.getInt32Ty(), sum_at(n)), ptx::u32);
  return results;
}

Values Emitter::warp_product(abi::ProductForm form, Values sums, Values a, Values b) {
  State& s = *state_;
  for (Values* registers : {&sums, &a, &b}) registers->resize(4, constant(ptx::u32, 0));
  const auto pair = [&](const Values& registers, std::size_t n) {
    return s.bits(pack(std::span(registers).subspan(2 * n, 2)));
  };
  s.procedure(op::GiveFragments{pair(a, 0), pair(a, 1), pair(b, 0), pair(sums, 0), pair(sums, 1)});
  const Value lanes = warp(WarpOp::ballot, -1, 1).as(ptx::u32);
  Values results;
  const unsigned count = form.rows / 4 * abi::bits_of(form.d) / 32;
  for (unsigned word = 0; 2 * word < count; ++word) {
    const Value both = s.primitive(
        op::TakeFragment{.form = s.form(form), .word = s.builder.getInt32(word), .lanes = lanes.ir()},
        ptx::u64);
    for (unsigned half = 0; half < 2 && results.size() < count; ++half)
      results.push_back(both.field(half, ptx::u32));
  }
  return results;
}

void Emitter::order_products(abi::GroupOp op, const Value& keep) {
  state_->procedure(op::OrderProducts{.op = state_->choice(op), .keep = state_->word(keep)});
}

void Emitter::control_dependency(bool waits) {
  state_->procedure(op::ControlDependency{state_->choice(waits)});
}

void Emitter::require_aligned(const Value& address, unsigned size) {
  State& s = *state_;
  const Value is_misaligned(
      s.builder, s.builder.CreateIsNotNull(s.builder.CreateAnd(s.bits(address), size - 1)), ptx::pred);
  when(is_misaligned,
       [&] { s.procedure(op::Misaligned{.address = s.bits(address), .size = s.builder.getInt32(size)}); });
}

void Emitter::note_unchecked(const std::string& what) {
  state_->procedure(op::Unchecked{state_->builder.CreateGlobalString(what)});
}

void Emitter::unsupported(const std::string& what) {
  state_->procedure(op::Unsupported{state_->builder.CreateGlobalString(what)})->setDoesNotReturn();
}

}  // namespace warpsan::compiler::from_ptx
