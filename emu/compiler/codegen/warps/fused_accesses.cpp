#include "compiler/codegen/warps/fused_accesses.h"

#include <bit>

namespace warpsan::compiler {
namespace {

namespace access = abi::access;

constexpr std::uint64_t most_copied_pieces = 64;

std::pair<const Value*, std::int64_t> split_constant_offset(const Value* pointer, const DataLayout& layout) {
  APInt offset(64, 0);
  const Value* base = pointer->stripAndAccumulateConstantOffsets(layout, offset, true);
  return {base, offset.getSExtValue()};
}

// That of the first number in the local variable that the pointer is into, or 0.
std::uint64_t element_size(const Value* pointer) {
  const auto* local = dyn_cast<AllocaInst>(getUnderlyingObject(pointer));
  Type* type = local != nullptr ? local->getAllocatedType() : nullptr;
  while (type != nullptr && type->getNumContainedTypes() > 0) type = type->getContainedType(0);
  return type != nullptr ? local->getDataLayout().getTypeAllocSize(type) : 0;
}

// Short copies and fills become loads and stores. A local lies in vectors only if all of those have one size.
void expand(MemIntrinsic& whole) {
  auto* copy = dyn_cast<MemTransferInst>(&whole);
  const std::uint64_t size = constant_of(whole.getLength()).value_or(0);
  const std::uint64_t target = element_size(whole.getRawDest());
  const bool wide = target == 8 || (copy != nullptr && element_size(copy->getRawSource()) == 8);
  const bool narrow = target == 2 && copy == nullptr && size <= 2 * most_copied_pieces;
  const std::uint64_t piece = std::min<std::uint64_t>(size & -size, wide ? 8 : narrow ? 2 : 4);
  if (size == 0 || size / piece > most_copied_pieces || whole.isVolatile()) return;

  IRBuilder<> builder(&whole);
  Type* type = builder.getIntNTy(8 * piece);
  SmallVector<Value*> values;
  for (std::uint64_t offset = 0; offset < size; offset += piece)
    values.push_back(
        copy != nullptr
            ? builder.CreateAlignedLoad(
                  type, builder.CreatePtrAdd(copy->getRawSource(), builder.getInt64(offset)), Align(1))
            : builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(whole).getValue(), type),
                                ConstantInt::get(type, APInt::getSplat(8 * piece, APInt(8, 1)))));
  for (std::uint64_t offset = 0; offset < size; offset += piece)
    builder.CreateAlignedStore(values[offset / piece],
                               builder.CreatePtrAdd(whole.getRawDest(), builder.getInt64(offset)), Align(1));
  whole.eraseFromParent();
}

// The loads or stores after a check that it is for, with their offsets.
std::vector<std::pair<Instruction*, std::uint64_t>> find_pieces(const Call<op::Access>& check,
                                                                std::uint64_t bytes) {
  const DataLayout& layout = check.instruction->getDataLayout();
  const bool writes = check.has(access::writes);
  const auto [base, start] = split_constant_offset(check.address, layout);
  std::vector<std::pair<Instruction*, std::uint64_t>> pieces;
  std::uint64_t stored = 0;
  for (Instruction* each = check.instruction->getNextNode(); each != nullptr && stored < bytes;
       each = each->getNextNode()) {
    if (!isa<LoadInst, StoreInst>(each)) {
      // A copy reads its source only after the check of its target.
      const auto other = match<op::Check>(each);
      const bool belongs_to_copy = !writes && other &&
                                   (*other->access.bounds == op::Bounds::local ||
                                    (other->access.has(access::writes) && isa<Constant>(other->access.size)));
      if (each->mayWriteToMemory() && !belongs_to_copy) break;
      continue;
    }
    const auto [other, offset] = split_constant_offset(getLoadStorePointerOperand(each), layout);
    Type* type = getLoadStoreType(each);
    const std::uint64_t size = layout.getTypeStoreSize(type);
    const std::uint64_t within = offset - start;
    if (other == base && within < bytes && isa<StoreInst>(each) == writes) {
      if (each->isVolatile() != check.has(access::is_volatile) || !has_lanes(type) || type->isIntegerTy(1) ||
          within % size != 0 || bytes % size != 0)
        break;
      pieces.emplace_back(each, within);
      stored += writes ? size : 0;
    } else if (isa<StoreInst>(each) && !isa<AllocaInst>(getUnderlyingObject(other))) {
      break;
    }
  }
  return pieces;
}

// Whether the stores, sorted by offset, are of one size and leave no gap.
bool tile(ArrayRef<std::pair<Instruction*, std::uint64_t>> stores, std::uint64_t size) {
  return !stores.empty() && all_of(enumerate(stores), [&](const auto& each) {
    const auto& [store, offset] = each.value();
    const std::uint64_t piece = store->getDataLayout().getTypeStoreSize(getLoadStoreType(store));
    return piece * stores.size() == size && offset == each.index() * piece;
  });
}

// Returns whether it could.
bool fuse(const Call<op::Access>& check, std::uint32_t number) {
  const bool writes = check.has(access::writes);
  const std::uint32_t by_lanes =
      access::is_async |
      (*check.bounds == op::Bounds::shared ? access::is_atomic | access::polls : access::strong);
  const std::uint64_t size = constant_of(check.size).value_or(0);
  if (*check.bounds == op::Bounds::local || check.has(by_lanes) || size == 0 ||
      size > abi::widest_warp_access)
    return false;
  auto pieces = find_pieces(check, size);
  IRBuilder<> builder(writes && !pieces.empty() ? pieces.back().first : check.instruction);
  sort(pieces, less_second());
  if (writes && !tile(pieces, size)) return false;

  SmallVector<Constant*> offsets;
  SmallVector<Value*> stored;
  SmallVector<Type*> loaded;
  for (const auto& [piece, offset] : pieces) {
    offsets.push_back(builder.getInt64(offset));
    if (writes)
      stored.push_back(cast<StoreInst>(piece)->getValueOperand());
    else
      loaded.push_back(piece->getType());
  }
  CallInst* whole = create(builder,
                           op::FusedAccess{.access = check,
                                           .number = known(builder, number),
                                           .offsets = ConstantStruct::getAnon(builder.getContext(), offsets)},
                           StructType::get(builder.getContext(), loaded), stored);
  set_site(*whole, *site_of(*check.instruction));
  if (!writes)
    for (const auto& [index, piece] : enumerate(pieces))
      piece.first->replaceAllUsesWith(builder.CreateExtractValue(whole, index));
  for (const auto& [piece, offset] : pieces) piece->eraseFromParent();
  check.instruction->eraseFromParent();
  return true;
}

}  // namespace

std::vector<std::uint64_t> fuse_accesses(Function& kernel) {
  for (MemIntrinsic* each : instructions_of<MemIntrinsic>(kernel)) expand(*each);
  std::vector<std::uint64_t> sites;
  for (const auto& check : find_all<op::Check>(kernel)) {
    const std::uint32_t site = *site_of(*check.instruction);
    // Its operands are read anew, since they may be loads that have been fused by now.
    if (fuse(*op::access_of(check.instruction), sites.size())) sites.push_back(site);
  }
  return sites;
}

Movement Movement::of(const Call<op::FusedAccess>& fused) {
  const op::Access& access = fused.access;
  const bool is_shared = *access.bounds == op::Bounds::shared;
  const auto narrow = [](std::uint64_t value) { return static_cast<std::uint32_t>(value); };
  Movement movement{.place = is_shared ? abi::Place::shared : abi::Place::region,
                    .flags = *access.flags,
                    .size = narrow(*constant_of(access.size)),
                    .alignment = narrow(*access.alignment),
                    .limit = narrow(constant_of(access.limit).value_or(abi::WarpAccess::dynamic_size)),
                    .site = *site_of(*fused.instruction),
                    .number = *fused.number};
  SmallVector<Type*> types(fused.instruction->getType()->subtypes());
  for (const Value* stored : fused.further_operands()) types.push_back(stored->getType());
  for (const auto& [n, type] : enumerate(types))
    movement.pieces.push_back({*constant_of(cast<Constant>(fused.offsets)->getAggregateElement(n)), type});
  return movement;
}

}  // namespace warpsan::compiler
