#include "compiler/analysis/effects.h"

#include <llvm/Transforms/Utils/Local.h>

#include "abi/module.h"
#include "compiler/ir/device_code.h"

namespace warpsan::compiler {
namespace {

namespace access = abi::access;
namespace trait = abi::trait;

bool is_rounded_down(const Value* address) {
  address = address->stripPointerCasts();
  if (const auto* masking = dyn_cast<IntrinsicInst>(address))
    return masking->getIntrinsicID() == Intrinsic::ptrmask;
  const auto* from_number = dyn_cast<IntToPtrInst>(address);
  const auto* masked =
      from_number != nullptr ? dyn_cast<BinaryOperator>(from_number->getOperand(0)) : nullptr;
  return masked != nullptr && masked->getOpcode() == Instruction::And;
}

bool commutes(const op::Atomic& atomic) {
  return *atomic.type <= AtomicType::s64 && *atomic.op >= AtomicOp::add && *atomic.op <= AtomicOp::bit_xor;
}

// A result that is only converted, as the bits of a float are, is not used.
bool is_used(Value& result) {
  SetVector<Value*> derived;
  derived.insert(&result);
  for (unsigned n = 0; n < derived.size(); ++n)
    for (User* user : derived[n]->users()) {
      if (!wouldInstructionBeTriviallyDead(cast<Instruction>(user))) return true;
      derived.insert(user);
    }
  return false;
}

// Whether the value decides a branch or an address.
bool steers(Value& read) {
  SetVector<Value*> derived;
  derived.insert(&read);
  for (unsigned n = 0; n < derived.size(); ++n)
    for (User* user : derived[n]->users()) {
      const auto marker = match<op::Marker>(user);
      if (isa<BranchInst, SwitchInst>(user) || (marker && marker->address == derived[n])) return true;
      if (!user->getType()->isVoidTy()) derived.insert(user);
    }
  return false;
}

}  // namespace

MemoryOperand memory_of_access(CallInst& access) {
  if (const auto marker = match<op::Marker>(&access))
    return {marker->address, marker->size, marker->alignment.value, *marker->flags};
  const op::Atomic atomic = *op::atomic_of(&access);
  Value* size = IRBuilder<>(&access).getInt64(size_of(*atomic.type));
  return {atomic.address, size, size, access::is_atomic};
}

bool calls_device_code(const Value& value) {
  return isa<CallInst>(value) && (callee_name(&value).empty() || callee_name(&value).contains(device_suffix));
}

Effects::Effects(Function& function, bool is_kernel, const Settings& settings, SourceMap& sources)
    : function(function), parameters(is_kernel ? function.getArg(1) : nullptr) {
  for (CallInst* each : instructions_of<CallInst>(function)) {
    if (const auto marker = match<op::Marker>(each)) {
      const std::uint32_t flags = *marker->flags;
      const bool volatile_read = (flags & access::is_volatile) != 0 && (flags & access::reads) != 0;
      add_access(*each, marker->address, flags | (volatile_read ? access::observes : 0));
    } else if (const auto atomic = op::atomic_of(each)) {
      add_atomic(*atomic, sources.author_of(each->getDebugLoc()));
    } else if (calls_device_code(*each)) {
      device_calls.push_back(each);
      // Even without -rdc, a pointer may lead into another file. The runtime checks what else such a callee
      // does.
      traits.add(trait::deep_stack |
                 (each->getCalledFunction() == nullptr ? trait::writes_anywhere | trait::reads_anywhere : 0));
    } else if (rules_of(each) != nullptr) {
      add_operation(*each);
    }
  }
  if (any_of(instructions_of<AllocaInst>(function),
             [](const AllocaInst* local) { return !local->isStaticAlloca(); }))
    traits.add(trait::deep_stack);
  const auto is_volatile = [](const auto& entry) { return (entry.second.flags & access::is_volatile) != 0; };
  if (settings.lockstep() &&
      (any_of(accesses, is_volatile) || traits.has(trait::syncs_warps) || has_block_fence))
    traits.add_lockstep();
  order_atomics();
  for (auto& [instruction, each] : accesses)
    if (instruction->hasMetadata(op::continues_access)) each.flags &= ~access::takes_turns;
  find_acquire_patterns();
  find_restricted_accesses();
  find_costly_accesses();
}

// These traits choose between ways to check a launch that give the same findings.
void Effects::find_costly_accesses() {
  DenseMap<std::uint64_t, unsigned> reads;  // Through each parameter.
  for (const auto& [instruction, each] : accesses) {
    if (each.origins.is_private()) continue;
    if ((each.flags & access::strong) != 0 ||
        constant_of(memory_of_access(*instruction).size).value_or(1) % 4 != 0)
      traits.add(trait::irregular);
    const bool needs_old_writes =
        (each.flags & (access::non_coherent | access::restricted_in_kernel | access::restricted_in_call)) !=
        0;
    const Origin* origin = each.origins.only();
    if (origin == nullptr || origin->kind != Origin::Kind::parameter) {
      if (needs_old_writes && each.origins.may_be_global()) traits.add(trait::needs_old_writes);
      continue;
    }
    std::uint32_t& uses = parameter_uses[origin->parameter_offset];
    if (needs_old_writes) uses |= access::non_coherent;
    if ((each.flags & access::reads) != 0 && ++reads[origin->parameter_offset] > 1 &&
        (uses & access::writes) != 0)
      traits.add(trait::irregular);
  }
}

void Effects::add_access(CallInst& instruction, Value* address, std::uint32_t flags) {
  const Origins origins = origins_of(address);
  if (origins.is_private()) flags &= ~(access::strong | access::observes);
  traits.add_access(flags, origins.may_be_shared(), origins.may_be_global());
  if ((flags & access::is_volatile) != 0 && origins.may_be_global()) flags |= access::takes_turns;
  note_uses(origins, flags);
  accesses.insert({&instruction, {origins, flags}});
}

void Effects::note_uses(const Origins& origins, std::uint32_t flags) {
  const bool reads = (flags & access::reads) != 0;
  for (const Origin& origin : origins) {
    if (origin.kind == Origin::Kind::parameter)
      parameter_uses[origin.parameter_offset] |= flags & (access::reads | access::writes);
    if (origin.kind == Origin::Kind::unknown && (flags & access::writes) != 0)
      traits.add(trait::writes_anywhere);
    const bool may_change = origin.kind == Origin::Kind::unknown ||
                            (origin.kind == Origin::Kind::variable &&
                             kind_of(*cast<GlobalVariable>(origin.base)) != abi::VariableKind::constant);
    if (reads && may_change) traits.add(trait::reads_anywhere);
  }
}

void Effects::add_atomic(const Call<op::Atomic>& atomic, check::Author author) {
  const AtomicOp op = *atomic.op;
  const Order order = *atomic.order;
  const bool reads = op != AtomicOp::store;
  const bool writes = op != AtomicOp::load;
  const bool acquires = reads && order != Order::relaxed && order != Order::release;
  const bool used = is_used(*atomic.instruction);
  const std::pair<bool, std::uint32_t> properties[] = {
      {reads, access::reads},
      {writes, access::writes},
      {acquires, access::acquires},
      {writes && order != Order::relaxed && order != Order::acquire, access::releases},
      {reads && (used || acquires), access::observes},
      {op == AtomicOp::exchange && !used, access::overwrites},
      {op == AtomicOp::compare_exchange, access::compares},
      {*atomic.scope < Scope::device, access::block_scope},
      {*atomic.scope == Scope::cluster, access::cluster_scope},
      {*atomic.scope < Scope::system, access::within_device},
      {*atomic.type >= AtomicType::f32 && op == AtomicOp::add, access::floating},
      {is_exempt(check::Exemption::atomic_on_surrounding_word, author) && is_rounded_down(atomic.address),
       access::widened},
      {(reads && used) || !commutes(atomic), access::takes_turns}};
  std::uint32_t flags = access::is_atomic;
  for (const auto& [holds, flag] : properties) flags |= holds ? flag : 0;
  add_access(*atomic.instruction, atomic.address, flags);
}

void Effects::add_operation(CallInst& operation) {
  traits.add(rules_of(&operation)->traits);
  for (const MemoryOperand& operand : memory_of(&operation)) {
    const Origins origins = origins_of(operand.address);
    traits.add_access(operand.flags, origins.may_be_shared(),
                      origins.may_be_global() && !operand.must_be_shared);
    if (!operand.must_be_shared) note_uses(origins, operand.flags);
  }
  if (const auto barrier = match<op::Barrier>(&operation)) {
    traits.add_barrier(barrier->threads.if_constant() == 0U);
  } else if (const auto meeting = match<op::WarpOperation>(&operation)) {
    if (meeting->op.if_constant().value_or(WarpOp::sync) == WarpOp::sync)
      traits.add_warp_barrier(meeting->mask.if_constant() == UINT32_MAX);
  } else if (const auto fence = match<op::Fence>(&operation)) {
    has_block_fence |= fence->scope.if_constant() == Scope::block;
    traits.add_fence(fence->scope.if_constant().value_or(Scope::system));
    if (fence->scope.if_constant() == Scope::cluster) traits.add(trait::block_scopes);
  } else if (const auto control = match<op::ControlDependency>(&operation)) {
    if (!*control->waits) traits.add(trait::starts_dependents);
  } else if (const auto request = match<op::CallRuntime>(&operation)) {
    const RuntimeCall which = request->which.if_constant().value_or(RuntimeCall::launch);
    if (which > RuntimeCall::synchronize) return;
    traits.add(trait::syncs_threads | (which == RuntimeCall::synchronize ? trait::spins : trait::launches));
    traits.add_fence(Scope::device);
  }
}

// Global atomics may run in any order only if they all commute with each other.
void Effects::order_atomics() {
  std::vector<Access*> global;
  std::set<std::tuple<AtomicOp, unsigned, bool>> operations;
  bool ordered = parameters == nullptr || !device_calls.empty();
  for (auto& [instruction, each] : accesses) {
    const auto atomic = op::atomic_of(instruction);
    if (!atomic || !each.origins.may_be_global()) continue;
    global.push_back(&each);
    const bool compares_signed = *atomic->op != AtomicOp::add &&
                                 (*atomic->type == AtomicType::s32 || *atomic->type == AtomicType::s64);
    operations.emplace(*atomic->op, size_of(*atomic->type), compares_signed);
    ordered |= !commutes(*atomic);
  }
  // Operations of different sizes that overlap are a race in any case.
  for (const auto& [op, size, is_signed] : operations)
    ordered |= count_if(operations, [&](const auto& other) { return std::get<1>(other) == size; }) > 1;
  if (!ordered || global.empty()) return;
  traits.add(trait::ordered_atomics);
  for (Access* each : global) each->flags |= access::takes_turns;
}

// Where nothing orders threads, one that reads another's write has a race instead.
void Effects::find_restricted_accesses() {
  if ((traits.of_kernel() & (trait::barriers | trait::syncs_warps | trait::syncs_threads)) == 0) return;
  for (auto& [instruction, each] : accesses) {
    const Origin* origin = each.origins.only();
    const auto* load = origin != nullptr ? dyn_cast<LoadInst>(origin->base) : nullptr;
    if (load != nullptr && load->hasMetadata(op::restricted_parameter) && (each.flags & access::strong) == 0)
      each.flags |= access::restricted_in_kernel;
  }
}

Access* Effects::strong_read(Value* value) {
  auto* instruction = dyn_cast<CallInst>(value);
  if (auto* load = dyn_cast<LoadInst>(value); load != nullptr && load->isVolatile())
    if (const auto marker = match<op::Marker>(load->getPrevNode())) instruction = marker->instruction;
  auto* const found = accesses.find(instruction);
  return found != accesses.end() && (found->second.flags & access::observes) != 0 ? &found->second : nullptr;
}

// A strong read that steers the code, with a fence somewhere after it, is taken to be a flag's.
void Effects::find_acquire_patterns() {
  df_iterator_default_set<BasicBlock*> before_fence;
  DenseMap<BasicBlock*, Instruction*> last_fence;
  for (CallInst* each : instructions_of<CallInst>(function))
    if (is<op::Fence>(each)) last_fence[each->getParent()] = each;
  for (const auto& [block, fence] : last_fence)
    for (BasicBlock* from : predecessors(block)) visit_predecessors(from, before_fence);

  for (Instruction& instruction : instructions(function)) {
    Access* read = strong_read(&instruction);
    if (read == nullptr) continue;
    const Instruction* fence = last_fence.lookup(instruction.getParent());
    const bool fenced = before_fence.contains(instruction.getParent()) ||
                        (fence != nullptr && instruction.comesBefore(fence));
    if ((read->flags & access::acquires) != 0 || (fenced && steers(instruction)))
      read->flags |= access::polls;
  }
}

}  // namespace warpsan::compiler
