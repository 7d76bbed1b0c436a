#include "compiler/instrument/accesses.h"

#include "abi/poison.h"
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
      return context_.load_constant(
          pointer, context_.block_field(pointer, offsetof(abi::Block, parameter_regions)), 8 * index);
    }
    auto* instruction = dyn_cast<Instruction>(origin.base);
    const bool is_early = instruction == nullptr || instruction->getParent()->isEntryBlock();
    IRBuilder<> builder(&*(is_early ? entry.GetInsertBlock()->getSingleSuccessor()->getFirstInsertionPt()
                                    : *instruction->getInsertionPointAfterDef()));
    CallInst* region = call(builder, "__warpsan_find_region", pointer,
                            {context_.thread(), builder.CreateAddrSpaceCast(origin.base, pointer)});
    region->setDoesNotAccessMemory();
    region->addFnAttr(Attribute::WillReturn);
    return region;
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
      if (const std::optional<Marker> marker = Marker::of(instruction))
        lower(*marker, each);
      else
        lower(*Atomic::of(instruction), each);
    }
    for (const auto& [instruction, each] : effects_.accesses) instruction->eraseFromParent();
  }

  Regions regions;

 private:
  struct Place {
    Value* address;
    Value* size;
    Value* alignment;
    Value* site;
    Origins origins;
    std::uint32_t flags;
  };

  Place begin(CallInst& instruction, Value* address, Value* size, std::uint64_t alignment, const Access& each,
              std::uint64_t fields) {
    // An atomic that has been lowered no longer is what later pointers come from.
    const Origins origins = effects_.origins_of(address);
    Site site = context_.describe(instruction);
    site.flags |= each.flags;
    site.size = static_cast<std::uint32_t>(constant_of(size).value_or(0));
    site.fields = fields;
    if (const Origin* origin = origins.only())
      site.variable = context_.sources().name_of(origin->base, instruction.getDebugLoc());
    const Place place{address, size,      builder_.getInt64(alignment), context_.number(builder_, site),
                      origins, each.flags};
    if ((each.flags & access::takes_turns) != 0)
      call(builder_, "__warpsan_take_turn", {context_.thread(), address, place.site});
    return place;
  }

  void lower(const Marker& marker, const Access& each) {
    if (!options_.checked && (each.flags & access::is_volatile) == 0) return;
    const Place place = begin(marker.instruction(), marker.address(), marker.size(), marker.alignment(), each,
                              marker.fields());
    Value* value = builder_.CreateFreeze(marker.value());
    if (options_.checked && check_bounds(place, value)) check_shared(place, value);

    if (!options_.may_be_awaited || (each.flags & access::is_volatile) == 0 ||
        (each.flags & access::writes) == 0)
      return;
    const std::uint64_t size = constant_of(place.size).value_or(UINT64_MAX);
    Value* old = size <= 8 ? bits_of(builder_, builder_.CreateAlignedLoad(builder_.getIntNTy(8 * size),
                                                                          place.address, Align(1)))
                           : builder_.CreateNot(value);
    call(builder_, "__warpsan_inline_note_write", {context_.thread(), old, value});
  }

  void lower(const Atomic& atomic, const Access& each) {
    const unsigned size = size_of(atomic.type);
    const Place place = begin(*atomic.instruction, atomic.address, builder_.getInt64(size), size, each, 0);
    Type* word = builder_.getInt64Ty();
    Value* op = builder_.getInt32(static_cast<std::uint32_t>(atomic.op));
    Value* type = builder_.getInt32(static_cast<std::uint32_t>(atomic.type));
    Value* operand = builder_.CreateFreeze(builder_.CreateAnd(atomic.operand, maxUIntN(8 * size)));
    Value* compare = builder_.CreateFreeze(builder_.CreateAnd(atomic.compare, maxUIntN(8 * size)));
    const auto result_from = [&](Value* old) {
      return call(builder_, "__warpsan_inline_apply", word, {old, operand, compare, op, type});
    };

    // Another worker may change global memory before the operation, so there it is taken to write poison.
    if (options_.checked && check_bounds(place, builder_.getInt64(abi::poison_word)))
      check_shared(place, result_from(bits_of(
                              builder_, builder_.CreateLoad(builder_.getIntNTy(8 * size), place.address))));
    Value* old = call(builder_, "__warpsan_inline_atomic", word,
                      {place.address, operand, compare, op, type,
                       builder_.getInt32(place.origins.may_be_global() ? 1 : 0)});
    if (options_.may_be_awaited)
      call(builder_, "__warpsan_inline_note_write", {context_.thread(), old, result_from(old)});
    atomic.instruction->replaceAllUsesWith(old);
  }

  // The size of the one object that the access belongs to, if that needs no region.
  Value* static_limit(const Place& place) {
    const Origin* origin = place.origins.only();
    if (origin == nullptr || (place.flags & access::widened) != 0) return nullptr;
    const bool writes_literal = origin->kind == Origin::Kind::literal && (place.flags & access::writes) != 0;
    if (origin->kind > Origin::Kind::shared || writes_literal) return nullptr;
    if (const std::optional<std::uint64_t> size = size_of_object(*origin->base))
      return builder_.getInt64(*size);
    return origin->kind == Origin::Kind::shared
               ? context_.block_field(builder_.getInt64Ty(), offsetof(abi::Block, dynamic_shared_bytes))
               : nullptr;
  }

  // Does all checks but those of a known shared variable, and returns whether those are still to do.
  bool check_bounds(const Place& place, Value* value) {
    Value* limit = static_limit(place);
    if (limit == nullptr) {
      Value* region = regions.of(place.address);
      if (isa<Constant>(place.size))
        limit_inlining(call(builder_, "__warpsan_inline_region",
                            {context_.thread(), region, place.address, place.size, place.alignment, value,
                             builder_.getInt32(place.flags), place.site}));
      else
        call(builder_, "__warpsan_check_access",
             {context_.thread(), region, place.address, place.size, place.alignment, value, place.site});
      return false;
    }
    const Origin& origin = *place.origins.only();
    const bool shared = origin.kind == Origin::Kind::shared;
    // How a GPU compiler aligns a local variable is its own affair.
    call(builder_, "__warpsan_inline_bounds",
         {context_.thread(), place.address, place.size, shared ? place.alignment : builder_.getInt64(1),
          builder_.CreateAddrSpaceCast(origin.base, builder_.getPtrTy()), limit, place.site});
    return shared;
  }

  void check_shared(const Place& place, Value* value) {
    limit_inlining(call(builder_, "__warpsan_inline_shared",
                        {context_.thread(), place.address, place.size, place.alignment, value,
                         builder_.getInt32(place.flags), place.site}));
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
};

}  // namespace

std::vector<std::uint64_t> add_access_checks(const Effects& effects, const LoopInfo& loops,
                                             CheckOptions options, FunctionContext& context) {
  AccessChecks checks(effects, loops, options, context);
  checks.run();
  // The runtime must know of every pointer that is written through, also where no check needs its region.
  checks.regions.parameters.set_union(effects.written_parameters);
  return {checks.regions.parameters.begin(), checks.regions.parameters.end()};
}

}  // namespace warpsan::compiler
