#include "compiler/analysis/own_reads.h"

namespace warpsan::compiler {
namespace {

namespace access = abi::access;

// These bound the work in long unrolled code.
constexpr int deepest_address = 8;
constexpr unsigned most_accesses_between = 16;

// Nothing has been optimised yet, so `a[i]` is computed anew each time.
bool are_equal(const Value* a, const Value* b, int depth = 0) {
  if (a == b) return true;
  const auto* first = dyn_cast<Instruction>(a);
  const auto* second = dyn_cast<Instruction>(b);
  if (first == nullptr || second == nullptr || depth == deepest_address || !first->isSameOperationAs(second))
    return false;
  const auto special = match<op::ReadSpecial>(first);
  const bool is_index = special && special->which.if_constant().value_or(Special::clock) <= Special::warp;
  if (!is_index && !isa<GetElementPtrInst, CastInst, BinaryOperator>(first)) return false;
  return all_of(zip(first->operand_values(), second->operand_values()),
                [&](const auto& pair) { return are_equal(std::get<0>(pair), std::get<1>(pair), depth + 1); });
}

Instruction* previous_on_every_path(Instruction& instruction) {
  if (Instruction* previous = instruction.getPrevNode()) return previous;
  BasicBlock* block = instruction.getParent()->getSinglePredecessor();
  return block != nullptr ? block->getTerminator() : nullptr;
}

Instruction* next_in_block(Instruction& instruction) { return instruction.getNextNode(); }

bool finds_read(const Call<op::Marker>& write, Instruction* (*step)(Instruction&)) {
  unsigned accesses = 0;
  for (Instruction* each = step(*write.instruction); each != nullptr && accesses < most_accesses_between;
       each = step(*each)) {
    const auto other = match<op::Marker>(each);
    if (!other) {
      if (calls_device_code(*each) || (rules_of(each) != nullptr && !is<op::ReadSpecial>(each))) return false;
      continue;
    }
    if ((*other->flags & access::strong) != 0) return false;
    if ((*other->flags & (access::reads | access::overwrites)) == access::reads &&
        other->size == write.size && are_equal(other->address, write.address))
      return true;
    ++accesses;
  }
  return false;
}

}  // namespace

void find_writes_beside_own_reads(Effects& effects) {
  for (auto& [instruction, each] : effects.accesses) {
    const auto write = match<op::Marker>(instruction);
    if (write && (each.flags & (access::writes | access::strong)) == access::writes &&
        !each.origins.is_private() &&
        (finds_read(*write, previous_on_every_path) || finds_read(*write, next_in_block)))
      each.flags |= access::also_read;
  }
}

}  // namespace warpsan::compiler
