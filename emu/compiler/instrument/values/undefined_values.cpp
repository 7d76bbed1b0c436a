#include "compiler/instrument/values/undefined_values.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/ValueMap.h>
#include "compiler/analysis/effects.h"
#include "compiler/instrument/values/local_origins.h"
#include "compiler/instrument/values/set_before_use.h"
#include "compiler/instrument/values/shadow_memory.h"
#include "compiler/instrument/values/suspects.h"
#include "compiler/instrument/values/warp_shadows.h"
#include "compiler/ir/variables.h"

namespace warpsan::compiler {
namespace {

namespace access = abi::access;

// Whether the shadows of what comes before it must be complete.
bool ends_run(const Instruction& instruction) {
  const Rules* rules = rules_of(&instruction);
  return instruction.isTerminator() || calls_device_code(instruction) ||
         (rules != nullptr && !rules->is_pure);
}

class Follower {
 public:
  Follower(FunctionContext& context, const Homes& homes, bool follows_loads)
      : context_(context),
        function_(context.function()),
        layout_(function_.getDataLayout()),
        homes_(homes),
        follows_loads_(follows_loads),
        suspects_(function_, homes, context.is_kernel(), follows_loads),
        builder_(function_.getContext()),
        memory_(builder_, context),
        locals_(context) {}

  void run() {
    std::vector<std::pair<BasicBlock*, std::vector<Instruction*>>> blocks;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function_)) {
      if (block->isEntryBlock()) continue;  // It is FunctionContext's.
      auto& [same, list] = blocks.emplace_back(block, std::vector<Instruction*>{});
      for (Instruction& each : *block) list.push_back(&each);
      for (Instruction* each : list)
        if (is<op::TakeFragment>(each)) given_[each] = &fragments_for(*each);
    }
    // Not at the very start, where a debug build copies the arguments for gdb.
    if (!context_.is_kernel())
      receive_arguments(
          **find_if(blocks.front().second, [](const Instruction* each) { return ends_run(*each); }));
    for (const auto& [block, list] : blocks) follow_block(*block, list);
    for (const auto& [phi, joined] : phis_)
      for (const auto& [value, from] : zip(phi->incoming_values(), phi->blocks())) {
        const Shadow incoming = spelled_out(builder_, shadow_of(value), joined.bits->getType());
        cast<PHINode>(joined.bits)->addIncoming(incoming.bits, from);
        cast<PHINode>(joined.origin)->addIncoming(incoming.origin, from);
      }
    memory_.finish();
  }

 private:
  Shadow shadow_of(const Value* value) const { return shadows_.lookup(value); }
  IntegerType* type_for(const Value& value) const { return type_of_shadow(value, layout_); }
  std::uint64_t size_of(const Value& value) const { return layout_.getTypeStoreSize(value.getType()); }
  Bytes bytes_at(Value* pointer) const { return {pointer, homes_.of(pointer)}; }
  Bytes area(std::uintptr_t address) {
    return {ConstantExpr::getIntToPtr(builder_.getInt64(address), builder_.getPtrTy()), Home::stack};
  }

  void move_before(Instruction& next, const Instruction& place) {
    builder_.SetInsertPoint(&next);
    builder_.SetCurrentDebugLocation(place.getDebugLoc());
  }

  void follow_block(BasicBlock& block, ArrayRef<Instruction*> list) {
    memory_.start_block();
    used_.clear();
    join(block, list);
    std::vector<Instruction*> run;
    const Instruction* last_operation = nullptr;
    for (Instruction* each : list.drop_while(IsaPred<PHINode>)) {
      if (!ends_run(*each)) {
        run.push_back(each);
        continue;
      }
      if (!continues_copy(*each, last_operation, run)) {
        for (Instruction* earlier : std::exchange(run, {})) {
          move_before(*each, *earlier);
          follow(*earlier);
        }
        move_before(*each, *each);
        memory_.flush();
        follow_operation(*each, last_operation);
      } else {
        memory_.note_check(cast<CallInst>(*each));
        run.push_back(each);
      }
      last_operation = each;
    }
  }

  // A copy's source and target are both checked before its loads and stores.
  static bool continues_copy(const Instruction& instruction, const Instruction* last,
                             ArrayRef<Instruction*> run) {
    const auto check = match<op::Check>(&instruction), before = match<op::Check>(last);
    return check && before && check->access.has(access::writes) && before->access.has(access::copies) &&
           before->access.has(access::reads) && instruction.getDebugLoc() == last->getDebugLoc() &&
           none_of(run, [](const Instruction* each) { return is<op::Check>(each); });
  }

  void join(BasicBlock& block, ArrayRef<Instruction*> list) {
    const ArrayRef<Instruction*> phis = list.take_while(IsaPred<PHINode>);
    Value* choice = nullptr;
    if (suspects_.ends_choice(&block)) {
      builder_.SetInsertPoint(list[phis.size()]);
      choice = builder_.CreateLoad(builder_.getInt32Ty(), undefined_choice(&block));
      builder_.CreateStore(builder_.getInt32(0), undefined_choice(&block));
    }
    for (Instruction* phi : phis) {
      if (!suspects_.contains(phi)) continue;
      const auto add = [&](Type* type) {
        return PHINode::Create(type, phi->getNumOperands(), "", block.begin());
      };
      Shadow shadow =
          phis_.emplace_back(cast<PHINode>(phi), Shadow{add(type_for(*phi)), add(builder_.getInt32Ty())})
              .second;
      if (choice != nullptr) {
        Value* is_undefined = builder_.CreateIsNotNull(choice);
        shadow = {builder_.CreateOr(shadow.bits, builder_.CreateSExt(is_undefined, type_for(*phi))),
                  builder_.CreateSelect(is_undefined, choice, shadow.origin)};
      }
      shadows_[phi] = shadow;
    }
  }

  // Holds the origin of an undefined condition on the way to this block, or 0.
  AllocaInst* undefined_choice(const BasicBlock* end) {
    AllocaInst*& word = choices_[end];
    return word != nullptr ? word : word = memory_.add_word();
  }

  void use(Shadow shadow, abi::Use how) {
    if (!shadow || !used_.insert(shadow.bits).second) return;
    memory_.rarely(builder_.CreateIsNotNull(shadow.bits),
                   [&] { create(builder_, op::UseUndefined{shadow.origin, known(builder_, how)}); });
  }
  void use_arguments(CallInst& call) {
    for (const Value* argument : call.args()) use(shadow_of(argument), abi::Use::operand);
  }

  // ---- The members of a run.

  void follow(Instruction& instruction) {
    if (auto* load = dyn_cast<LoadInst>(&instruction)) {
      use(shadow_of(load->getPointerOperand()), abi::Use::address);
      if (suspects_.contains(load))
        shadows_[load] = locals_.read_by(builder_, *load, load,
                                         memory_.load(bytes_at(load->getPointerOperand()), type_for(*load)));
    } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
      use(shadow_of(store->getPointerOperand()), abi::Use::address);
      write(instruction, bytes_at(store->getPointerOperand()), shadow_of(store->getValueOperand()),
            size_of(*store->getValueOperand()));
    } else if (auto* operation = dyn_cast<MemIntrinsic>(&instruction)) {
      follow(*operation);
    } else if (const auto check = match<op::Check>(&instruction)) {
      use(shadow_of(check->access.address), abi::Use::address);
    } else if (is_math_on_memory(instruction)) {
      use_arguments(cast<CallInst>(instruction));
    } else if (suspects_.contains(&instruction)) {
      const Shadow shadow = shadow_of_computed(instruction);
      shadows_[&instruction] = shadow;
    }
  }

  Shadow shadow_of_computed(Instruction& instruction) {
    if (is<op::Unset>(&instruction))
      return {Constant::getAllOnesValue(type_for(instruction)), locals_.of(instruction)};
    if (isa<ExtractValueInst>(instruction) && is<op::Meeting>(instruction.getOperand(0)))
      return shadow_of(instruction.getOperand(0));
    SmallVector<Shadow> operands;
    for (const Value* operand : instruction.operand_values())
      operands.push_back(locals_.read_by(builder_, instruction, operand, shadow_of(operand)));
    return shadow_of_result(builder_, instruction, operands);
  }

  // Whether a write there changes a shadow that is read again.
  bool has_shadow(Bytes target) const {
    return target.home == Home::memory || suspects_.may_hold(target.pointer);
  }

  void use_if_outgoing(const Instruction& write, Home home, Shadow shadow) {
    if ((home == Home::printed || home == Home::foreign) && !write.hasMetadata(op::Unset::birth))
      use(shadow, home == Home::printed ? abi::Use::print : abi::Use::operand);
  }

  void write(const Instruction& instruction, Bytes target, Shadow shadow, std::uint64_t size) {
    use_if_outgoing(instruction, target.home, shadow);
    if (size > 0 && has_shadow(target)) memory_.store(target, shadow, size);
  }

  void follow(MemIntrinsic& operation) {
    for (const Value* part : {operation.getRawDest(), operation.getLength()})
      use(shadow_of(part), abi::Use::address);
    const Bytes target = bytes_at(operation.getRawDest());
    auto* copy = dyn_cast<MemTransferInst>(&operation);
    if (copy == nullptr || !suspects_.may_hold(copy->getRawSource())) {
      const Shadow byte = copy == nullptr ? shadow_of(cast<MemSetInst>(operation).getValue()) : Shadow{};
      use_if_outgoing(operation, target.home, byte);
      if (has_shadow(target)) memory_.fill(target, byte, operation.getLength());
      return;
    }
    const Bytes source = bytes_at(copy->getRawSource());
    const std::optional<std::uint64_t> size = constant_of(copy->getLength());
    if (has_shadow(target) && (source.home == Home::twin) == (target.home == Home::twin))
      return memory_.copy(target, source, copy->getLength());
    // All is loaded before anything is stored, so that the loads share their test.
    const std::uint64_t piece = size.value_or(0) % 4 == 0 ? 4 : *size % 2 == 0 ? 2 : 1;
    SmallVector<Shadow> pieces;
    for (std::uint64_t offset = 0; offset < size.value_or(0); offset += piece)
      pieces.push_back(memory_.load({source.pointer, source.home, offset}, builder_.getIntNTy(8 * piece)));
    for (const auto& [n, shadow] : enumerate(pieces))
      write(operation, {target.pointer, target.home, n * piece}, shadow, piece);
  }

  // ---- What ends a run.

  void follow_operation(Instruction& instruction, const Instruction* last_operation) {
    if (instruction.isTerminator()) return follow_terminator(instruction);
    auto& call = cast<CallInst>(instruction);
    if (calls_device_code(call)) return follow_call(call);
    // Nothing that waits for the whole warp may come between a turn and its access.
    if (const auto turn = match<op::TakeTurn>(&call)) {
      use(shadow_of(turn->address), abi::Use::address);
      if (follows_loads_) memory_.count_undefined_loads();
    } else if (const auto checked = op::access_of(&call)) {
      for (const Value* part : {checked->address, checked->size}) use(shadow_of(part), abi::Use::address);
      if (follows_loads_ && is<op::Check>(&call) && checked->has(access::reads) &&
          *checked->bounds != op::Bounds::local && !is<op::TakeTurn>(last_operation))
        memory_.count_undefined_loads();
      memory_.note_check(call);
      if (const auto atomic = match<op::CheckedAtomic>(&call)) follow_atomic(*atomic);
    } else if (const auto meeting = match<op::Meeting>(&call)) {
      const op::WarpOperation& operation = meeting->operation;
      for (const Value* part : {operation.mask.value, operation.b, operation.c})
        use(shadow_of(part), abi::Use::operand);
      if (const Shadow value = shadow_of(operation.value))
        shadows_[&call] = shadow_of_meeting(builder_, operation, value);
    } else if (const auto take = match<op::TakeFragment>(&call); take && suspects_.contains(&call)) {
      follow_product(*take);
    } else if (is<op::Barrier, op::AsyncCopy, op::Mbarrier, op::MapToBlock, op::WarpgroupProduct, op::Printf,
                  op::Malloc, op::Free>(&call)) {
      use_arguments(call);
    }
  }

  void follow_terminator(Instruction& end) {
    if (auto* back = dyn_cast<ReturnInst>(&end); back != nullptr && back->getReturnValue() != nullptr) {
      if (const Shadow result = shadow_of(back->getReturnValue()))
        memory_.store(area(abi::result_area), result, size_of(*back->getReturnValue()));
      return memory_.flush();
    }
    const Shadow condition = suspects_.contains(&end) ? shadow_of(end.getOperand(0)) : Shadow{};
    const BasicBlock* end_of_choice = suspects_.end_of_choice(&end);
    if (!condition || end_of_choice == nullptr) return use(condition, abi::Use::branch);
    AllocaInst* word = undefined_choice(end_of_choice);
    builder_.CreateStore(builder_.CreateSelect(builder_.CreateIsNotNull(condition.bits), condition.origin,
                                               builder_.CreateLoad(builder_.getInt32Ty(), word)),
                         word);
  }

  void follow_atomic(const Call<op::CheckedAtomic>& atomic) {
    if (atomic.access.has(access::widened)) return;
    const AtomicOp op = *atomic.op;
    const std::uint64_t size = warpsan::size_of(*atomic.type);
    const Bytes place = bytes_at(atomic.access.address);
    Shadow old;
    if (suspects_.contains(atomic.instruction) && op != AtomicOp::store) {
      old = memory_.load_now(place.pointer, builder_.getIntNTy(8 * size), site_of(*atomic.instruction));
      shadows_[atomic.instruction] = old = {builder_.CreateZExt(old.bits, builder_.getInt64Ty()), old.origin};
    }
    if (op == AtomicOp::load) return;

    move_before(*atomic.instruction->getNextNode(), *atomic.instruction);
    Shadow stored = shadow_of(atomic.operand);
    if (op != AtomicOp::store && op != AtomicOp::exchange) {
      // The rule for `and` and `or` is theirs. That for a division makes all bits undefined.
      const auto opcode = op == AtomicOp::bit_and  ? Instruction::And
                          : op == AtomicOp::bit_or ? Instruction::Or
                                                   : Instruction::SDiv;
      Instruction* like = builder_.Insert(BinaryOperator::Create(opcode, atomic.instruction, atomic.operand));
      stored = shadow_of_result(builder_, *like, {old, stored});
      like->eraseFromParent();
    }
    if (stored) stored.bits = builder_.CreateTrunc(stored.bits, builder_.getIntNTy(8 * size));
    if (has_shadow(place)) memory_.store(place, stored, size);
    memory_.flush();
    use(shadow_of(atomic.compare), abi::Use::operand);
  }

  void follow_product(const Call<op::TakeFragment>& take) {
    const CallInst* given = given_.lookup(take.instruction);
    SmallVector<Shadow> operands;
    for (const Value* operand : given->args()) operands.push_back(shadow_of(operand));
    // After the sums have been taken: a lane that has met the others again may give its next fragments.
    move_before(*take.instruction->getNextNode(), *take.instruction);
    const Shadow shadow =
        products_.try_emplace(given, builder_, take, operands).first->second.of(builder_, take);
    shadows_[take.instruction] = shadow;
  }

  // ---- Calls that were not inlined. Each argument has a place of its own in abi::argument_area.

  std::uint64_t size_of_argument(const Value& argument, Type* by_value) const {
    return by_value != nullptr ? layout_.getTypeStoreSize(by_value).getFixedValue() : size_of(argument);
  }

  void receive_arguments(Instruction& first) {
    move_before(first, first);
    std::uintptr_t address = abi::argument_area;
    for (Argument& argument : function_.args()) {
      const std::uint64_t size = size_of_argument(argument, argument.getParamByValType());
      if (argument.hasByValAttr())
        memory_.copy(bytes_at(&argument), area(address), builder_.getInt64(size));
      else if (!argument.use_empty())
        shadows_[&argument] = memory_.load(area(address), type_for(argument));
      address += alignTo(size, 4);
    }
    if (!function_.arg_empty())
      memory_.fill(area(abi::argument_area), {}, builder_.getInt64(address - abi::argument_area));
    memory_.flush();
  }

  void follow_call(CallInst& call) {
    use(shadow_of(call.getCalledOperand()), abi::Use::address);
    std::uintptr_t address = abi::argument_area;
    for (const Use& argument : call.args()) {
      Type* by_value = call.getParamByValType(argument.getOperandNo());
      const std::uint64_t size = size_of_argument(*argument, by_value);
      if (by_value != nullptr && suspects_.may_hold(argument))
        memory_.copy(area(address), bytes_at(argument), builder_.getInt64(size));
      else if (const Shadow shadow = shadow_of(argument); shadow && by_value == nullptr && size > 0)
        memory_.store(area(address), shadow, size);
      address += alignTo(size, 4);
    }
    memory_.flush();
    if (call.getType()->isVoidTy() || size_of(call) == 0) return;
    move_before(*call.getNextNode(), call);
    memory_.start_block();
    shadows_[&call] = memory_.load(area(abi::result_area), type_for(call));
    memory_.fill(area(abi::result_area), {}, builder_.getInt64(size_of(call)));
    memory_.flush();
  }

  FunctionContext& context_;
  Function& function_;
  const DataLayout& layout_;
  const Homes& homes_;
  const bool follows_loads_;
  const Suspects suspects_;
  IRBuilder<> builder_;
  ShadowMemory memory_;
  LocalOrigins locals_;
  DenseMap<const Value*, Shadow> shadows_;
  std::vector<std::pair<PHINode*, Shadow>> phis_;
  DenseMap<const BasicBlock*, AllocaInst*> choices_;
  DenseSet<const Value*> used_;                          // The shadows that this block has tested.
  DenseMap<const Instruction*, const CallInst*> given_;  // For each op::TakeFragment.
  std::map<const CallInst*, FragmentShadows> products_;
};

// Code for shadows comes later than its line's own. It takes the next line, so that a debugger does not step
// back.
void hide_from_debugger(FunctionContext& context, const ValueMap<const Value*, bool>& original) {
  DenseMap<const BasicBlock*, DebugLoc> starts;
  for (BasicBlock* block : post_order(&context.function())) {
    if (block->isEntryBlock()) break;
    DebugLoc next;
    for (const BasicBlock* successor : successors(block))
      if (!next) next = starts.lookup(successor);
    for (Instruction& each : reverse(*block)) {
      // A call that has been given shadows still belongs to its line, and shows in backtraces.
      const auto* call = dyn_cast<CallInst>(&each);
      const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (original.lookup(&each) || (call != nullptr && (callee == nullptr || !callee->isDeclaration()))) {
        if (each.getDebugLoc()) next = each.getDebugLoc();
        continue;
      }
      if (const Rules* rules = rules_of(&each);
          rules != nullptr && rules->site != SiteGoes::nowhere && !site_of(cast<CallInst>(each)))
        context.set_site(&cast<CallInst>(each), context.describe(each));
      each.setDebugLoc(next);
    }
    starts[block] = next;
  }
}

}  // namespace

std::uint64_t follow_undefined_values(FunctionContext& context, bool follows_loads) {
  Function& function = context.function();
  const auto has_unset = [&] {
    return any_of(instructions(function),
                  [](const Instruction& each) { return is<op::Unset>(&each) && !each.use_empty(); });
  };
  const bool has_other_origins =
      follows_loads || !context.is_kernel() ||
      any_of(instructions(function), [](const Instruction& each) { return calls_device_code(each); });
  std::uint64_t traits = follows_loads ? abi::trait::follows_loads : 0;
  if (has_other_origins || has_unset()) {
    const Homes homes(function, context.is_kernel() ? function.getArg(1) : nullptr);
    drop_needless_unsets(function, homes);
    if (has_unset()) traits |= abi::trait::unset_locals;
    if (has_other_origins || has_unset()) {
      ValueMap<const Value*, bool> original;
      for (const Instruction& each : instructions(function)) original[&each] = true;
      Follower(context, homes, follows_loads).run();
      hide_from_debugger(context, original);
    }
  }
  for (const auto& unset : find_all<op::Unset>(function))
    replace(*unset.instruction, Constant::getNullValue(unset.instruction->getType()));
  return traits;
}

}  // namespace warpsan::compiler
