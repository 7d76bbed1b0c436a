#include "compiler/analysis/effects.h"

#include <llvm/Transforms/Utils/Local.h>

#include "abi/module.h"
#include "compiler/frontend/ptx/lowering.h"
#include "compiler/frontend/retarget.h"

namespace warpsan::compiler {
namespace {

namespace access = abi::access;
namespace trait = abi::trait;

unsigned reach_of(Scope scope) {
  return scope < Scope::device ? Effects::to_block : Effects::to_block | Effects::to_device;
}

// libcu++ makes a one- or two-byte atomic from operations on the aligned word around it.
bool is_rounded_down(const Value* address) {
  address = address->stripPointerCasts();
  if (const auto* masking = dyn_cast<IntrinsicInst>(address))
    return masking->getIntrinsicID() == Intrinsic::ptrmask;
  const auto* from_number = dyn_cast<IntToPtrInst>(address);
  const auto* masked =
      from_number != nullptr ? dyn_cast<BinaryOperator>(from_number->getOperand(0)) : nullptr;
  return masked != nullptr && masked->getOpcode() == Instruction::And;
}

bool commutes(const Atomic& atomic) {
  return atomic.type <= AtomicType::s64 && atomic.op >= AtomicOp::add && atomic.op <= AtomicOp::bit_xor;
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
      const std::optional<Marker> marker = Marker::of(user);
      if (isa<BranchInst, SwitchInst>(user) || (marker && marker->address() == derived[n])) return true;
      if (!user->getType()->isVoidTy()) derived.insert(user);
    }
  return false;
}

}  // namespace

std::optional<Atomic> Atomic::of(Value* value) {
  if (callee_name(value) != "__warpsan_atomic") return std::nullopt;
  auto& each = *cast<CallInst>(value);
  const auto op = enum_argument<AtomicOp>(each, 3);
  const auto type = enum_argument<AtomicType>(each, 4);
  const auto order = enum_argument<Order>(each, 5);
  const auto scope = enum_argument<Scope>(each, 6);
  if (!op || !type || !order || !scope) return std::nullopt;
  return Atomic{
      &each, each.getArgOperand(0), each.getArgOperand(1), each.getArgOperand(2), *op, *type, *order, *scope};
}

bool calls_device_code(const Value& value) {
  return isa<CallInst>(value) && (callee_name(&value).empty() || callee_name(&value).contains(device_suffix));
}

Effects::Effects(Function& function, bool is_kernel, const Settings& settings, SourceMap& sources)
    : function(function), parameters(is_kernel ? function.getArg(1) : nullptr) {
  for (CallInst* each : instructions_of<CallInst>(function)) {
    if (const std::optional<Marker> marker = Marker::of(each)) {
      const bool volatile_read =
          (marker->flags() & access::is_volatile) != 0 && (marker->flags() & access::reads) != 0;
      add_access(*each, marker->address(), marker->flags() | (volatile_read ? access::observes : 0));
    } else if (const std::optional<Atomic> atomic = Atomic::of(each)) {
      add_atomic(*atomic, sources.place_of(each->getDebugLoc()).in_cccl);
    } else if (calls_device_code(*each)) {
      device_calls.push_back(each);
      traits |= trait::deep_stack;
    } else {
      add_primitive(*each);
    }
  }
  if (any_of(instructions_of<AllocaInst>(function),
             [](const AllocaInst* local) { return !local->isStaticAlloca(); }))
    traits |= trait::deep_stack;
  const auto is_volatile = [](const auto& entry) { return (entry.second.flags & access::is_volatile) != 0; };
  if (settings.lockstep() && (any_of(accesses, is_volatile) || (traits & trait::syncs_warps) != 0))
    traits |= trait::syncs_threads;
  order_atomics();
  for (auto& [instruction, each] : accesses)
    if (instruction->hasMetadata(continues_access)) each.flags &= ~access::takes_turns;
  find_acquire_patterns();
}

void Effects::add_access(CallInst& instruction, Value* address, std::uint32_t flags) {
  const Origins origins = origins_of(address);
  if (origins.is_private()) flags &= ~(access::strong | access::observes);
  if ((flags & access::observes) != 0) {
    if (origins.may_be_shared()) traits |= trait::observes_shared;
    if (origins.may_be_global()) traits |= trait::observes_global | trait::communicates;
  }
  if ((flags & access::is_volatile) != 0 && origins.may_be_global()) flags |= access::takes_turns;
  for (const Origin& origin : origins) {
    if ((flags & access::writes) == 0) break;
    if (origin.kind == Origin::Kind::parameter) written_parameters.insert(origin.parameter_offset);
    if (origin.kind == Origin::Kind::unknown) traits |= trait::writes_anywhere;
  }
  accesses.insert({&instruction, {origins, flags}});
}

void Effects::add_atomic(const Atomic& atomic, bool in_cccl) {
  const bool reads = atomic.op != AtomicOp::store;
  const bool writes = atomic.op != AtomicOp::load;
  const bool acquires = reads && atomic.order != Order::relaxed && atomic.order != Order::release;
  const bool releases_past = writes && atomic.order != Order::relaxed && atomic.order != Order::acquire;
  const bool used = is_used(*atomic.instruction);
  const std::pair<bool, std::uint32_t> properties[] = {
      {reads, access::reads},
      {writes, access::writes},
      {acquires, access::acquires},
      {releases_past, access::releases},
      {reads && (used || acquires), access::observes},
      {atomic.op == AtomicOp::exchange && !used, access::overwrites},
      {atomic.op == AtomicOp::compare_exchange, access::compares},
      {atomic.scope < Scope::device, access::block_scope},
      {atomic.type >= AtomicType::f32 && atomic.op == AtomicOp::add, access::floating},
      {in_cccl && is_rounded_down(atomic.address), access::widened},
      {(reads && used) || !commutes(atomic), access::takes_turns}};
  std::uint32_t flags = access::is_atomic;
  for (const auto& [holds, flag] : properties) flags |= holds ? flag : 0;
  if (atomic.scope < Scope::device) traits |= trait::block_scopes;
  if (releases_past) releases |= reach_of(atomic.scope);
  add_access(*atomic.instruction, atomic.address, flags);
}

void Effects::add_primitive(CallInst& primitive) {
  const StringRef name = callee_name(&primitive);
  if (name == "__warpsan_barrier") {
    traits |= trait::barriers;
    if (constant_of(primitive.getArgOperand(1)) != 0) traits |= trait::syncs_threads;
  } else if (name == "__warpsan_warp") {
    if (enum_argument<WarpOp>(primitive, 4).value_or(WarpOp::sync) == WarpOp::sync)
      traits |=
          constant_of(primitive.getArgOperand(0)) == UINT32_MAX ? trait::syncs_warps : trait::syncs_threads;
  } else if (name == "__warpsan_fence") {
    releases |= reach_of(enum_argument<Scope>(primitive, 1).value_or(Scope::system));
  } else if (name == "malloc" || name == "free") {
    traits |= trait::communicates;
  } else if (name == "__warpsan_runtime") {
    traits |= trait::communicates;
    const RuntimeCall which = enum_argument<RuntimeCall>(primitive, 0).value_or(RuntimeCall::launch);
    if (which > RuntimeCall::synchronize) return;
    traits |= trait::syncs_threads | (which == RuntimeCall::synchronize ? trait::spins : trait::launches);
    releases |= reach_of(Scope::device);
  }
}

// Global atomics may run in any order only if they all commute with each other.
void Effects::order_atomics() {
  std::vector<Access*> global;
  std::set<std::tuple<AtomicOp, unsigned, bool>> operations;
  bool ordered = parameters == nullptr || !device_calls.empty();
  for (auto& [instruction, each] : accesses) {
    const std::optional<Atomic> atomic = Atomic::of(instruction);
    if (!atomic || !each.origins.may_be_global()) continue;
    global.push_back(&each);
    const bool compares_signed =
        atomic->op != AtomicOp::add && (atomic->type == AtomicType::s32 || atomic->type == AtomicType::s64);
    operations.emplace(atomic->op, size_of(atomic->type), compares_signed);
    ordered |= !commutes(*atomic);
  }
  // Operations of different sizes that overlap are a race in any case.
  for (const auto& [op, size, is_signed] : operations)
    ordered |= count_if(operations, [&](const auto& other) { return std::get<1>(other) == size; }) > 1;
  if (!ordered || global.empty()) return;
  traits |= trait::ordered_atomics;
  for (Access* each : global) each->flags |= access::takes_turns;
}

Access* Effects::strong_read(Value* value) {
  auto* instruction = dyn_cast<CallInst>(value);
  if (auto* load = dyn_cast<LoadInst>(value); load != nullptr && load->isVolatile())
    if (const std::optional<Marker> marker = Marker::before(*load)) instruction = &marker->instruction();
  auto* const found = accesses.find(instruction);
  return found != accesses.end() && (found->second.flags & access::observes) != 0 ? &found->second : nullptr;
}

// A strong read that steers the code, with a fence somewhere after it, is taken to be a flag's.
void Effects::find_acquire_patterns() {
  df_iterator_default_set<BasicBlock*> before_fence;
  DenseMap<BasicBlock*, Instruction*> last_fence;
  for (CallInst* each : instructions_of<CallInst>(function))
    if (callee_name(each) == "__warpsan_fence") last_fence[each->getParent()] = each;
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

bool Effects::include(std::uint64_t callee_traits, unsigned callee_releases) {
  const bool grows = (callee_traits & ~traits) != 0 || (callee_releases & ~releases) != 0;
  traits |= callee_traits;
  releases |= callee_releases;
  return grows;
}

std::uint64_t Effects::kernel_traits() const {
  std::uint64_t all = traits;
  if ((releases & to_block) != 0 && (traits & (trait::observes_shared | trait::observes_global)) != 0)
    all |= trait::syncs_threads;
  if ((releases & to_device) != 0 && (traits & trait::observes_global) != 0) all |= trait::syncs_blocks;
  return all;
}

}  // namespace warpsan::compiler
