#include "compiler/frontend/markers.h"

#include <llvm/Transforms/Utils/Local.h>

#include <bit>

#include "abi/module.h"
#include "abi/poison.h"
#include "compiler/ir/operations.h"
#include "compiler/ir/variables.h"

namespace warpsan::compiler {
namespace {

namespace access = abi::access;

constexpr std::uint64_t widest_gpu_access = 16;
constexpr std::uint64_t longest_staged_copy = 64;

bool stays_inside(const Value* address, std::int64_t offset, std::uint64_t size, bool writes,
                  const DataLayout& layout, int depth = 0) {
  APInt constant_offset(64, offset, true);
  const Value* base = address->stripAndAccumulateConstantOffsets(layout, constant_offset, true);
  offset = constant_offset.getSExtValue();
  if (isa<SelectInst, PHINode>(base)) {
    const auto choices = drop_begin(cast<Instruction>(base)->operand_values(), isa<SelectInst>(base) ? 1 : 0);
    return depth < 3 && all_of(
                            choices,
                            [&](const Value* choice) {
                              return stays_inside(choice, offset, size, writes, layout, depth + 1);
                            });
  }
  const auto* global = dyn_cast<GlobalVariable>(base);
  if (!isa<AllocaInst>(base) && (global == nullptr || !is_literal(*global) || writes)) return false;
  return offset >= 0 && offset + size <= size_of_object(*base).value_or(0);
}

bool is_safe(const Value* address, const Value* size, std::uint32_t flags, const DataLayout& layout) {
  const std::optional<std::uint64_t> bytes = constant_of(size);
  return bytes && (*bytes == 0 || stays_inside(address, 0, *bytes, (flags & access::writes) != 0, layout));
}

// As in abi::Site.
struct Members {
  std::uint64_t fields = 0;
  std::uint64_t padding = 0;
};

Members members_of(const MemIntrinsic& copy) {
  const MDNode* list = copy.getMetadata(LLVMContext::MD_tbaa_struct);
  if (list == nullptr || list->getNumOperands() == 0) return {};
  const auto below = [](std::uint64_t byte) {
    return maskTrailingOnes<std::uint64_t>(std::min<std::uint64_t>(byte, 64));
  };
  const auto number = [&](unsigned n) {
    return mdconst::extract<ConstantInt>(list->getOperand(n))->getZExtValue();
  };
  Members members{.padding = below(constant_of(copy.getLength()).value_or(0))};
  for (unsigned n = 0; n < list->getNumOperands(); n += 3) {
    const std::uint64_t offset = number(n);
    members.fields |= below(offset + 1) & ~below(offset);
    members.padding &= ~below(offset + number(n + 1)) | below(offset);
  }
  return members;
}

// An assignment to a bit-field loads the word around it, clears the field, and stores the word again.
bool only_keeps_neighbours(const LoadInst& load) {
  const Value* value = &load;
  for (const unsigned opcode : {Instruction::And, Instruction::Or}) {
    const auto* next = value->hasOneUse() ? dyn_cast<BinaryOperator>(value->user_back()) : nullptr;
    if (next == nullptr || next->getOpcode() != opcode ||
        (opcode == Instruction::And && !isa<Constant>(next->getOperand(1))))
      return false;
    value = next;
  }
  const auto* store = value->hasOneUse() ? dyn_cast<StoreInst>(value->user_back()) : nullptr;
  return store != nullptr && store->getPointerOperand() == load.getPointerOperand();
}

bool assigns_bit_field(const StoreInst& store) {
  const Value* value = store.getValueOperand();
  for (int step = 0; step < 2 && isa<BinaryOperator>(value); ++step)
    value = cast<BinaryOperator>(value)->getOperand(0);
  const auto* old = dyn_cast<LoadInst>(value);
  return old != nullptr && only_keeps_neighbours(*old);
}

class AccessMarking {
 public:
  AccessMarking(Instruction& instruction, bool is_non_coherent)
      : builder_(&instruction),
        layout_(instruction.getDataLayout()),
        reads_(access::reads | (is_non_coherent ? access::non_coherent : 0)) {}

  void mark(LoadInst& load) {
    std::uint32_t flags = reads_ | (load.isVolatile() ? access::is_volatile : 0);
    if (load.getType()->isAggregateType()) flags |= access::copies;
    if (only_keeps_neighbours(load)) flags |= access::overwrites;
    if (add(load.getPointerOperand(), size_of(load.getType()), flags, load.getAlign()))
      load.setAlignment(Align(1));
  }

  void mark(StoreInst& store) {
    Value* stored = store.getValueOperand();
    Value* size = size_of(stored->getType());
    std::uint32_t flags = access::writes | (store.isVolatile() ? access::is_volatile : 0);
    if (is_safe(store.getPointerOperand(), size, flags, layout_)) return;
    if (assigns_bit_field(store)) flags |= access::overwrites;
    Value* value = bits_of(builder_, stored);
    if (value == nullptr) {
      AllocaInst* staged = add_local(*store.getFunction(), stored->getType());
      builder_.CreateStore(stored, staged);
      value = builder_.CreatePtrToInt(staged, builder_.getInt64Ty());
      flags |= access::copies;
    }
    add(store.getPointerOperand(), size, flags, store.getAlign(), value);
    store.setAlignment(Align(1));
  }

  void mark(MemIntrinsic& operation) {
    Value* size = builder_.CreateZExt(operation.getLength(), builder_.getInt64Ty());
    const std::uint32_t strength = operation.isVolatile() ? access::is_volatile : 0;
    std::uint32_t flags = access::writes | strength;
    auto* copy = dyn_cast<MemTransferInst>(&operation);
    if (copy != nullptr && add(copy->getRawSource(), size, reads_ | access::copies | strength,
                               copy->getSourceAlign().valueOrOne(), nullptr, members_of(*copy)))
      copy->setSourceAlignment(Align(1));
    if (is_safe(operation.getRawDest(), size, flags, layout_)) return;

    Value* value = copy != nullptr
                       ? copied_value(*copy, flags)
                       : builder_.CreateMul(bits_of(builder_, cast<MemSetInst>(operation).getValue()),
                                            builder_.getInt64(0x0101010101010101));
    add(operation.getRawDest(), size, flags, operation.getDestAlign().valueOrOne(), value,
        members_of(operation));
    operation.setDestAlignment(Align(1));
  }

  void mark(CallInst& each) {
    const StringRef name = callee_name(&each);
    for (unsigned n = 0; n < each.arg_size(); ++n) {
      Value* argument = each.getArgOperand(n);
      if (each.isByValArgument(n))
        add(argument, size_of(each.getParamByValType(n)), access::reads | access::copies,
            each.getParamAlign(n).valueOrOne());
      else if (name.starts_with("__nv_") && argument->getType()->isPointerTy())
        mark_math_operand(each, argument, name);
    }
  }

 private:
  Value* size_of(Type* type) { return builder_.getInt64(layout_.getTypeStoreSize(type)); }

  // The source is staged where that lets a local struct be promoted.
  Value* copied_value(MemTransferInst& copy, std::uint32_t& flags) {
    const std::uint64_t size = constant_of(copy.getLength()).value_or(UINT64_MAX);
    Value* source = copy.getRawSource();
    if (size <= 8 && std::has_single_bit(size))
      return bits_of(builder_, builder_.CreateAlignedLoad(builder_.getIntNTy(8 * size), source, Align(1)));
    flags |= access::copies;
    if (size <= longest_staged_copy) {
      source = add_local(*copy.getFunction(), ArrayType::get(builder_.getInt8Ty(), size));
      builder_.CreateMemCpy(source, Align(1), copy.getRawSource(), Align(1), size);
    }
    return builder_.CreatePtrToInt(source, builder_.getInt64Ty());
  }

  // The math library is linked after the checks are in, so its operands are checked at the call.
  void mark_math_operand(CallInst& math, Value* pointer, StringRef name) {
    if (name.contains("nan")) return;
    if (name.contains("norm")) {
      Value* bytes = builder_.CreateMul(builder_.CreateZExt(math.getArgOperand(0), builder_.getInt64Ty()),
                                        size_of(math.getType()));
      add(pointer, bytes, access::reads | access::uses_values, Align(4));
      return;
    }
    Type* result = name.contains("frexp") || name.contains("remquo") ? builder_.getInt32Ty()
                                                                     : math.getArgOperand(0)->getType();
    add(pointer, size_of(result), access::writes, layout_.getABITypeAlign(result),
        builder_.getInt64(abi::poison_word));
  }

  // Returns whether a marker was needed.
  bool add(Value* address, Value* size, std::uint32_t flags, Align declared, Value* value = nullptr,
           Members members = {}) {
    if (is_safe(address, size, flags, layout_)) return false;
    // A GPU splits an access into the widest pieces that its size and declared alignment allow.
    const std::uint64_t bytes = constant_of(size).value_or(0) | widest_gpu_access;
    const std::uint64_t alignment = std::min(declared.value(), bytes & -bytes);
    create(builder_, op::Marker{.address = builder_.CreateAddrSpaceCast(address, builder_.getPtrTy()),
                                .size = size,
                                .value = value != nullptr ? value : builder_.getInt64(0),
                                .flags = builder_.getInt32(flags),
                                .alignment = builder_.getInt64(alignment),
                                .fields = builder_.getInt64(members.fields),
                                .padding = builder_.getInt64(members.padding)});
    return true;
  }

  IRBuilder<> builder_;
  const DataLayout& layout_;
  std::uint32_t reads_;  // The flags of a read.
};

// Removes each op::NonCoherent, and returns the instructions that used its pointer.
SetVector<Value*> take_non_coherent_users(Function& function) {
  SetVector<Value*> users;
  for (const auto& each : find_all<op::NonCoherent>(function)) {
    users.insert(each.instruction->user_begin(), each.instruction->user_end());
    replace(*each.instruction, match<op::NonCoherent>(each.instruction)->address);
  }
  return users;
}

// Clang sends a return through its cleanups by storing 1 in a slot that they switch on.
bool starts_return_through_cleanups(const Instruction& instruction) {
  const auto* store = dyn_cast<StoreInst>(&instruction);
  if (store == nullptr || constant_of(store->getValueOperand()) != 1 ||
      !isa<AllocaInst>(store->getPointerOperand()))
    return false;
  return isa<BranchInst>(store->getNextNode()) &&
         all_of(store->getPointerOperand()->users(), [](const User* user) {
           return isa<StoreInst>(user) ||
                  (isa<LoadInst>(user) && user->hasOneUse() && isa<SwitchInst>(user->user_back()));
         });
}

}  // namespace

void mark_accesses(Function& function) {
  const SetVector<Value*> non_coherent = take_non_coherent_users(function);
  for (Instruction* instruction : instructions_of(function)) {
    AccessMarking marking(*instruction, non_coherent.contains(instruction));
    if (auto* load = dyn_cast<LoadInst>(instruction))
      marking.mark(*load);
    else if (auto* store = dyn_cast<StoreInst>(instruction))
      marking.mark(*store);
    else if (auto* operation = dyn_cast<MemIntrinsic>(instruction))
      marking.mark(*operation);
    else if (auto* each = dyn_cast<CallInst>(instruction))
      marking.mark(*each);
    // CUDA code reinterprets memory freely, and nvcc mostly lets it.
    instruction->setMetadata(LLVMContext::MD_tbaa, nullptr);
    instruction->setMetadata(LLVMContext::MD_tbaa_struct, nullptr);
  }
}

bool remove_safe_markers(Function& function) {
  SmallVector<WeakTrackingVH> values;
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    const auto marker = match<op::Marker>(&instruction);
    if (!marker || !is_safe(marker->address, marker->size, *marker->flags, function.getDataLayout()))
      continue;
    values.push_back(marker->value);
    instruction.eraseFromParent();
  }
  const bool any = !values.empty();
  erase_if(values, [](const Value* value) { return !isa<Instruction>(value); });
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(values);
  return any;
}

void mark_returns(Function& kernel) {
  const auto mark = [](Instruction* at) {
    IRBuilder<> builder(at);
    create(builder, op::Return{});
  };
  for (Instruction* instruction : instructions_of(kernel)) {
    if (starts_return_through_cleanups(*instruction)) mark(instruction->getNextNode());
    if (!isa<ReturnInst>(instruction)) continue;
    if (instruction->getParent()->isEntryBlock()) mark(instruction);
    for (BasicBlock* from : predecessors(instruction->getParent()))
      if (isa<BranchInst>(from->getTerminator())) mark(from->getTerminator());
  }
}

}  // namespace warpsan::compiler
