#include "compiler/frontend/restricted.h"

#include <llvm/Analysis/CFG.h>

#include "compiler/ir/operations.h"

namespace warpsan::compiler {
namespace {

namespace access = abi::access;

constexpr StringRef restricted_attribute = "warpsan.restricted";

bool passes_barrier(const Instruction& instruction, SmallPtrSetImpl<const Function*>& seen) {
  if (const auto meeting = match<op::WarpOperation>(&instruction))
    return meeting->op.if_constant() == WarpOp::sync;
  if (is<op::Barrier>(&instruction)) return true;
  const auto* each = dyn_cast<CallInst>(&instruction);
  const Function* callee = each != nullptr ? each->getCalledFunction() : nullptr;
  return callee != nullptr && seen.insert(callee).second &&
         any_of(instructions(*callee), [&](const Instruction& inner) { return passes_barrier(inner, seen); });
}

void mark_around(const CallInst& barrier, ArrayRef<Call<op::Marker>> accesses,
                 const DominatorTree& dominators) {
  std::vector<Call<op::Marker>> writes, reads;
  for (const Call<op::Marker>& each : accesses) {
    const bool is_write = (*each.flags & access::writes) != 0;
    if (is_write && isPotentiallyReachable(each.instruction, &barrier, nullptr, &dominators))
      writes.push_back(each);
    if (!is_write && isPotentiallyReachable(&barrier, each.instruction, nullptr, &dominators))
      reads.push_back(each);
  }
  if (writes.empty() || reads.empty()) return;
  for (Call<op::Marker>& each : concat<Call<op::Marker>>(writes, reads)) {
    each.flags = IRBuilder<>(each.instruction).getInt32(*each.flags | access::restricted_in_call);
    each.update();
  }
}

}  // namespace

void note_restricted_parameters(Function& function) {
  for (Argument& parameter : function.args())
    if (parameter.hasNoAliasAttr() && !parameter.hasStructRetAttr() && !parameter.hasByValAttr())
      parameter.addAttr(Attribute::get(function.getContext(), restricted_attribute));
}

bool is_restricted(const Argument& parameter) {
  return parameter.getParent()->getAttributes().hasParamAttr(parameter.getArgNo(), restricted_attribute);
}

void mark_restricted_accesses(Function& device_function) {
  MapVector<const Value*, std::vector<Call<op::Marker>>> by_parameter;
  for (const Call<op::Marker>& each : find_all<op::Marker>(device_function))
    if (const auto* parameter = dyn_cast<Argument>(getUnderlyingObject(each.address, 0));
        parameter != nullptr && is_restricted(*parameter) && (*each.flags & access::strong) == 0)
      by_parameter[parameter].push_back(each);
  if (by_parameter.empty()) return;

  const DominatorTree dominators(device_function);
  for (const CallInst* each : instructions_of<CallInst>(device_function))
    if (SmallPtrSet<const Function*, 8> seen; passes_barrier(*each, seen))
      for (const auto& [parameter, accesses] : by_parameter) mark_around(*each, accesses, dominators);
}

}  // namespace warpsan::compiler
