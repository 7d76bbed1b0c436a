#include "compiler/debug/variable_copies.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <set>

#include "compiler/ir/operations.h"

namespace warpsan::compiler {
namespace {

// The first operand of each is the place that it is about.
constexpr StringRef prefix = "__warpsan_copy_";
constexpr StringRef keep_call = "__warpsan_copy_keep";
constexpr StringRef store_call = "__warpsan_copy_store";
constexpr StringRef move_call = "__warpsan_copy_move";
constexpr StringRef fill_call = "__warpsan_copy_fill";
constexpr StringRef copy_mark = "warpsan.copy";
constexpr unsigned type_operand = 3;  // Of a DIVariable.

bool is_about_copy(const Value* value) { return callee_name(value).starts_with(prefix); }

std::vector<CallInst*> calls_about_copies(Function& function) {
  std::vector<CallInst*> calls = instructions_of<CallInst>(function);
  erase_if(calls, [](const CallInst* each) { return !is_about_copy(each); });
  return calls;
}

void add_call(Instruction& after, StringRef name, ArrayRef<Value*> operands) {
  IRBuilder<> builder(after.getNextNode());
  builder.SetCurrentDebugLocation(after.getDebugLoc());
  builder.CreateCall(
      after.getModule()->getOrInsertFunction(name, FunctionType::get(builder.getVoidTy(), true)), operands);
}

AllocaInst* add_copy(Function& function, Type* type) {
  AllocaInst* copy = add_local(function, type);
  copy->setMetadata(copy_mark, MDNode::get(function.getContext(), {}));
  add_call(*copy, keep_call, {copy});
  return copy;
}

struct Inside {
  AllocaInst* local = nullptr;  // Null unless the pointer is a constant way into a local of fixed size.
  std::int64_t offset = 0;

  [[nodiscard]] bool is_copy() const { return local != nullptr && local->hasMetadata(copy_mark); }
  [[nodiscard]] bool is_original() const { return local != nullptr && !is_copy(); }
};

Inside inside(Value* pointer, const DataLayout& layout) {
  if (pointer == nullptr || !pointer->getType()->isPointerTy()) return {};
  APInt offset(64, 0);
  auto* local = dyn_cast<AllocaInst>(pointer->stripAndAccumulateConstantOffsets(layout, offset, true));
  if (local == nullptr || !local->isStaticAlloca() || local->isArrayAllocation()) return {};
  return {local, offset.getSExtValue()};
}

Value* address_in(AllocaInst* copy, std::int64_t offset, Instruction& before) {
  IRBuilder<> builder(&before);
  return offset == 0 ? copy : builder.CreatePtrAdd(copy, builder.getInt64(offset));
}

std::vector<DbgVariableRecord*> records_of(Function& function) {
  std::vector<DbgVariableRecord*> records;
  for (Instruction& instruction : instructions(function))
    for (DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange()))
      records.push_back(&record);
  return records;
}

using Instance = std::pair<const DILocalVariable*, const DILocation*>;

Instance instance_of(const DbgVariableRecord& record) {
  return {record.getVariable(), record.getDebugLoc().getInlinedAt()};
}

Inside declared_place(const DbgVariableRecord& record, const Function& function) {
  return record.getType() == DbgVariableRecord::LocationType::Declare
             ? inside(record.getVariableLocationOp(0), function.getDataLayout())
             : Inside{};
}

std::set<Instance> copied_variables(Function& function) {
  std::set<Instance> copied;
  for (const DbgVariableRecord* record : records_of(function))
    if (declared_place(*record, function).is_copy()) copied.insert(instance_of(*record));
  return copied;
}

bool only_reaches_copies(Instruction& source) {
  SetVector<Instruction*> derived;
  derived.insert(&source);
  for (unsigned n = 0; n < derived.size(); ++n)
    for (User* user : derived[n]->users()) {
      if (is_about_copy(user)) continue;
      if (cast<Instruction>(user)->isTerminator() || cast<Instruction>(user)->mayHaveSideEffects())
        return false;
      derived.insert(cast<Instruction>(user));
    }
  return true;
}

// A change to a copy would not reach the program. The gdb extension refuses one by this qualifier.
void make_constant(DILocalVariable& variable, Module& module) {
  DIType* type = variable.getType();
  if (type == nullptr || is_contained({dwarf::DW_TAG_const_type, dwarf::DW_TAG_reference_type,
                                       dwarf::DW_TAG_rvalue_reference_type},
                                      type->getTag()))
    return;
  variable.replaceOperandWith(type_operand,
                              DIBuilder(module).createQualifiedType(dwarf::DW_TAG_const_type, type));
}

void make_write(CallInst& each) {
  IRBuilder<> builder(&each);
  const StringRef name = callee_name(&each);
  Value* place = each.getArgOperand(0);
  if (name == store_call) builder.CreateAlignedStore(each.getArgOperand(1), place, Align(1));
  if (name == move_call)
    builder.CreateMemMove(place, Align(1), each.getArgOperand(1), Align(1), each.getArgOperand(2));
  if (name == fill_call) builder.CreateMemSet(place, each.getArgOperand(1), each.getArgOperand(2), Align(1));
  each.eraseFromParent();
}

}  // namespace

AllocaInst* VariableCopies::copy_of(AllocaInst& local) {
  AllocaInst*& copy = copies_[&local];
  if (copy != nullptr) return copy;
  copy = add_copy(*local.getFunction(), local.getAllocatedType());
  copy->setAlignment(local.getAlign());
  return copy;
}

void VariableCopies::copy_declarations(Function& function) {
  std::set<Instance> copied = copied_variables(function);
  for (DbgVariableRecord* record : records_of(function)) {
    const Inside place = declared_place(*record, function);
    if (!place.is_original() || !sources_.is_users(record->getVariable()->getScope()) ||
        !copied.insert(instance_of(*record)).second)
      continue;
    DbgVariableRecord* twin = record->clone();
    twin->replaceVariableLocationOp(0U, copy_of(*place.local));
    twin->setExpression(DIExpression::prepend(record->getExpression(), 0, place.offset));
    twin->insertAfter(record);
  }
}

bool VariableCopies::repeat_writes(Function& function) {
  bool any = false;
  for (Instruction* write : instructions_of(function)) {
    auto* store = dyn_cast<StoreInst>(write);
    auto* block = dyn_cast<MemIntrinsic>(write);
    if (store == nullptr && block == nullptr) continue;
    const Inside target = inside(write->getOperand(store != nullptr ? 1 : 0), function.getDataLayout());
    AllocaInst* copy = target.is_original() ? copies_.lookup(target.local) : nullptr;
    if (copy == nullptr || std::exchange(repeated_[write], true)) continue;
    // Before a write there may be its marker, with which it must stay together.
    auto* place = GetElementPtrInst::Create(
        Type::getInt8Ty(function.getContext()), copy,
        {ConstantInt::getSigned(Type::getInt64Ty(function.getContext()), target.offset)}, "",
        std::next(write->getIterator()));
    place->setDebugLoc(write->getDebugLoc());
    if (store != nullptr)
      add_call(*place, store_call, {place, store->getValueOperand()});
    else
      add_call(*place, isa<MemSetInst>(block) ? fill_call : move_call,
               {place, block->getOperand(1), block->getLength()});
    any = true;
  }
  return any;
}

// The address of a local, as the value of a reference or of `this`, would keep that local in memory.
bool VariableCopies::point_to_copies(Function& function) {
  bool any = false;
  for (CallInst* each : calls_about_copies(function))
    for (Use& operand : each->args()) {
      const Inside target = inside(operand, function.getDataLayout());
      if (!target.is_original()) continue;
      operand.set(address_in(copy_of(*target.local), target.offset, *each));
      any = true;
    }
  return any;
}

void VariableCopies::start(Function& function) {
  copy_declarations(function);
  repeat_writes(function);
  // Promoting the others may reveal more writes to these, so they wait for update().
  for (AllocaInst* local : instructions_of<AllocaInst>(function))
    if (copies_.count(local) > 0 && !isAllocaPromotable(local)) add_call(*local, keep_call, {local});
}

bool VariableCopies::update(Function& function) {
  copy_declarations(function);
  bool freed = false;
  for (repeat_writes(function); point_to_copies(function); repeat_writes(function)) freed = true;
  return freed;
}

void VariableCopies::settle(Function& function) {
  DenseMap<AllocaInst*, AllocaInst*> originals;
  for (AllocaInst* local : instructions_of<AllocaInst>(function))
    if (AllocaInst* copy = copies_.lookup(local)) originals[copy] = local;
  for (DbgVariableRecord* record : records_of(function))
    if (originals.contains(declared_place(*record, function).local)) record->eraseFromParent();
  for (CallInst* each : calls_about_copies(function))
    if (originals.contains(inside(each->getArgOperand(0), function.getDataLayout()).local))
      each->eraseFromParent();
  for (const auto& [copy, local] : originals) {
    copies_.erase(local);
    copy->replaceAllUsesWith(local);
    copy->eraseFromParent();
  }
}

void VariableCopies::hide(Module& module) {
  for (Function& function : module)
    for (Instruction* instruction : instructions_of(function)) {
      if (is_about_copy(instruction)) {
        auto& each = *cast<CallInst>(instruction);
        each.setDoesNotAccessMemory();
        each.setDoesNotThrow();
        each.addFnAttr(Attribute::WillReturn);
        // A product is fused with its sum only if nothing else uses it.
        auto* product = dyn_cast<BinaryOperator>(each.getArgOperand(each.arg_size() - 1));
        if (product == nullptr || product->getOpcode() != Instruction::FMul) continue;
        each.setArgOperand(each.arg_size() - 1, IRBuilder<>(&each).Insert(product->clone()));
      } else if (is<op::Atomic>(instruction) && !instruction->use_empty() &&
                 only_reaches_copies(*instruction)) {
        auto* stand_in = new FreezeInst(Constant::getNullValue(instruction->getType()), "",
                                        std::next(instruction->getIterator()));
        instruction->replaceAllUsesWith(stand_in);
        unused_results_[stand_in] = instruction;
      }
    }
}

void VariableCopies::lower(Function& function) {
  for (FreezeInst* stand_in : instructions_of<FreezeInst>(function))
    if (Value* result = unused_results_.lookup(stand_in)) stand_in->setOperand(0, result);
  for (CallInst* each : calls_about_copies(function)) make_write(*each);

  const std::set<Instance> copied = copied_variables(function);
  for (DbgVariableRecord* record : records_of(function)) {
    const bool is_copy = declared_place(*record, function).is_copy();
    if (is_copy && !record->getExpression()->startsWithDeref())
      make_constant(*record->getVariable(), *function.getParent());
    const bool is_the_variable = record->isDbgDeclare() &&
                                 sources_.is_users(record->getVariable()->getScope()) &&
                                 !copied.contains(instance_of(*record));
    if (!is_copy && !is_the_variable) record->eraseFromParent();
  }
}

void VariableCopies::show(Function& function, DILocalVariable* variable, Value* address) {
  LLVMContext& context = function.getContext();
  AllocaInst* slot = add_copy(function, PointerType::getUnqual(context));
  add_call(*slot, store_call, {slot, address});
  slot->getParent()->insertDbgRecordAfter(
      DbgVariableRecord::createDVRDeclare(
          slot, variable, DIExpression::get(context, {dwarf::DW_OP_deref}),
          DILocation::get(context, variable->getLine(), 0, variable->getScope())),
      slot);
}

}  // namespace warpsan::compiler
