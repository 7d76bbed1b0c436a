#include "compiler/codegen/warps/locals.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/operations.h"
#include "compiler/ir/variables.h"

namespace warpsan::compiler {
namespace {

constexpr Align vector_alignment = Align::Constant<64>();

Value* offset_from(Value* object, Value* pointer, IRBuilderBase& builder, const DataLayout& layout) {
  pointer = pointer->stripPointerCasts();
  if (pointer == object) return builder.getInt64(0);
  if (auto* step = dyn_cast<GEPOperator>(pointer))
    return builder.CreateAdd(offset_from(object, step->getPointerOperand(), builder, layout),
                             emitGEPOffset(&builder, layout, step, true));
  return builder.CreateSub(builder.CreatePtrToInt(pointer, builder.getInt64Ty()),
                           builder.CreatePtrToInt(object, builder.getInt64Ty()));
}

// The loads and stores of a local, and a number that divides all their offsets.
struct Uses {
  // Returns false if the address is used in any other way.
  bool collect(Instruction& pointer) {
    return all_of(pointer.uses(), [&](Use& use) {
      auto& user = *cast<Instruction>(use.getUser());
      if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1)) {
        accesses.push_back(&use);
        return true;
      }
      if (auto* step = dyn_cast<GetElementPtrInst>(&user)) note_strides(*step);
      return isa<GetElementPtrInst, AddrSpaceCastInst>(user) && collect(user);
    });
  }

  void note_strides(GetElementPtrInst& step) {
    const DataLayout& layout = step.getDataLayout();
    for (auto index = gep_type_begin(step); index != gep_type_end(step); ++index) {
      const std::optional<std::uint64_t> known = constant_of(index.getOperand());
      offset_bits |= index.isStruct()
                         ? layout.getStructLayout(index.getStructType())->getElementOffset(*known)
                         : known.value_or(1) * index.getSequentialElementStride(layout);
    }
  }

  std::vector<Use*> accesses;
  std::uint64_t offset_bits = 0;
};

// The size of every access, if there is one such size and it divides every offset.
std::optional<std::uint64_t> common_size(const Uses& uses) {
  std::optional<std::uint64_t> common;
  for (const Use* use : uses.accesses) {
    auto* user = cast<Instruction>(use->getUser());
    const std::uint64_t size = user->getDataLayout().getTypeStoreSize(getLoadStoreType(user));
    if (!isPowerOf2_64(size) || common.value_or(size) != size || uses.offset_bits % size != 0)
      return std::nullopt;
    common = size;
  }
  return common;
}

bool is_only_read(const Value& pointer, const Instruction* except) {
  return all_of(pointer.users(), [&](const User* user) {
    return user == except || isa<LoadInst>(user) ||
           (isa<GetElementPtrInst, AddrSpaceCastInst>(user) && is_only_read(*user, except));
  });
}

}  // namespace

void branch_on_private_bounds(Function& kernel) {
  for (const auto& check : find_all<op::Check>(kernel)) {
    const op::Access& access = check.access;
    Value* object = access.object->stripPointerCasts();
    const std::uint64_t size = constant_of(access.size).value_or(0);
    const std::uint64_t limit = constant_of(access.limit).value_or(0);
    if (*access.bounds != op::Bounds::local || !isa<AllocaInst, GlobalVariable>(object) || size == 0 ||
        size > limit)
      continue;
    IRBuilder<> builder(check.instruction);
    Value* offset = offset_from(object, access.address, builder, kernel.getDataLayout());
    builder.SetInsertPoint(
        SplitBlockAndInsertIfThen(builder.CreateICmpUGT(offset, builder.getInt64(limit - size)),
                                  check.instruction->getIterator(), true));
    // The report needs only the offset, so any address outside the device's memory can stand for the object.
    Value* stand_in = kernel.getArg(1);
    set_site(*create(builder, op::BadAccess{.address = builder.CreatePtrAdd(stand_in, offset),
                                            .size = access.size,
                                            .alignment = access.alignment.value,
                                            .object = stand_in,
                                            .limit = access.limit}),
             *site_of(*check.instruction));
    check.instruction->eraseFromParent();
  }
}

void read_parameters_in_place(Function& kernel) {
  for (MemCpyInst* copy : instructions_of<MemCpyInst>(kernel)) {
    auto* local = dyn_cast<AllocaInst>(copy->getRawDest());
    APInt offset(64, 0);
    const Value* source =
        copy->getRawSource()->stripAndAccumulateConstantOffsets(kernel.getDataLayout(), offset, true);
    if (local == nullptr || source != kernel.getArg(1) ||
        constant_of(copy->getLength()) != size_of_object(*local) || !is_only_read(*local, copy))
      continue;
    copy->eraseFromParent();
    IRBuilder<> builder(local);
    local->replaceAllUsesWith(builder.CreatePtrAdd(kernel.getArg(1), builder.getInt(offset)));
    local->eraseFromParent();
  }
}

void share_locals_among_lanes(Function& kernel) {
  for (AllocaInst* local : instructions_of<AllocaInst>(kernel)) {
    IRBuilder<> builder(local);
    const std::uint64_t size = alignTo(*size_of_object(*local), local->getAlign());
    AllocaInst* all = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), size * abi::warp_size));
    all->setAlignment(std::max(vector_alignment, local->getAlign()));
    Value* lane = create(builder, op::Lane{});
    Uses uses;
    const std::optional<std::uint64_t> element = uses.collect(*local) ? common_size(uses) : std::nullopt;
    Value* own = builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), element.value_or(size)), all, lane);
    for (Use* use : uses.accesses) {
      if (!element) break;
      builder.SetInsertPoint(cast<Instruction>(use->getUser()));
      Value* offset = offset_from(local, use->get(), builder, kernel.getDataLayout());
      use->set(builder.CreatePtrAdd(own, builder.CreateMul(offset, builder.getInt64(abi::warp_size))));
    }
    local->replaceAllUsesWith(own);
    local->eraseFromParent();
  }
}

}  // namespace warpsan::compiler
