#include "compiler/instrument/accesses.h"

#include "compiler/ir/variables.h"

namespace warpsan::compiler {
namespace {

namespace access = abi::access;

// Inline checks are fast to run and slow to compile. Larger functions get them in loops only, or not at all.
constexpr std::size_t most_inline_checks = 48;
constexpr std::size_t most_inline_checks_in_loops = 160;

// Finds the abi::Region that belongs to a pointer at run time, following the pointer's own phis and selects.
class Regions {
 public:
  Regions(const Effects& effects, FunctionContext& context) : effects_(effects), context_(context) {}

  Value* of(Value* pointer) {
    const Origins origins = effects_.origins_of(pointer);
    Value* base = origins.only() != nullptr ? origins.only()->base : getUnderlyingObject(pointer, 0);
    if (Value* known = regions_.lookup(base)) return known;

    if (auto* phi = dyn_cast<PHINode>(base)) {
      PHINode* region = PHINode::Create(PointerType::getUnqual(phi->getContext()),
                                        phi->getNumIncomingValues(), "", phi->getIterator());
      regions_[base] = region;
      for (const auto& [value, from] : zip(phi->incoming_values(), phi->blocks()))
        region->addIncoming(of(value), from);
      return region;
    }
    auto* select = dyn_cast<SelectInst>(base);
    Value* region = select == nullptr
                        ? look_up(origin_of(base, effects_.parameters))
                        : SelectInst::Create(select->getCondition(), of(select->getTrueValue()),
                                             of(select->getFalseValue()), "", select->getIterator());
    return regions_[base] = region;
  }

  SetVector<std::uint64_t> parameters;

 private:
  Value* look_up(const Origin& origin) {
    IRBuilder<>& entry = context_.at_entry();
    Type* pointer = entry.getPtrTy();
    if (origin.kind == Origin::Kind::parameter) {
      parameters.insert(origin.parameter_offset);
      const auto index =
          static_cast<std::uint64_t>(find(parameters, origin.parameter_offset) - parameters.begin());
      return load_constant(entry, pointer,
                           context_.block_field(pointer, offsetof(abi::Block, parameter_regions)), 8 * index);
    }
    auto* instruction = dyn_cast<Instruction>(origin.base);
    const bool is_early = instruction == nullptr || instruction->getParent()->isEntryBlock();
    IRBuilder<> builder(&*(is_early ? entry.GetInsertBlock()->getSingleSuccessor()->getFirstInsertionPt()
                                    : *instruction->getInsertionPointAfterDef()));
    return create(builder, op::FindRegion{builder.CreateAddrSpaceCast(origin.base, pointer)});
  }

  const Effects& effects_;
  FunctionContext& context_;
  DenseMap<Value*, Value*> regions_;
};

class AccessChecks {
 public:
  AccessChecks(const Effects& effects, const LoopInfo& loops, CheckOptions options, FunctionContext& context)
      : regions(effects, context),
        effects_(effects),
        loops_(loops),
        options_(options),
        context_(context),
        builder_(context.function().getContext()) {
    in_loops_ = count_if(effects.accesses, [&](const auto& entry) {
      return loops.getLoopFor(entry.first->getParent()) != nullptr;
    });
  }

  void run() {
    for (const auto& [instruction, each] : effects_.accesses) {
      builder_.SetInsertPoint(instruction);
      if (const auto marker = match<op::Marker>(instruction))
        lower(*marker, each);
      else
        lower(*op::atomic_of(instruction), each);
    }
    for (const auto& [instruction, each] : effects_.accesses) instruction->eraseFromParent();
  }

  Regions regions;

 private:
  void lower(const Call<op::Marker>& marker, const Access& each) {
    if (!options_.checked && (each.flags & access::is_volatile) == 0) return;
    const Site site = begin(*marker.instruction, each);
    Value* value = builder_.CreateFreeze(marker.value);
    if (options_.checked)
      finish(create(builder_, op::Check{operands_for(*marker.instruction, each, site), value}), site);
    if (!options_.may_be_awaited || (each.flags & access::is_volatile) == 0 ||
        (each.flags & access::writes) == 0)
      return;
    const std::uint64_t size = constant_of(marker.size).value_or(UINT64_MAX);
    Value* old = size <= 8 ? bits_of(builder_, builder_.CreateAlignedLoad(builder_.getIntNTy(8 * size),
                                                                          marker.address, Align(1)))
                           : builder_.CreateNot(value);
    create(builder_, op::NoteWrite{old, value});
  }

  void lower(const Call<op::Atomic>& atomic, const Access& each) {
    const Site site = begin(*atomic.instruction, each);
    const auto own_bits = [&](Value* bits) {
      return builder_.CreateFreeze(
          builder_.CreateAnd(bits, maxUIntN(std::uint64_t{8} * size_of(*atomic.type))));
    };
    CallInst* checked = create(
        builder_, op::CheckedAtomic{
                      .access = operands_for(*atomic.instruction, each, site),
                      .operand = own_bits(atomic.operand),
                      .compare = own_bits(atomic.compare),
                      .op = atomic.op,
                      .type = atomic.type,
                      .may_be_global = known(builder_, effects_.origins_of(atomic.address).may_be_global()),
                      .may_be_awaited = known(builder_, options_.may_be_awaited)});
    finish(checked, site);
    atomic.instruction->replaceAllUsesWith(checked);
  }

  Site begin(CallInst& instruction, const Access& each) {
    const MemoryOperand memory = memory_of_access(instruction);
    Site site = context_.describe(instruction);
    site.flags |= each.flags;
    site.size = static_cast<std::uint32_t>(constant_of(memory.size).value_or(0));
    if (const auto marker = match<op::Marker>(&instruction)) {
      site.fields = *marker->fields;
      site.padding = *marker->padding;
    }
    // Not `each.origins`: an atomic that has been replaced no longer is what later pointers come from.
    if (const Origins origins = effects_.origins_of(memory.address); origins.only() != nullptr)
      site.variable = context_.sources().name_of(origins.only()->base, instruction.getDebugLoc());
    if ((each.flags & access::takes_turns) != 0)
      context_.set_site(create(builder_, op::TakeTurn{memory.address}), site);
    return site;
  }

  void finish(CallInst* check, const Site& site) const {
    context_.set_site(check, site);
    limit_inlining(check);
  }

  op::Access operands_for(CallInst& instruction, const Access& each, const Site& site) {
    const MemoryOperand memory = memory_of_access(instruction);
    const Origins origins = effects_.origins_of(memory.address);
    op::Access operands{.address = memory.address,
                        .size = memory.size,
                        .alignment = memory.alignment,
                        .flags = known(builder_, each.flags | (site.flags & access::deliberate)),
                        .bounds = known(builder_, op::Bounds::none),
                        .object = ConstantPointerNull::get(builder_.getPtrTy()),
                        .limit = builder_.getInt64(0),
                        .shared_variable = known(builder_, origins.may_be_shared() ? op::Access::any_shared
                                                                                   : op::Access::not_shared)};
    if (!options_.checked) return operands;
    Value* limit = static_limit(origins.only(), each.flags);
    if (limit == nullptr) {
      operands.bounds = known(builder_, op::Bounds::region);
      operands.object = regions.of(memory.address);
      return operands;
    }
    const Origin& origin = *origins.only();
    const bool shared = origin.kind == Origin::Kind::shared;
    operands.bounds = known(builder_, shared ? op::Bounds::shared : op::Bounds::local);
    operands.object = builder_.CreateAddrSpaceCast(origin.base, builder_.getPtrTy());
    operands.limit = limit;
    if (shared)
      operands.shared_variable = known(builder_, number_of(*cast<GlobalVariable>(origin.base)));
    else
      operands.alignment =
          builder_.getInt64(1);  // How a GPU compiler aligns a local variable is its own affair.
    return operands;
  }

  // All `extern __shared__` arrays are the same memory.
  std::uint32_t number_of(const GlobalVariable& shared) {
    const auto next = static_cast<std::uint32_t>(op::Access::any_shared + 1 + shared_numbers_.size());
    return shared_numbers_.try_emplace(is_dynamic_shared(shared) ? nullptr : &shared, next).first->second;
  }

  // The size of the one object that the access belongs to, if that needs no region.
  Value* static_limit(const Origin* origin, std::uint32_t flags) {
    if (origin == nullptr || (flags & access::widened) != 0) return nullptr;
    const bool writes_literal = origin->kind == Origin::Kind::literal && (flags & access::writes) != 0;
    if (origin->kind > Origin::Kind::shared || writes_literal) return nullptr;
    if (const std::optional<std::uint64_t> size = size_of_object(*origin->base))
      return builder_.getInt64(*size);
    return origin->kind == Origin::Kind::shared
               ? context_.block_field(builder_.getInt64Ty(), offsetof(abi::Block, dynamic_shared_bytes))
               : nullptr;
  }

  void limit_inlining(CallInst* check) const {
    const bool hot =
        in_loops_ <= most_inline_checks_in_loops && loops_.getLoopFor(check->getParent()) != nullptr;
    if (effects_.accesses.size() > most_inline_checks && !hot) check->setIsNoInline();
  }

  const Effects& effects_;
  const LoopInfo& loops_;
  CheckOptions options_;
  FunctionContext& context_;
  IRBuilder<> builder_;
  std::size_t in_loops_;
  DenseMap<const GlobalVariable*, std::uint32_t> shared_numbers_;
};

}  // namespace

std::vector<std::uint64_t> add_access_checks(const Effects& effects, const LoopInfo& loops,
                                             CheckOptions options, FunctionContext& context) {
  AccessChecks checks(effects, loops, options, context);
  checks.run();
  // The runtime must know of every pointer that is used, also where no check needs its region.
  for (const auto& [offset, uses] : effects.parameter_uses) checks.regions.parameters.insert(offset);
  return {checks.regions.parameters.begin(), checks.regions.parameters.end()};
}

}  // namespace warpsan::compiler
