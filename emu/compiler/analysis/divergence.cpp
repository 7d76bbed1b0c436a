#include "compiler/analysis/divergence.h"

#include <functional>

namespace warpsan::compiler {
namespace {

constexpr int deepest_look = 8;
constexpr std::uint64_t lane_bits = abi::warp_size - 1;

// Made of indices and sizes alone, so it is not negative in a launch that an `int` can count.
bool is_position(const Value* value, int depth = 0) {
  if (const auto* constant = dyn_cast<ConstantInt>(value)) return !constant->isNegative();
  if (is<op::ThreadIndex, op::BlockField>(value)) return true;
  const auto* each = dyn_cast<Instruction>(value);
  return each != nullptr && depth < deepest_look &&
         (isa<ZExtInst, SExtInst, TruncInst>(each) ||
          is_contained({Instruction::Add, Instruction::Mul}, each->getOpcode())) &&
         all_of(each->operand_values(), [&](const Value* part) { return is_position(part, depth + 1); });
}

// Whether all lanes get one result, given that the operands named by `is_uniform` do not vary.
bool gives_all_the_same(const op::WarpOperation& meeting, function_ref<bool(const Value*)> is_uniform) {
  if (meeting.mask.if_constant() != UINT32_MAX) return false;
  const WarpOp op = *meeting.op;
  if (op == WarpOp::shuffle_index) return constant_of(meeting.c) == lane_bits && is_uniform(meeting.b);
  return op >= WarpOp::ballot && op != WarpOp::match_any;
}

}  // namespace

Divergence::Divergence(const Nesting& nesting, Among among) : nesting_(nesting), among_(among) {
  for (bool grew = true; grew;) {
    grew = false;
    for (BasicBlock* block : nesting.order)
      for (const Instruction& instruction : *block) {
        if (varies(&instruction) || !starts_to_vary(instruction)) continue;
        varying_.insert(&instruction);
        grew = true;
        if (instruction.isTerminator()) follow_paths_from(block);
      }
  }
}

bool Divergence::starts_to_vary(const Instruction& instruction) const {
  if (const auto index = match<op::ThreadIndex>(&instruction))
    return among_ != Among::row || (*index->axis != op::Axis::y && *index->axis != op::Axis::z);
  if (isa<PHINode>(instruction) && is_join(instruction.getParent())) return true;
  if (is<op::Barrier>(&instruction)) return false;
  if (is<op::BlockCounter, op::Converge, op::WarpPass>(&instruction)) return among_ == Among::block;
  if (is<op::Lane>(&instruction)) return true;

  // A warp loads from one address at one time. Two warps of a racy program may find different values.
  const bool is_plain_load =
      is<op::FusedAccess>(&instruction) || (isa<LoadInst>(instruction) && !instruction.isVolatile());
  if (is_plain_load && among_ == Among::block && !instruction.hasMetadata(LLVMContext::MD_invariant_load)) {
    const auto* load = dyn_cast<LoadInst>(&instruction);
    if (load == nullptr || !isa<Argument>(getUnderlyingObject(load->getPointerOperand()))) return true;
  }
  if (!is_plain_load && instruction.mayReadOrWriteMemory()) return true;
  return any_of(instruction.operand_values(), [&](const Value* each) { return varies(each); }) &&
         (among_ == Among::block || !hides_lane(instruction));
}

// Whether the instruction gives all lanes one result although an operand varies.
bool Divergence::hides_lane(const Instruction& instruction) const {
  if (const auto* part = dyn_cast<ExtractValueInst>(&instruction)) {
    const auto meeting = match<op::Meeting>(part->getAggregateOperand());
    return meeting && part->getIndices()[0] == 0 &&
           gives_all_the_same(meeting->operation, [&](const Value* each) { return !varies(each); });
  }
  if (!isa<BinaryOperator, ICmpInst>(instruction) || !counts_lanes(instruction.getOperand(0))) return false;
  const Value* other = instruction.getOperand(1);
  if (const auto* comparison = dyn_cast<ICmpInst>(&instruction)) {
    if (ICmpInst::isLT(comparison->getPredicate()) || ICmpInst::isGE(comparison->getPredicate()))
      return is_whole_warps(other);
    return comparison->isRelational() && (constant_of(other).value_or(0) & lane_bits) == lane_bits;
  }
  if (instruction.getOpcode() == Instruction::And) return is_whole_warps(other);
  if (instruction.getOpcode() == Instruction::LShr || instruction.getOpcode() == Instruction::AShr)
    return constant_of(other).value_or(0) >= Log2_32(abi::warp_size);
  return is_whole_warps(other) &&
         (instruction.getOpcode() == Instruction::UDiv ||
          (instruction.getOpcode() == Instruction::SDiv && is_position(instruction.getOperand(0))));
}

bool Divergence::is_whole_warps(const Value* value, int depth) const {
  if (const std::optional<std::uint64_t> known = constant_of(value)) return (*known & lane_bits) == 0;
  if (varies(value) || depth > deepest_look) return false;
  if (const auto field = match<op::BlockField>(value))
    return among_ == Among::row && *field->offset == offsetof(abi::Block, dim);
  const auto* each = dyn_cast<Instruction>(value);
  if (each == nullptr) return false;
  const auto holds = [&](const Value* part) { return is_whole_warps(part, depth + 1); };
  switch (each->getOpcode()) {
    case Instruction::ZExt:
    case Instruction::SExt:
    case Instruction::Trunc:
    case Instruction::Add:
    case Instruction::Sub:
      return all_of(each->operand_values(), holds);
    case Instruction::Mul:
    case Instruction::And:
      return any_of(each->operand_values(), holds);
    case Instruction::Shl:
      return holds(each->getOperand(0)) ||
             constant_of(each->getOperand(1)).value_or(0) >= Log2_32(abi::warp_size);
    default:
      return false;
  }
}

bool Divergence::counts_lanes(const Value* value, int depth) const {
  if (is<op::Lane>(value)) return true;
  if (const auto index = match<op::ThreadIndex>(value))
    return *index->axis == op::Axis::linear || (*index->axis == op::Axis::x && among_ == Among::row);
  const auto* each = dyn_cast<Instruction>(value);
  if (each == nullptr || depth > deepest_look || !each->getType()->isIntegerTy() ||
      each->getType()->getIntegerBitWidth() < 8)
    return false;
  const auto counts = [&](unsigned operand) { return counts_lanes(each->getOperand(operand), depth + 1); };
  switch (each->getOpcode()) {
    case Instruction::ZExt:
    case Instruction::SExt:
    case Instruction::Trunc:
      return counts(0);
    case Instruction::Add:
      return (is_whole_warps(each->getOperand(1)) && counts(0)) ||
             (is_whole_warps(each->getOperand(0)) && counts(1));
    case Instruction::And:
      return (constant_of(each->getOperand(1)).value_or(0) & lane_bits) == lane_bits && counts(0);
    case Instruction::URem:
      return is_whole_warps(each->getOperand(1)) && counts(0);
    default:
      return false;
  }
}

// Walks on from a varying branch in the warp's own order, until only one path is left.
void Divergence::follow_paths_from(BasicBlock* fork) {
  Paths paths;
  const auto arrive = [&](BasicBlock* block, const BasicBlock* origin) {
    if (nesting_[block].is_way_out) {
      may_return_before_barrier |= !isa<UnreachableInst>(block->getTerminator());
      return;
    }
    const auto [path, is_new] = paths.try_emplace(nesting_[block].position, origin);
    if (is_new || path->second == origin) return;
    path->second = block;
    joins_.insert(block);
  };
  for (BasicBlock* next : successors(fork)) arrive(next, next);

  while (paths.size() > 1) {
    const auto [position, origin] = *paths.begin();
    paths.erase(paths.begin());
    BasicBlock* block = nesting_.order[position];
    note_apart(block, origin, paths);
    for (BasicBlock* next : successors(block)) {
      if (nesting_[next].position > position) {
        arrive(next, origin);
      } else if (const Loop* loop = nesting_.loops.getLoopFor(next); loop->contains(fork)) {
        // Some go round again while others have left.
        SmallVector<BasicBlock*> exits;
        loop->getUniqueExitBlocks(exits);
        for (BasicBlock* exit : exits) {
          arrive(exit, exit);
          if (!nesting_[exit].is_way_out) joins_.insert(exit);
        }
        for (const BasicBlock* each : loop->blocks()) note_apart(each, nullptr, paths);
      }
    }
  }
}

// Paths that began where the block's own did part from it at another branch, which has its own walk if it
// varies.
void Divergence::note_apart(const BasicBlock* block, const BasicBlock* origin, const Paths& paths) {
  SmallVector<BasicBlock*> others;
  for (const auto& [position, began] : paths)
    if (began != origin) others.push_back(nesting_.order[position]);
  const auto test = [&](bool (Nesting::*holds)(BasicBlock*) const) {
    return std::bind_front(holds, &nesting_);
  };
  for (const Instruction& each : *block) {
    apart_at_barrier |= is<op::Barrier>(&each);
    may_return_before_barrier |= isa<ReturnInst>(each) && any_of(others, test(&Nesting::leads_to_barrier));
    if (!is<op::Meeting>(&each) || none_of(others, test(&Nesting::leads_to_meeting))) continue;
    if (all_of(others, test(&Nesting::is_bound_for_barrier)))
      beside_barriers_.insert(&each);
    else
      apart_meetings_.insert(&each);
    apart_at_meeting = !apart_meetings_.empty();
  }
}

}  // namespace warpsan::compiler
