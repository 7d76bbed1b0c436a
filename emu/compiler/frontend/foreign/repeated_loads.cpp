#include "compiler/frontend/foreign/repeated_loads.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace warpsan::compiler {
namespace {

using namespace PatternMatch;

// A set of threads: those whose threadIdx.x has none of these bits.
using ZeroBits = std::uint32_t;
constexpr ZeroBits all_threads = 0, no_use = UINT32_MAX;
constexpr StringRef thread_index = "llvm.nvvm.read.ptx.sreg.tid.x";

// Triton picks the first copy with tests such as `(lane & 16) == 0` and `(warp & 3) == 0`.
ZeroBits threads_that_pass(Value* predicate) {
  Value *left = nullptr, *right = nullptr, *thread = nullptr;
  if (PatternMatch::match(predicate, m_And(m_Value(left), m_Value(right))))
    return threads_that_pass(left) | threads_that_pass(right);
  const auto* test = dyn_cast<ICmpInst>(predicate);
  const APInt *bits = nullptr, *in_block = nullptr;
  if (test == nullptr || test->getPredicate() != ICmpInst::ICMP_EQ || constant_of(test->getOperand(1)) != 0 ||
      !PatternMatch::match(test->getOperand(0), m_c_And(m_APInt(bits), m_Value(left))))
    return all_threads;
  const auto index = m_And(m_Value(thread), m_APInt(in_block));
  // In a block of one warp, the index is the lane.
  const bool is_lane = PatternMatch::match(left, m_CombineOr(m_URem(index, m_SpecificInt(32)), index));
  if ((!is_lane && !PatternMatch::match(left, m_UDiv(index, m_SpecificInt(32)))) ||
      callee_name(thread) != thread_index)
    return all_threads;
  return (is_lane ? bits->getZExtValue() & 31 : bits->getZExtValue() << 5) & in_block->getZExtValue();
}

StringRef text_of(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call != nullptr && call->isInlineAsm()
             ? StringRef(cast<InlineAsm>(call->getCalledOperand())->getAsmString())
             : "";
}

bool is_plain_load(const Instruction& instruction) { return text_of(instruction).contains("ld.global."); }

// The threads in which its operands matter, given those in which its result does.
ZeroBits users_of_operands(Instruction& instruction, ZeroBits of_result) {
  if (is_plain_load(instruction)) return of_result == no_use ? all_threads : of_result;
  const auto* call = dyn_cast<CallInst>(&instruction);
  const StringRef text = text_of(instruction);
  // Its predicate is the last operand.
  if (text.contains("@$") && (text.contains(" st.") || text.contains(" atom.") || text.contains(" red.")))
    return threads_that_pass(call->getArgOperand(call->arg_size() - 1));
  const bool is_pure = !instruction.mayHaveSideEffects() && !instruction.mayReadFromMemory() &&
                       !instruction.isTerminator() && (call == nullptr || !call->isConvergent());
  return is_pure || callee_name(call).starts_with("__nv_") ? of_result : all_threads;
}

void keep_only_in(Instruction& load, ZeroBits threads) {
  IRBuilder<> builder(&load);
  Value* thread = builder.CreateCall(load.getModule()->getFunction(thread_index));
  BasicBlock* before = load.getParent();
  Instruction* end = SplitBlockAndInsertIfThen(builder.CreateIsNull(builder.CreateAnd(thread, threads)),
                                               load.getIterator(), false);
  builder.SetInsertPoint(&load);
  PHINode* value = builder.CreatePHI(load.getType(), 2);
  load.replaceAllUsesWith(value);
  load.moveBefore(*end->getParent(), end->getIterator());
  value->addIncoming(&load, end->getParent());
  value->addIncoming(Constant::getNullValue(load.getType()), before);
}

}  // namespace

void drop_repeated_loads(Function& function) {
  std::vector<Instruction*> all = instructions_of(function);
  DenseMap<const Value*, ZeroBits> users;
  for (Instruction* each : all) users[each] = no_use;
  for (std::vector<Instruction*> pending = all; !pending.empty();) {
    Instruction* each = pending.back();
    pending.pop_back();
    const ZeroBits threads = users_of_operands(*each, users[each]);
    for (Value* operand : each->operand_values())
      if (auto* source = dyn_cast<Instruction>(operand);
          source != nullptr && (users[source] & ~threads) != 0) {
        users[source] &= threads;
        pending.push_back(source);
      }
  }
  for (Instruction* each : all)
    if (is_plain_load(*each) && users[each] != all_threads && users[each] != no_use)
      keep_only_in(*each, users[each]);
}

}  // namespace warpsan::compiler
