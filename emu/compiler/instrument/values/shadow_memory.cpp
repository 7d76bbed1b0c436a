#include "compiler/instrument/values/shadow_memory.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/operations.h"
#include "compiler/ir/variables.h"

namespace warpsan::compiler {
namespace {

constexpr std::uint64_t widest_piece = 8;

Value* read_counter(IRBuilderBase& builder, std::uint64_t offset) {
  return create(builder, op::BlockCounter{builder.getInt64(offset)});
}

// Returns the end of the new block. The builder stays before the instruction that it was before.
Instruction* add_rare_block(IRBuilder<>& builder, Value* condition) {
  Instruction* next = &*builder.GetInsertPoint();
  const DebugLoc place = builder.getCurrentDebugLocation();
  Instruction* end = SplitBlockAndInsertIfThen(builder.CreateFreeze(condition), next->getIterator(), false,
                                               MDBuilder(builder.getContext()).createUnlikelyBranchWeights());
  builder.SetInsertPoint(next);
  builder.SetCurrentDebugLocation(place);
  return end;
}

void emit_before(IRBuilder<>& builder, Instruction* end, function_ref<void()> emit) {
  const IRBuilderBase::InsertPointGuard guard(builder);
  const DebugLoc place = builder.getCurrentDebugLocation();
  builder.SetInsertPoint(end);
  builder.SetCurrentDebugLocation(place);
  emit();
}

}  // namespace

void ShadowMemory::count_undefined_loads() {
  loads_before_ = read_counter(builder_, offsetof(abi::Block, undefined_loads));
}

void ShadowMemory::note_check(CallInst& check) {
  const op::Access access = *op::access_of(&check);
  if (access.has(abi::access::reads)) read_check_ = &check;
  write_check_ = access.has(abi::access::writes) ? &check : nullptr;
}

void ShadowMemory::start_block() {
  loads_before_ = nullptr;
  read_check_ = write_check_ = nullptr;
}

AllocaInst* ShadowMemory::add_word() {
  AllocaInst* word = words_.emplace_back(add_local(context_.function(), builder_.getInt32Ty()));
  context_.at_entry().CreateStore(builder_.getInt32(0), word);
  return word;
}

const ShadowMemory::Twin& ShadowMemory::twin_of(Value* pointer) {
  AllocaInst* local = Homes::local_at(pointer);
  const auto [entry, is_new] = twins_.try_emplace(local);
  if (!is_new) return entry->second;
  auto* bits = cast<AllocaInst>(local->clone());
  bits->insertBefore(local->getIterator());
  context_.at_entry().CreateMemSet(bits, builder_.getInt8(0), *size_of_object(*local), local->getAlign());
  return entry->second = {bits, add_word()};
}

// By the same steps where possible, so that the twin can be kept as its variable is.
Value* ShadowMemory::in_twin(Value* pointer) {
  pointer = pointer->stripPointerCasts();
  if (isa<AllocaInst>(pointer)) return twin_of(pointer).bits;
  if (auto* step = dyn_cast<GetElementPtrInst>(pointer))
    return builder_.CreateGEP(step->getSourceElementType(), in_twin(step->getPointerOperand()),
                              SmallVector<Value*>(step->indices()));
  const auto number = [&](Value* address) { return builder_.CreatePtrToInt(address, builder_.getInt64Ty()); };
  return builder_.CreatePtrAdd(twin_of(pointer).bits,
                               builder_.CreateSub(number(pointer), number(Homes::local_at(pointer))));
}

void ShadowMemory::note_origin(Value* pointer, Shadow shadow) {
  if (!shadow) return;
  AllocaInst* origin = twin_of(pointer).origin;
  builder_.CreateStore(builder_.CreateSelect(builder_.CreateIsNotNull(shadow.bits), shadow.origin,
                                             builder_.CreateLoad(builder_.getInt32Ty(), origin)),
                       origin);
}

Value* ShadowMemory::address_of(Bytes place) {
  Value* base = place.home == Home::twin ? in_twin(place.pointer)
                                         : builder_.CreateAddrSpaceCast(place.pointer, builder_.getPtrTy());
  return place.offset != 0 ? builder_.CreatePtrAdd(base, builder_.getInt64(place.offset)) : base;
}

Value* ShadowMemory::stack_has_undefined() {
  return builder_.CreateIsNotNull(read_counter(builder_, offsetof(abi::Block, undefined_locals)));
}

// A pointer of Home::stack may also lead to other memory.
Value* ShadowMemory::may_be_undefined(Home home) {
  Value* loaded = loads_before_ != nullptr
                      ? builder_.CreateICmpNE(read_counter(builder_, offsetof(abi::Block, undefined_loads)),
                                              loads_before_)
                      : builder_.getFalse();
  return home == Home::stack ? builder_.CreateOr(stack_has_undefined(), loaded) : loaded;
}

Shadow ShadowMemory::load_now(Value* pointer, IntegerType* type, std::optional<std::uint32_t> site) {
  const std::uint64_t size = divideCeil(type->getBitWidth(), 8);
  Value* bits = nullptr;
  for (std::uint64_t offset = 0; offset < size; offset += widest_piece) {
    Value* piece = builder_.CreateZExtOrTrunc(
        create(builder_, op::LoadShadow{address_of({pointer, Home::memory, offset}),
                                        builder_.getInt64(std::min(widest_piece, size - offset))}),
        type);
    bits = bits == nullptr ? piece : builder_.CreateOr(bits, builder_.CreateShl(piece, 8 * offset));
  }
  CallInst* origin =
      create(builder_, op::FindOrigin{address_of({pointer, Home::memory}), builder_.getInt64(size)});
  if (site) set_site(*origin, *site);
  return {bits, origin};
}

Shadow ShadowMemory::load(Bytes place, IntegerType* type) {
  if (place.home == Home::twin)
    return {builder_.CreateAlignedLoad(type, address_of(place), Align(1)),
            builder_.CreateLoad(builder_.getInt32Ty(), twin_of(place.pointer).origin)};
  if (place.home == Home::memory && loads_before_ == nullptr) return {};
  if (!stores_.empty() || open_home_ != place.home) flush();
  if (open_loads_ == nullptr)
    open_loads_ = add_rare_block(builder_, may_be_undefined(open_home_ = place.home));

  Shadow asked;
  emit_before(builder_, open_loads_, [&] {
    asked = load_now(address_of(place), type, read_check_ != nullptr ? site_of(*read_check_) : std::nullopt);
  });
  BasicBlock* rare = open_loads_->getParent();
  const auto join = [&](Value* value) {
    PHINode* phi = PHINode::Create(value->getType(), 2, "", rare->getSingleSuccessor()->begin());
    phi->addIncoming(value, rare);
    phi->addIncoming(Constant::getNullValue(value->getType()), rare->getSinglePredecessor());
    return phi;
  };
  return {join(asked.bits), join(asked.origin)};
}

void ShadowMemory::store(Bytes place, Shadow shadow, std::uint64_t size) {
  IntegerType* type = builder_.getIntNTy(8 * size);
  if (shadow) shadow.bits = builder_.CreateZExt(shadow.bits, type);
  if (place.home == Home::twin) {
    builder_.CreateAlignedStore(spelled_out(builder_, shadow, type).bits, address_of(place), Align(1));
    return note_origin(place.pointer, shadow);
  }
  if (!shadow) return fill(place, {}, builder_.getInt64(size));
  for (std::uint64_t offset = 0; offset < size; offset += widest_piece) {
    Value* bits = offset != 0 ? builder_.CreateLShr(shadow.bits, 8 * offset) : shadow.bits;
    stores_.push_back(
        {address_of({place.pointer, place.home, place.offset + offset}),
         builder_.getInt64(std::min(widest_piece, size - offset)),
         {size > widest_piece ? builder_.CreateTrunc(bits, builder_.getInt64Ty()) : bits, shadow.origin},
         place.home == Home::stack,
         builder_.getCurrentDebugLocation()});
  }
}

void ShadowMemory::fill(Bytes place, Shadow byte, Value* size) {
  if (place.home == Home::twin) {
    builder_.CreateMemSet(address_of(place), spelled_out(builder_, byte, builder_.getInt8Ty()).bits, size,
                          Align(1));
    return note_origin(place.pointer, byte);
  }
  if (!byte && place.home != Home::stack) return;  // Its check has marked the bytes.
  if (byte)
    byte.bits = builder_.CreateMul(builder_.CreateZExt(byte.bits, builder_.getInt64Ty()),
                                   builder_.getInt64(0x0101010101010101));
  stores_.push_back({address_of(place), builder_.CreateZExt(size, builder_.getInt64Ty()), byte,
                     place.home == Home::stack, builder_.getCurrentDebugLocation()});
}

void ShadowMemory::copy(Bytes target, Bytes source, Value* size) {
  if (target.home == Home::twin) {
    builder_.CreateMemMove(address_of(target), Align(1), address_of(source), Align(1), size);
    Value* origin = builder_.CreateLoad(builder_.getInt32Ty(), twin_of(source.pointer).origin);
    return note_origin(target.pointer, {origin, origin});
  }
  flush();
  rarely(may_be_undefined(std::min(target.home, source.home)), [&] {
    Value* address = address_of(target);
    set_site_of_write(create(
        builder_,
        op::CopyShadow{address, builder_.CreateZExt(size, builder_.getInt64Ty()), address, address_of(source),
                       read_check_ != nullptr ? context_.number_of_site(*site_of(*read_check_))
                                              : builder_.getInt32(0)}));
  });
}

// The write's check has the site that knows the members of a struct, and the struct's address.
void ShadowMemory::set_site_of_write(CallInst* operation) {
  if (write_check_ == nullptr) return;
  constexpr unsigned start = offsetof(op::StoreShadow, start) / sizeof(Value*);
  static_assert(offsetof(op::StoreShadow, start) == offsetof(op::CopyShadow, start));
  const op::Access check = *op::access_of(write_check_);
  const auto split = [&](const Value* pointer) {
    APInt offset(64, 0);
    const Value* base = pointer->stripAndAccumulateConstantOffsets(operation->getDataLayout(), offset, true);
    return std::pair(base, offset.getZExtValue());
  };
  const auto [base, first] = split(check.address);
  const auto [own_base, own_first] = split(operation->getArgOperand(start));
  if (base != own_base || own_first - first >= constant_of(check.size).value_or(1)) return;
  operation->setArgOperand(start, check.address);
  set_site(*operation, *site_of(*write_check_));
}

void ShadowMemory::emit(const PendingStore& store) {
  builder_.SetCurrentDebugLocation(store.place);
  const Shadow shadow = spelled_out(builder_, store.shadow, builder_.getInt64Ty());
  set_site_of_write(create(
      builder_, op::StoreShadow{store.address, store.size, store.address,
                                builder_.CreateZExt(shadow.bits, builder_.getInt64Ty()), shadow.origin}));
}

void ShadowMemory::flush() {
  open_loads_ = nullptr;
  if (stores_.empty()) return;
  const std::vector<PendingStore> stores = std::exchange(stores_, {});
  Value* needed = any_of(stores, [](const PendingStore& each) { return each.is_on_stack; })
                      ? stack_has_undefined()
                      : nullptr;
  for (const PendingStore& each : stores) {
    if (!each.shadow) continue;
    Value* is_undefined = builder_.CreateIsNotNull(each.shadow.bits);
    needed = needed != nullptr ? builder_.CreateOr(needed, is_undefined) : is_undefined;
  }
  rarely(needed, [&] {
    for (const PendingStore& each : stores) emit(each);
  });
}

void ShadowMemory::rarely(Value* condition, function_ref<void()> emit) {
  if (constant_of(condition) != 0) emit_before(builder_, add_rare_block(builder_, condition), emit);
}

void ShadowMemory::finish() {
  DominatorTree dominators(context_.function());
  if (!words_.empty()) PromoteMemToReg(words_, dominators);
}

}  // namespace warpsan::compiler
