#include "compiler/instrument/values/homes.h"

#include "compiler/ir/operations.h"
#include "compiler/ir/variables.h"

namespace warpsan::compiler {
namespace {

// The shadows of a copy between a twin and other memory pass through registers.
constexpr std::uint64_t longest_copy_to_twin = 256;

SmallVector<const Value*> objects_of(const Value* pointer) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  return objects;
}

// Checks take the address of a copied value as a number, and subtracting two addresses reaches no memory.
bool is_only_a_number(const Value& address) {
  return all_of(address.users(), [](const User* user) {
    if (isa<FreezeInst>(user)) return is_only_a_number(*user);
    return is<op::Check>(user) || cast<Instruction>(user)->getOpcode() == Instruction::Sub;
  });
}

Home home_given(const Use& use) {
  const auto& user = *cast<Instruction>(use.getUser());
  if (isa<LoadInst, ICmpInst, MemIntrinsic>(user) || user.isLifetimeStartOrEnd()) return Home::twin;
  if (isa<StoreInst>(user))
    return use.getOperandNo() == StoreInst::getPointerOperandIndex() ? Home::twin : Home::stack;
  if (isa<PtrToIntInst>(user)) return is_only_a_number(user) ? Home::twin : Home::stack;
  if (const auto print = match<op::Printf>(&user))
    return use == print->arguments ? Home::printed : Home::stack;
  if (is<op::BulkLoad, op::BulkStore, op::CallRuntime>(&user) || is_math_on_memory(user))
    return Home::foreign;
  return rules_of(&user) != nullptr && !is<op::CheckedAtomic, op::WarpgroupProduct>(&user) ? Home::twin
                                                                                           : Home::stack;
}

Home home_of(AllocaInst& local) {
  Home home = size_of_object(local) ? Home::twin : Home::stack;
  SetVector<Instruction*> pointers;
  pointers.insert(&local);
  for (unsigned n = 0; n < pointers.size(); ++n)
    for (const Use& use : pointers[n]->uses()) {
      auto* user = cast<Instruction>(use.getUser());
      if (!isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(user))
        home = std::max(home, home_given(use));
      else if (pointers.insert(user) && isa<PHINode, SelectInst>(user) && objects_of(user).size() > 1)
        home = std::max(home, Home::stack);
    }
  return home;
}

}  // namespace

bool is_math_on_memory(const Instruction& instruction) {
  return callee_name(&instruction).starts_with("__nv_") &&
         any_of(cast<CallInst>(instruction).args(),
                [](const Value* each) { return each->getType()->isPointerTy(); });
}

Homes::Homes(Function& function, const Value* parameters) : parameters_(parameters) {
  for (AllocaInst* local : instructions_of<AllocaInst>(function)) locals_[local] = home_of(*local);
  std::vector<MemTransferInst*> long_copies = instructions_of<MemTransferInst>(function);
  erase_if(long_copies, [](const MemTransferInst* copy) {
    return constant_of(copy->getLength()).value_or(UINT64_MAX) <= longest_copy_to_twin;
  });
  for (bool changed = true; std::exchange(changed, false);)
    for (const MemTransferInst* copy : long_copies)
      for (const auto& [one, other] : {std::pair(copy->getRawDest(), copy->getRawSource()),
                                       std::pair(copy->getRawSource(), copy->getRawDest())})
        if (of(one) == Home::twin && of(other) != Home::twin && of(other) != Home::none) {
          locals_[local_at(one)] = Home::stack;
          changed = true;
        }
}

Home Homes::of(const Value* pointer) const {
  const SmallVector<const Value*> objects = objects_of(pointer);
  std::optional<Home> common;
  for (const Value* object : objects) {
    const auto* argument = dyn_cast<Argument>(object);
    const auto* variable = dyn_cast<GlobalVariable>(object);
    Home home = Home::memory;
    if (const auto* local = dyn_cast<AllocaInst>(object))
      home = locals_.lookup(local);
    else if (object == parameters_ || (variable != nullptr && is_literal(*variable)))
      home = Home::none;
    else if (argument != nullptr && argument->hasByValAttr())
      home = Home::stack;
    if (home == Home::stack) return home;
    common = common.value_or(home) == home ? home : Home::memory;
  }
  return common.value_or(Home::memory);
}

AllocaInst* Homes::local_at(const Value* pointer) {
  return const_cast<AllocaInst*>(cast<AllocaInst>(objects_of(pointer).front()));
}

}  // namespace warpsan::compiler
