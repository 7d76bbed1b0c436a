// Code that runs for one lane after another. See compiler/codegen/warps/emitter.h.
#include "compiler/codegen/threads/thread_code.h"
#include "compiler/codegen/warps/emitter.h"

namespace warpsan::compiler {
namespace {

// So many instructions with a vector form may run lane by lane, to save a second loop.
constexpr unsigned longest_gap = 6;
constexpr Align array_alignment = Align::Constant<32>();

bool is_check(const Instruction& instruction) {
  const auto access = op::access_of(&instruction);
  return access && *access->bounds != op::Bounds::none && !is<op::FusedAccess>(&instruction);
}

bool offers_turn(const Instruction& instruction) { return is<op::TakeTurn>(&instruction); }

// The function that loops over the lanes, with the frame through which it takes and returns values.
class LaneLoop {
 public:
  LaneLoop(Function& caller, bool in_seeded_order)
      : function(Function::Create(caller.getFunctionType(), GlobalValue::InternalLinkage,
                                  caller.getName() + ".turns", caller.getParent())),
        before(add_entry(*function)),
        body(add_entry(*function)),
        next_(add_entry(*function)) {
    function->setDoesNotThrow();
    Type* word = before.getInt32Ty();
    const auto field = [&](Type* type, std::uint64_t offset) {
      return before.CreateLoad(type, before.CreatePtrAdd(function->getArg(0), before.getInt64(offset)));
    };
    Value* order = before.getInt32(0);
    if (in_seeded_order) order = field(word, offsetof(abi::Warp, lane_order));
    Value* threads = field(before.getPtrTy(), offsetof(abi::Warp, threads));
    Value* all_turns = before.CreateLoad(word, function->getArg(1));
    before.SetInsertPoint(before.CreateBr(next_));

    IRBuilder<> next(next_);
    turns_ = next.CreatePHI(word, 2);
    turns_->addIncoming(all_turns, before.GetInsertBlock());
    BasicBlock* end = add_entry(*function);
    next.CreateCondBr(next.CreateIsNull(turns_), end, body.GetInsertBlock());
    IRBuilder<>(end).CreateRetVoid();

    Value* rest = body.CreateAnd(turns_, body.CreateSub(turns_, body.getInt32(1)));
    turns_->addIncoming(rest, body.GetInsertBlock());
    if (in_seeded_order) body.CreateStore(rest, function->getArg(1));
    lane_ = body.CreateZExt(
        body.CreateXor(body.CreateBinaryIntrinsic(Intrinsic::cttz, turns_, body.getTrue()), order),
        body.getInt64Ty());
    thread = body.CreateGEP(ArrayType::get(body.getInt8Ty(), sizeof(abi::Thread)), threads, lane_);
    body.SetInsertPoint(body.CreateBr(next_));
  }

  // Returns the offset of new room in the frame.
  std::uint64_t reserve(std::uint64_t bytes) {
    return std::exchange(frame_bytes, alignTo(frame_bytes + bytes, array_alignment));
  }
  Value* scalar_at(std::uint64_t offset) {
    return before.CreatePtrAdd(function->getArg(1), before.getInt64(offset));
  }
  Value* element_at(std::uint64_t offset, Type* type) {
    return body.CreateGEP(type, scalar_at(offset), lane_);
  }

  Function* function;
  IRBuilder<> before;
  IRBuilder<> body;
  Value* thread;
  std::uint64_t frame_bytes = array_alignment.value();

 private:
  BasicBlock* next_;
  PHINode* turns_;
  Value* lane_;
};

// In memory a condition takes a byte.
Type* stored_type(Type* type) { return type->isIntegerTy(1) ? Type::getInt8Ty(type->getContext()) : type; }

}  // namespace

bool WarpEmitter::needs_turns(const Instruction& instruction) const {
  constexpr auto is_at_once =
      is<op::FusedAccess, op::Barrier, op::Meeting, op::Return, op::Lane, op::ThreadIndex>;
  if (is_at_once(&instruction) ||
      (isa<ExtractValueInst>(instruction) && is_at_once(instruction.getOperand(0))))
    return false;
  return divergence_.varies(&instruction) && !has_vector_form(instruction);
}

// A lane must make an access before the next lane is checked, as a thread would.
Instruction* WarpEmitter::last_in_turn(Instruction& first) const {
  Instruction* last = &first;
  const bool is_access = is_check(first) || offers_turn(first);
  bool awaits_access = offers_turn(first) || is<op::Check>(&first);
  unsigned gap = 0;
  for (Instruction* each = first.getNextNode(); !each->isTerminator(); each = each->getNextNode()) {
    const bool at_once = isa<CallInst>(each) && each->mayWriteToMemory() && !needs_turns(*each);
    // The parts of one PTX vector access have one offer of a turn before them all.
    const bool starts_access = offers_turn(*each) || (is_check(*each) && !offers_turn(first));
    // A value that counts lanes must be known in those that are absent too.
    if (at_once || (!awaits_access && (starts_access || gap > longest_gap || divergence_.counts_lanes(each))))
      break;
    ++gap;
    if (!needs_turns(*each) && !(is_access && isa<LoadInst, StoreInst>(each))) {
      if (each->mayReadOrWriteMemory()) break;
      continue;
    }
    last = each;
    gap = 0;
    awaits_access = is<op::Check>(each) || (awaits_access && !each->mayWriteToMemory());
  }
  return last;
}

void WarpEmitter::emit_turns(Instruction& first, Instruction& last) {
  SetVector<Instruction*> members;
  for (Instruction& each : make_range(first.getIterator(), std::next(last.getIterator()))) {
    const bool follows_member = any_of(each.operand_values(), [&](Value* operand) {
      return members.contains(dyn_cast<Instruction>(operand));
    });
    if (follows_member || needs_turns(each) || each.mayReadOrWriteMemory())
      members.insert(&each);
    else
      emit(each);
  }

  const bool has_effects = any_of(members, [](const Instruction* each) { return each->mayWriteToMemory(); });
  LaneLoop loop(*function_, has_effects);
  AllocaInst* frame = add_local(*function_, builder_.getInt8Ty());
  frame->setAlignment(array_alignment);
  const auto in_frame = [&](std::uint64_t offset) {
    return builder_.CreatePtrAdd(frame, builder_.getInt64(offset));
  };
  const auto array_bytes = [&](Type* type) { return layout_.getTypeAllocSize(type) * abi::warp_size; };

  const auto pass_in = [&](Value* value) -> Value* {
    Type* type = stored_type(value->getType());
    if (!divergence_.varies(value)) {
      const std::uint64_t offset = loop.reserve(layout_.getTypeAllocSize(type));
      builder_.CreateStore(scalar_of(value), in_frame(offset));
      return loop.before.CreateLoad(value->getType(), loop.scalar_at(offset));
    }
    const std::uint64_t offset = loop.reserve(array_bytes(type));
    if (Value* array = arrays_.lookup(value))
      builder_.CreateMemCpy(in_frame(offset), array_alignment, array, array_alignment, array_bytes(type));
    else
      builder_.CreateAlignedStore(builder_.CreateZExt(vector_of(value), vector_type(type)), in_frame(offset),
                                  array_alignment);
    return loop.body.CreateTrunc(loop.body.CreateLoad(type, loop.element_at(offset, type)), value->getType());
  };

  DenseMap<Value*, Value*> inside;
  std::vector<std::pair<Instruction*, std::uint64_t>> results;
  for (Instruction* each : members) {
    Instruction* copy = each->clone();
    for (Use& operand : copy->operands()) {
      if (!isa<Instruction, Argument>(operand)) continue;
      if (!inside.contains(operand)) inside.insert({operand, pass_in(operand)});
      operand.set(inside[operand]);
    }
    inside[each] = loop.body.Insert(copy);
    if (all_of(each->users(), [&](User* user) { return members.contains(cast<Instruction>(user)); }))
      continue;
    Type* type = stored_type(each->getType());
    const std::uint64_t offset = results.emplace_back(each, loop.reserve(array_bytes(type))).second;
    loop.body.CreateStore(loop.body.CreateZExt(copy, type), loop.element_at(offset, type));
  }
  compile_for_thread(*loop.function, loop.thread, sites_);
  frame->setAllocatedType(ArrayType::get(builder_.getInt8Ty(), loop.frame_bytes));

  if (has_effects) {
    call(builder_, WARPSAN_HOOK(__warpsan_warp_take_turns), {warp_, lanes_, loop.function, frame});
  } else {
    builder_.CreateStore(alive_lanes(), frame);
    builder_.CreateCall(loop.function, {warp_, frame});
  }
  for (const auto& [each, offset] : results) {
    Type* type = stored_type(each->getType());
    if (!divergence_.varies(each))
      values_[each] = builder_.CreateTrunc(
          builder_.CreateLoad(type, builder_.CreateGEP(type, in_frame(offset), first_alive_lane())),
          each->getType());
    else if (has_lanes(type))
      values_[each] = builder_.CreateTrunc(
          builder_.CreateAlignedLoad(vector_type(type), in_frame(offset), array_alignment),
          vector_type(each->getType()));
    else
      arrays_[each] = in_frame(offset);
  }
}

}  // namespace warpsan::compiler
