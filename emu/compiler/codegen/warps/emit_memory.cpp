// Loads and stores of a whole warp. See compiler/codegen/warps/emitter.h.
//
// The runtime's hooks can do any of them. The commonest pattern is also done inline where nothing is left to
// check but its bounds: two rows of sixteen lanes, each at consecutive addresses or at one.
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>

#include "compiler/codegen/warps/emitter.h"
#include "compiler/ir/constants.h"

namespace warpsan::compiler {
namespace {

constexpr unsigned row_lanes = abi::warp_size / 2;
constexpr std::uint32_t row_starts = 1U | 1U << row_lanes;
constexpr Align warp_alignment = Align::Constant<alignof(abi::Warp)>();

// Inline paths are fast to run and slow to compile. Larger kernels get them in loops only, or not at all.
constexpr std::size_t most_inline_accesses = 24;
constexpr std::size_t most_inline_accesses_in_loops = 64;

// Added to a signed index, this gives an unsigned one in the same order.
std::uint32_t bias_of(bool is_signed) { return is_signed ? 1U << 31 : 0; }

Type* bits_type(Type* type, const DataLayout& layout) {
  return IntegerType::get(type->getContext(), layout.getTypeStoreSizeInBits(type));
}

Hook hook_for(const Movement& access) {
  // For the sizes 1 to 16, and for any other.
  constexpr Hook loads[] = {WARPSAN_HOOK(__warpsan_warp_load1),  WARPSAN_HOOK(__warpsan_warp_load2),
                            WARPSAN_HOOK(__warpsan_warp_load4),  WARPSAN_HOOK(__warpsan_warp_load8),
                            WARPSAN_HOOK(__warpsan_warp_load16), WARPSAN_HOOK(__warpsan_warp_load)};
  constexpr Hook stores[] = {WARPSAN_HOOK(__warpsan_warp_store1),  WARPSAN_HOOK(__warpsan_warp_store2),
                             WARPSAN_HOOK(__warpsan_warp_store4),  WARPSAN_HOOK(__warpsan_warp_store8),
                             WARPSAN_HOOK(__warpsan_warp_store16), WARPSAN_HOOK(__warpsan_warp_store)};
  const std::size_t last = std::size(loads) - 1;
  return (access.writes()
              ? stores
              : loads)[isPowerOf2_32(access.size) ? std::min<std::size_t>(Log2_32(access.size), last) : last];
}

// Whether the value may change from one thread of a row to the next.
bool follows_x(const Value* value, const Divergence& divergence, int depth = 0) {
  if (!divergence.varies(value)) return false;
  if (const auto index = match<op::ThreadIndex>(value))
    return *index->axis == op::Axis::x || *index->axis == op::Axis::linear;
  if (!isa<BinaryOperator, CastInst>(value) || depth > 8) return true;
  return any_of(cast<User>(value)->operand_values(),
                [&](const Value* part) { return follows_x(part, divergence, depth + 1); });
}

}  // namespace

void WarpEmitter::emit_fused(const Call<op::FusedAccess>& fused) {
  CallInst& instruction = *fused.instruction;
  const Movement access = Movement::of(fused);
  Value* pointer = fused.access.address;
  const bool in_loop = nesting_.loops.getLoopFor(instruction.getParent()) != nullptr;
  Transfer transfer{
      access, split_address(pointer, access.size), values_.lookup(fused.access.object), access.number,
      accesses_ <= most_inline_accesses || (in_loop && accesses_in_loops_ <= most_inline_accesses_in_loops)};
  if (access.place == abi::Place::region) prefetch(transfer, instruction);
  if (access.writes()) {
    SmallVector<Value*> values;
    for (Value* piece : fused.further_operands()) values.push_back(vector_of(piece));
    return store(transfer, values);
  }

  // A store that is certain to follow makes the record of this load redundant. But it matters which write
  // comes before a non-coherent or a restricted load, so those are checked as themselves.
  const bool may_merge = !fused.access.has(abi::access::non_coherent | abi::access::restricted_in_kernel |
                                           abi::access::restricted_in_call);
  for (Instruction* later = instruction.getNextNode(); may_merge && later != nullptr;
       later = later->getNextNode()) {
    const auto other = match<op::FusedAccess>(later);
    if (!other && later->mayWriteToMemory()) break;
    if (!other || !other->access.has(abi::access::writes)) continue;
    if (other->access.address == pointer && other->access.size == fused.access.size)
      transfer.recorded_as = *other->number;
    break;
  }
  define_parts(instruction, divergence_.varies(&instruction) ? load(transfer) : load_once(transfer));
}

void WarpEmitter::emit_unchecked(Instruction& instruction) {
  Value* pointer = getLoadStorePointerOperand(&instruction);
  if (!divergence_.varies(&instruction)) {
    Instruction* copy = instruction.clone();
    Value* address = scalar_of(pointer);
    // If all lanes have failed, that may have been at the check of this address.
    if (!instruction.hasMetadata(LLVMContext::MD_invariant_load) &&
        !isa<Argument>(getUnderlyingObject(pointer)))
      address = builder_.CreateSelect(builder_.CreateIsNull(alive_lanes()),
                                      builder_.CreateAddrSpaceCast(warp_, address->getType()), address);
    copy->setOperand(0, address);
    values_[&instruction] = builder_.Insert(copy);
    return;
  }

  Type* type = getLoadStoreType(&instruction);
  const Movement access{.flags = isa<StoreInst>(instruction) ? abi::access::writes : abi::access::reads,
                        .size = static_cast<std::uint32_t>(layout_.getTypeStoreSize(type)),
                        .pieces = {{0, type}}};
  const Transfer transfer{access, split_address(pointer, access.size),
                          ConstantPointerNull::get(builder_.getPtrTy()), 0,
                          accesses_ <= most_inline_accesses_in_loops};
  if (const auto* origin = dyn_cast<LoadInst>(getUnderlyingObject(pointer));
      origin != nullptr && getUnderlyingObject(origin->getPointerOperand()) == kernel_.getArg(1))
    prefetch(transfer, instruction);
  const auto& terms = transfer.address.terms;
  if (terms.size() == 1 && is<op::Lane>(terms[0].index) && terms[0].scale == access.size) {
    // One element of an interleaved local, which is the warp's own in every lane.
    Value* place = transfer.address.base;
    const auto load_all = [&] { return builder_.CreateAlignedLoad(vector_type(type), place, Align(1)); };
    if (!access.writes()) return void(values_[&instruction] = load_all());
    // Some processors are slow at the masked store that a blend alone would become.
    Value* value = vector_of(instruction.getOperand(0));
    builder_.CreateAlignedStore(either_way(
                                    builder_.CreateICmpEQ(lanes_, all_lanes_), [&] { return value; },
                                    [&] {
                                      LoadInst* old = load_all();
                                      old->setVolatile(true);
                                      return builder_.CreateSelect(to_conditions(lanes_), value, old);
                                    }),
                                place, Align(1));
  } else if (access.writes()) {
    store(transfer, vector_of(instruction.getOperand(0)));
  } else {
    Value* loaded = load(transfer).front();
    values_[&instruction] = loaded;
  }
}

// Warps come in seeded order and take long strides, which defeats the processor's own prefetching. This
// fetches what the access will need a few iterations on, or outside loops, in the block after the next.
void WarpEmitter::prefetch(const Transfer& transfer, const Instruction& instruction) {
  if (!transfer.is_hot || transfer.address.terms.empty() ||
      transfer.address.terms[0].scale != transfer.access.size)
    return;
  Type* word = builder_.getInt64Ty();
  const std::array rows{address_in_lane(transfer.address, 0), address_in_lane(transfer.address, row_lanes)};
  Value* ahead = nullptr;
  if (nesting_.loops.getLoopFor(instruction.getParent()) != nullptr) {
    AllocaInst* previous = add_local(*function_, word);
    new StoreInst(builder_.getInt64(0), previous, std::next(previous->getIterator()));
    Value* here = builder_.CreatePtrToInt(rows[0], word);
    ahead = builder_.CreateMul(builder_.CreateSub(here, builder_.CreateLoad(word, previous)),
                               builder_.getInt64(4));
    builder_.CreateStore(here, previous);
  } else {
    Value* block = as_invariant(cast<LoadInst>(load_field(builder_.getPtrTy(), offsetof(abi::Warp, block))));
    Value* width = as_invariant(builder_.CreateLoad(
        builder_.getInt32Ty(), builder_.CreatePtrAdd(block, builder_.getInt64(offsetof(abi::Block, dim)))));
    ahead = builder_.CreateMul(builder_.CreateZExt(width, word),
                               builder_.getInt64(std::uint64_t{2} * transfer.access.size));
  }
  for (Value* row : rows)
    builder_.CreateIntrinsic(Intrinsic::prefetch, builder_.getPtrTy(),
                             {builder_.CreatePtrAdd(row, ahead), builder_.getInt32(0), builder_.getInt32(3),
                              builder_.getInt32(1)});
}

WarpEmitter::Address WarpEmitter::split_address(Value* pointer, std::uint64_t size) {
  Address address;
  SmallVector<GEPOperator*> steps;
  Value* origin = pointer;
  while (divergence_.varies(origin) && isa<GetElementPtrInst, AddrSpaceCastInst>(origin)) {
    if (auto* step = dyn_cast<GEPOperator>(origin)) steps.push_back(step);
    origin = cast<User>(origin)->getOperand(0);
  }
  bool fits = !divergence_.varies(origin);
  if (fits) address.base = builder_.CreateAddrSpaceCast(scalar_of(origin), builder_.getPtrTy());
  for (GEPOperator* step : steps)
    for (auto index = gep_type_begin(step); fits && index != gep_type_end(step); ++index) {
      if (StructType* members = index.getStructTypeOrNull())
        add_to_address(address, builder_.getInt64(1),
                       layout_.getStructLayout(members)->getElementOffset(*constant_of(index.getOperand())));
      else
        fits = add_to_address(address, index.getOperand(), index.getSequentialElementStride(layout_));
    }
  if (!fits || address.terms.size() > abi::most_address_terms)
    return {ConstantPointerNull::get(builder_.getPtrTy()), {}, pointer};

  // Only the first term can step from lane to lane.
  sort(address.terms, [&](const Term& a, const Term& b) {
    const auto rank = [&](const Term& term) {
      return std::pair(static_cast<std::uint64_t>(term.scale) > size, !follows_x(term.index, divergence_));
    };
    return rank(a) < rank(b);
  });
  return address;
}

// Returns false if the index has a part that varies in more than 32 bits.
bool WarpEmitter::add_to_address(Address& address, Value* index, std::int64_t scale) {
  if (!divergence_.varies(index)) {
    address.base = builder_.CreatePtrAdd(
        address.base, builder_.CreateMul(builder_.CreateSExtOrTrunc(scalar_of(index), builder_.getInt64Ty()),
                                         builder_.getInt64(scale)));
    return true;
  }
  const auto add_term = [&](Value* narrow, bool is_signed) {
    address.terms.push_back({narrow, is_signed, scale});
    return narrow->getType()->getIntegerBitWidth() <= 32;
  };
  if (!index->getType()->isIntegerTy(64)) return add_term(index, true);
  auto& each = *cast<Instruction>(index);
  if (isa<SExtInst, ZExtInst>(each)) return add_term(each.getOperand(0), isa<SExtInst>(each));
  if (!isa<BinaryOperator>(each)) return false;

  Value* left = each.getOperand(0);
  Value* right = each.getOperand(1);
  const auto times = [&](std::uint64_t factor) { return static_cast<std::int64_t>(scale * factor); };
  if (each.getOpcode() == Instruction::Add || each.getOpcode() == Instruction::Sub)
    return add_to_address(address, left, scale) &&
           add_to_address(address, right, each.getOpcode() == Instruction::Add ? scale : times(UINT64_MAX));
  if (each.getOpcode() == Instruction::Mul && isa<ConstantInt>(left)) std::swap(left, right);
  const std::optional<std::uint64_t> factor = constant_of(right);
  if (each.getOpcode() == Instruction::Mul && factor) return add_to_address(address, left, times(*factor));
  return each.getOpcode() == Instruction::Shl && factor.value_or(64) < 64 &&
         add_to_address(address, left, times(std::uint64_t{1} << *factor));
}

// By how much each lane's value exceeds that of the lane before. What all lanes add alike drops out, so the
// optimiser can share the result among accesses and move it out of loops.
Value* WarpEmitter::steps_of(Value* value, int depth) {
  Type* type = vector_type(value->getType());
  if (!divergence_.varies(value)) return Constant::getNullValue(type);
  if (divergence_.counts_lanes(value)) return ConstantInt::get(type, 1);
  auto& each = *cast<Instruction>(value);
  if (depth < 8 && is_contained({Instruction::Add, Instruction::Sub}, each.getOpcode()))
    return builder_.CreateBinOp(cast<BinaryOperator>(each).getOpcode(),
                                steps_of(each.getOperand(0), depth + 1),
                                steps_of(each.getOperand(1), depth + 1));
  if (depth < 8 && each.getOpcode() == Instruction::Mul)
    for (const unsigned side : {0, 1})
      if (!divergence_.varies(each.getOperand(side)))
        return builder_.CreateMul(steps_of(each.getOperand(1 - side), depth + 1),
                                  vector_of(each.getOperand(side)));
  SmallVector<int> previous{0};
  append_range(previous, seq<int>(abi::warp_size - 1));
  return builder_.CreateSub(vector_of(value), builder_.CreateShuffleVector(vector_of(value), previous));
}

// The lanes whose address is so many bytes after that of the lane before, unless the first term wraps round.
Value* WarpEmitter::lanes_that_step(const Address& address, std::uint64_t bytes) {
  if (address.whole != nullptr) return builder_.getInt32(0);
  if (bytes != 0 &&
      (address.terms.empty() || address.terms[0].scale <= 0 || bytes % address.terms[0].scale != 0 ||
       !address.terms[0].index->getType()->isIntegerTy(32)))
    return builder_.getInt32(0);
  Value* lanes = builder_.getInt32(UINT32_MAX);
  for (const Term& term : address.terms) {
    Value* steps = steps_of(term.index);
    const std::uint64_t wanted = bytes != 0 && &term == address.terms.begin() ? bytes / term.scale : 0;
    lanes = builder_.CreateAnd(
        to_bits(builder_.CreateICmpEQ(steps, ConstantInt::get(steps->getType(), wanted))), lanes);
  }
  return lanes;
}

Value* WarpEmitter::address_in_lane(const Address& address, unsigned lane) {
  Value* offset = builder_.getInt64(0);
  for (const Term& term : address.terms) {
    Value* index = builder_.CreateFreeze(builder_.CreateExtractElement(vector_of(term.index), lane));
    offset = builder_.CreateAdd(
        builder_.CreateMul(builder_.CreateIntCast(index, offset->getType(), term.is_signed),
                           builder_.getInt64(term.scale)),
        offset);
  }
  return builder_.CreatePtrAdd(address.base, offset);
}

// Whether `span` bytes at each start can be moved without the hook; null if that is never worth asking.
Value* WarpEmitter::can_bypass_hook(const Transfer& transfer, ArrayRef<Value*> starts, std::uint64_t span) {
  const Movement& access = transfer.access;
  if (access.place == abi::Place::unchecked)
    return builder_.CreateICmpEQ(alive_lanes(), builder_.getInt32(UINT32_MAX));
  if (access.writes() || transfer.recorded_as != access.number || transfer.object->getType()->isVectorTy() ||
      (access.place == abi::Place::shared && (access.flags & abi::access::cannot_race) == 0))
    return nullptr;

  Type* word = builder_.getInt64Ty();
  const auto field = [&](Type* type, Value* base, std::uint64_t offset) {
    return builder_.CreateLoad(type, builder_.CreatePtrAdd(base, builder_.getInt64(offset)));
  };
  Value* begin = nullptr;
  Value* plain = nullptr;
  if (access.place == abi::Place::region) {
    begin = field(word, transfer.object, offsetof(abi::Region, begin));
    plain = field(word, transfer.object, offsetof(abi::Region, plain_bytes));
  } else {
    Value* block = as_invariant(field(builder_.getPtrTy(), warp_, offsetof(abi::Warp, block)));
    begin = builder_.CreatePtrToInt(transfer.object, word);
    Value* window = builder_.CreatePtrToInt(
        as_invariant(field(builder_.getPtrTy(), block, offsetof(abi::Block, shared))), word);
    Value* table =
        as_invariant(field(builder_.getPtrTy(), block, offsetof(abi::Block, written_shared_bytes)));
    Value* slot = builder_.CreateUDiv(builder_.CreateSub(begin, window), builder_.getInt64(abi::shared_gap));
    plain = builder_.CreateLoad(word, builder_.CreateGEP(word, table, slot));
  }
  Value* limit = builder_.CreateBinaryIntrinsic(Intrinsic::usub_sat, plain, builder_.getInt64(span - 1));
  Value* fine = builder_.getTrue();
  for (Value* start : starts) {
    Value* number = builder_.CreatePtrToInt(start, word);
    fine =
        builder_.CreateAnd({builder_.CreateICmpULT(builder_.CreateSub(number, begin), limit),
                            builder_.CreateIsNull(builder_.CreateAnd(number, access.alignment - 1)), fine});
  }
  return fine;
}

// Sets the address of each row. Returns the condition for the inline path, or null if there is none.
Value* WarpEmitter::moves_in_two_rows(const Transfer& transfer, std::array<Value*, 2>& rows, bool broadcast) {
  const Address& address = transfer.address;
  if (!transfer.is_hot || address.terms.empty() || !isPowerOf2_32(transfer.access.size)) return nullptr;
  Value* stepping = lanes_that_step(address, broadcast ? 0 : transfer.access.size);
  if (constant_of(stepping) == 0) return nullptr;
  rows = {address_in_lane(address, 0), address_in_lane(address, row_lanes)};
  Value* fine = can_bypass_hook(transfer, rows, transfer.access.size * (broadcast ? 1 : row_lanes));
  if (fine == nullptr) return nullptr;
  fine = builder_.CreateAnd(
      builder_.CreateICmpEQ(builder_.CreateOr(stepping, row_starts), builder_.getInt32(UINT32_MAX)), fine);
  for (const unsigned lane : {0U, row_lanes}) {
    if (broadcast) break;
    const Term& term = address.terms[0];
    Value* index = builder_.CreateFreeze(builder_.CreateExtractElement(vector_of(term.index), lane));
    fine = builder_.CreateAnd(builder_.CreateICmpULE(builder_.CreateXor(index, bias_of(term.is_signed)),
                                                     builder_.getInt32(abi::largest_stepping_term)),
                              fine);
  }
  return fine;
}

void WarpEmitter::call_hook(const Transfer& transfer) {
  const auto& [access, address, object, recorded_as, is_hot] = transfer;
  abi::WarpAccess row{access.place,
                      access.site,
                      access.flags,
                      access.size,
                      access.alignment,
                      access.limit,
                      recorded_as,
                      static_cast<std::uint32_t>(address.terms.size()),
                      {},
                      {}};
  Type* word = builder_.getInt64Ty();
  std::uint64_t biases = 0;
  for (const auto& [n, term] : enumerate(address.terms)) {
    row.scales[n] = term.scale;
    row.biases[n] = bias_of(term.is_signed);
    biases += std::uint64_t{row.biases[n]} * term.scale;
    builder_.CreateAlignedStore(
        builder_.CreateIntCast(vector_of(term.index), vector_type(builder_.getInt32Ty()), term.is_signed),
        warp_field(offsetof(abi::Warp, terms) + n * sizeof(abi::Warp::terms[0])), warp_alignment);
  }
  if (address.whole != nullptr) {
    row.terms = abi::WarpAccess::whole_addresses;
    builder_.CreateAlignedStore(vector_of(address.whole), warp_field(offsetof(abi::Warp, addresses)),
                                warp_alignment);
  }

  const bool has_many_objects = object->getType()->isVectorTy();
  if (has_many_objects)
    builder_.CreateAlignedStore(object, warp_field(offsetof(abi::Warp, regions)), warp_alignment);

  Value* steps = builder_.CreateZExt(lanes_that_step(address, access.size), word);
  if (!access.writes())
    steps = builder_.CreateOr(builder_.CreateShl(builder_.CreateZExt(lanes_that_step(address, 0), word), 32),
                              steps);
  const auto words = std::bit_cast<std::array<std::uint64_t, sizeof row / 8>>(row);
  call(builder_, hook_for(access),
       {warp_,
        Constants(*function_->getParent()).pointer_to(ConstantDataArray::get(builder_.getContext(), words)),
        lanes_, builder_.CreateSub(builder_.CreatePtrToInt(address.base, word), builder_.getInt64(biases)),
        has_many_objects ? ConstantPointerNull::get(builder_.getPtrTy()) : object, steps});
}

SmallVector<Value*> WarpEmitter::load(const Transfer& transfer) {
  const Movement& access = transfer.access;
  Type* unit = access.pieces.empty() ? builder_.getInt8Ty() : bits_type(access.pieces[0].type, layout_);
  const unsigned units = access.size / layout_.getTypeStoreSize(unit);
  const auto load_lanes = [&](Value* from, unsigned count) {
    return builder_.CreateAlignedLoad(FixedVectorType::get(unit, count * units), from, Align(1));
  };
  const bool broadcast =
      none_of(transfer.address.terms, [&](const Term& term) { return follows_x(term.index, divergence_); });
  std::array<Value*, 2> rows{};
  Value* all = either_way(
      moves_in_two_rows(transfer, rows, broadcast),
      [&] {
        for (Value*& row : rows) {
          row = load_lanes(row, broadcast ? 1 : row_lanes);
          if (!broadcast) continue;
          SmallVector<int> repeated;
          for (unsigned n = 0; n < row_lanes * units; ++n) repeated.push_back(static_cast<int>(n % units));
          row = builder_.CreateShuffleVector(row, repeated);
        }
        return concatenateVectors(builder_, rows);
      },
      [&] {
        call_hook(transfer);
        return load_lanes(warp_field(offsetof(abi::Warp, data)), abi::warp_size);
      });

  SmallVector<Value*> pieces;
  for (const auto& [offset, type] : access.pieces) {
    const std::uint64_t size = layout_.getTypeStoreSize(type);
    Value* elements = builder_.CreateBitCast(
        all, FixedVectorType::get(bits_type(type, layout_), abi::warp_size * access.size / size));
    pieces.push_back(builder_.CreateBitOrPointerCast(
        builder_.CreateShuffleVector(elements,
                                     createStrideMask(offset / size, access.size / size, abi::warp_size)),
        vector_type(type)));
  }
  return pieces;
}

SmallVector<Value*> WarpEmitter::load_once(const Transfer& transfer) {
  Value* from = either_way(
      can_bypass_hook(transfer, transfer.address.base, transfer.access.size),
      [&] { return transfer.address.base; },
      [&] {
        call_hook(transfer);
        return builder_.CreateGEP(ArrayType::get(builder_.getInt8Ty(), transfer.access.size),
                                  warp_field(offsetof(abi::Warp, data)), first_alive_lane());
      });
  SmallVector<Value*> pieces;
  for (const auto& [offset, type] : transfer.access.pieces)
    pieces.push_back(
        builder_.CreateAlignedLoad(type, builder_.CreatePtrAdd(from, builder_.getInt64(offset)), Align(1)));
  return pieces;
}

void WarpEmitter::store(const Transfer& transfer, ArrayRef<Value*> values) {
  SmallVector<Value*> pieces;
  for (Value* value : values)
    pieces.push_back(builder_.CreateBitOrPointerCast(
        value, vector_type(bits_type(value->getType()->getScalarType(), layout_))));
  Value* all = pieces.size() == 1
                   ? pieces[0]
                   : builder_.CreateShuffleVector(concatenateVectors(builder_, pieces),
                                                  createInterleaveMask(abi::warp_size, pieces.size()));
  std::array<Value*, 2> rows{};
  either_way(
      moves_in_two_rows(transfer, rows, false),
      [&] {
        const unsigned length = row_lanes * pieces.size();
        for (const auto& [n, row] : enumerate(rows))
          builder_.CreateAlignedStore(
              builder_.CreateShuffleVector(all, createSequentialMask(n * length, length, 0)), row, Align(1));
        return nullptr;
      },
      [&] {
        builder_.CreateAlignedStore(all, warp_field(offsetof(abi::Warp, data)), warp_alignment);
        call_hook(transfer);
        return nullptr;
      });
}

}  // namespace warpsan::compiler
