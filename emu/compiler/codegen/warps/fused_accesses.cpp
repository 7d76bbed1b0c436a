#include "compiler/codegen/warps/fused_accesses.h"

#include <bit>

namespace warpsan::compiler {
namespace {

namespace access = abi::access;

constexpr StringRef shared_check = "__warpsan_inline_shared";
constexpr StringRef region_check = "__warpsan_inline_region";
constexpr StringRef bounds_check = "__warpsan_inline_bounds";
constexpr std::uint64_t most_copied_pieces = 64;

std::pair<const Value*, std::int64_t> split_constant_offset(const Value* pointer, const DataLayout& layout) {
  APInt offset(64, 0);
  const Value* base = pointer->stripAndAccumulateConstantOffsets(layout, offset, true);
  return {base, offset.getSExtValue()};
}

// A thread's site is stored just before the hook that needs it, and before each way to a return.
void attach_sites(Function& kernel) {
  for (StoreInst* store : instructions_of<StoreInst>(kernel)) {
    if (getUnderlyingObject(store->getPointerOperand()) != kernel.getArg(0)) continue;
    IRBuilder<> builder(store);
    SmallVector<Value*> arguments{store->getValueOperand()};
    Instruction* next = store->getNextNode();
    const bool is_barrier = callee_name(next) == "__warpsan_wait_at_barrier";
    if (is_barrier || callee_name(next) == "__warpsan_meet_warp") {
      append_range(arguments, drop_begin(cast<CallInst>(next)->args()));
      CallInst* meeting =
          call(builder, is_barrier ? operation::barrier : operation::meet, next->getType(), arguments);
      meeting->setConvergent();
      next->replaceAllUsesWith(meeting);
      next->eraseFromParent();
    } else {
      call(builder, operation::note_return, arguments);
    }
    store->eraseFromParent();
  }
}

bool is_array_of_eight_byte_values(const Value* pointer) {
  const auto* local = dyn_cast<AllocaInst>(getUnderlyingObject(pointer));
  Type* type = local != nullptr ? local->getAllocatedType() : nullptr;
  while (type != nullptr && type->getNumContainedTypes() > 0) type = type->getContainedType(0);
  return type != nullptr && local->getDataLayout().getTypeAllocSize(type) == 8;
}

// Short copies and fills become loads and stores.
void expand(MemIntrinsic& whole) {
  auto* copy = dyn_cast<MemTransferInst>(&whole);
  const std::uint64_t size = constant_of(whole.getLength()).value_or(0);
  const bool wide = is_array_of_eight_byte_values(whole.getRawDest()) ||
                    (copy != nullptr && is_array_of_eight_byte_values(copy->getRawSource()));
  const std::uint64_t piece = std::min<std::uint64_t>(size & -size, wide ? 8 : 4);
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

// The last arguments of both kinds of check.
struct Check {
  explicit Check(CallInst& each) : instruction(each) {}

  [[nodiscard]] Value* from_end(unsigned n) const {
    return instruction.getArgOperand(instruction.arg_size() - n);
  }
  [[nodiscard]] Value* address() const { return from_end(6); }
  [[nodiscard]] std::uint64_t size() const { return constant_of(from_end(5)).value_or(0); }
  [[nodiscard]] std::uint32_t alignment() const { return *constant_of(from_end(4)); }
  [[nodiscard]] std::uint32_t flags() const { return *constant_of(from_end(2)); }
  [[nodiscard]] std::uint32_t site() const { return *constant_of(cast<User>(from_end(1))->getOperand(1)); }

  CallInst& instruction;
};

bool is_write_check(Instruction& instruction) {
  return is_contained({shared_check, region_check}, callee_name(&instruction)) &&
         (Check(cast<CallInst>(instruction)).flags() & access::writes) != 0;
}

// The loads or stores after a check that it is for, with their offsets.
std::vector<std::pair<Instruction*, std::uint64_t>> find_pieces(const Check& check, bool writes) {
  const DataLayout& layout = check.instruction.getDataLayout();
  const auto [base, start] = split_constant_offset(check.address(), layout);
  std::vector<std::pair<Instruction*, std::uint64_t>> pieces;
  std::uint64_t stored = 0;
  for (Instruction* each = check.instruction.getNextNode(); each != nullptr && stored < check.size();
       each = each->getNextNode()) {
    if (!isa<LoadInst, StoreInst>(each)) {
      // A copy reads its source only after the check of its target.
      const bool belongs_to_copy = !writes && (callee_name(each) == bounds_check || is_write_check(*each));
      if (each->mayWriteToMemory() && !belongs_to_copy) break;
      continue;
    }
    const auto [other, offset] = split_constant_offset(getLoadStorePointerOperand(each), layout);
    Type* type = getLoadStoreType(each);
    const std::uint64_t size = layout.getTypeStoreSize(type);
    const std::uint64_t within = offset - start;
    if (other == base && within < check.size() && isa<StoreInst>(each) == writes) {
      if (each->isVolatile() != ((check.flags() & access::is_volatile) != 0) || !has_lanes(type) ||
          type->isIntegerTy(1) || within % size != 0 || check.size() % size != 0)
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

}  // namespace

std::optional<std::uint64_t> thread_field_of(const Value& value) {
  const auto* load = dyn_cast<LoadInst>(&value);
  if (load == nullptr) return std::nullopt;
  const auto [base, offset] = split_constant_offset(load->getPointerOperand(), load->getDataLayout());
  return base == load->getFunction()->getArg(0) ? std::optional<std::uint64_t>(offset) : std::nullopt;
}

CallInst& bounds_check_of(CallInst& check) {
  Instruction* earlier = &check;
  while (callee_name(earlier) != bounds_check) earlier = earlier->getPrevNode();
  return *cast<CallInst>(earlier);
}

Operations::Operations(Function& kernel) {
  attach_sites(kernel);
  for (MemIntrinsic* each : instructions_of<MemIntrinsic>(kernel)) expand(*each);
  std::vector<CallInst*> checks = instructions_of<CallInst>(kernel);
  erase_if(checks,
           [](const Value* each) { return !is_contained({shared_check, region_check}, callee_name(each)); });
  for (CallInst* check : checks) fuse(*check);
}

void Operations::fuse(CallInst& instruction) {
  const Check check(instruction);
  const bool is_shared = callee_name(&instruction) == shared_check;
  const std::uint32_t by_lanes =
      access::is_async | (is_shared ? access::is_atomic | access::polls : access::strong);
  if ((check.flags() & by_lanes) != 0 || check.size() == 0 || check.size() > abi::widest_warp_access) return;
  FusedAccess fused{.place = abi::Place::region,
                    .flags = check.flags(),
                    .size = static_cast<std::uint32_t>(check.size()),
                    .alignment = check.alignment(),
                    .site = check.site(),
                    .number = static_cast<std::uint32_t>(accesses_.size())};
  auto pieces = find_pieces(check, fused.writes());
  IRBuilder<> builder(fused.writes() && !pieces.empty() ? pieces.back().first : &instruction);
  sort(pieces, less_second());
  if (fused.writes() && !tile(pieces, fused.size)) return;

  SmallVector<Value*> arguments{check.address(), instruction.getArgOperand(1)};
  if (is_shared) {
    CallInst& bounds = bounds_check_of(instruction);
    fused.place = abi::Place::shared;
    fused.limit = constant_of(bounds.getArgOperand(5)).value_or(abi::WarpAccess::dynamic_size);
    arguments[1] = bounds.getArgOperand(4);
    bounds.eraseFromParent();
  }
  SmallVector<Type*> results;
  for (const auto& [piece, offset] : pieces) {
    fused.pieces.push_back({offset, getLoadStoreType(piece)});
    if (fused.writes())
      arguments.push_back(piece->getOperand(0));
    else
      results.push_back(piece->getType());
  }

  const std::string name =
      ("warpsan.access." + instruction.getFunction()->getName() + "." + Twine(fused.number)).str();
  CallInst* whole = call(builder, name, StructType::get(builder.getContext(), results), arguments);
  if (!fused.writes())
    for (const auto& [index, piece] : enumerate(pieces))
      piece.first->replaceAllUsesWith(builder.CreateExtractValue(whole, index));
  for (const auto& [piece, offset] : pieces) piece->eraseFromParent();
  instruction.eraseFromParent();
  accesses_.insert({whole->getCalledFunction(), fused});
}

FusedAccess* Operations::access_of(const Value* value) {
  const auto* each = dyn_cast<CallInst>(value);
  auto* const found = accesses_.find(each != nullptr ? each->getCalledFunction() : nullptr);
  return found != accesses_.end() ? &found->second : nullptr;
}

std::vector<std::uint64_t> Operations::sites() const {
  std::vector<std::uint64_t> sites;
  for (const auto& [function, fused] : accesses_) sites.push_back(fused.site);
  return sites;
}

}  // namespace warpsan::compiler
