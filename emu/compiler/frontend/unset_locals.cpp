#include "compiler/frontend/unset_locals.h"

#include "compiler/ir/operations.h"
#include "compiler/ir/variables.h"

namespace warpsan::compiler {
namespace {

constexpr std::uint64_t largest_followed = std::uint64_t{512} << 10;  // No thread has room for more.

// Whether the declaration has an initialiser that is done in one step.
bool is_set_at_once(AllocaInst& local, Instruction& first) {
  for (Instruction& each : make_range(first.getIterator(), first.getParent()->end())) {
    const auto is_local = [&](const Value* operand) { return operand->stripPointerCasts() == &local; };
    if (isa<AddrSpaceCastInst>(each) || none_of(each.operand_values(), is_local)) continue;
    if (const auto* store = dyn_cast<StoreInst>(&each))
      return is_local(store->getPointerOperand()) &&
             store->getValueOperand()->getType() == local.getAllocatedType();
    const auto* fill = dyn_cast<MemIntrinsic>(&each);
    return fill != nullptr && is_local(fill->getRawDest()) &&
           constant_of(fill->getLength()) == size_of_object(local);
  }
  return false;
}

void mark(AllocaInst& local, const DbgVariableRecord& declaration, Instruction& next) {
  IRBuilder<> builder(&next);
  LLVMContext& context = builder.getContext();
  const DILocation* place = declaration.getDebugLoc();
  // A debugger should not stop here.
  builder.SetCurrentDebugLocation(DILocation::get(context, 0, 0, place->getScope()));
  Type* type = local.getAllocatedType();
  CallInst* unset = create(builder, op::Unset{}, type->isAggregateType() ? builder.getInt8Ty() : type);
  unset->setDebugLoc(place);
  unset->setMetadata(op::Unset::variable,
                     MDNode::get(context, MDString::get(context, declaration.getVariable()->getName())));
  Instruction* birth = nullptr;
  if (type->isAggregateType())
    birth = builder.CreateMemSet(&local, unset, *size_of_object(local), local.getAlign());
  else
    birth = builder.CreateStore(unset, &local);
  birth->setMetadata(op::Unset::birth, MDNode::get(context, {}));
}

}  // namespace

void mark_unset_locals(Function& function, SourceMap& sources) {
  if (!sources.is_users(function.getSubprogram())) return;
  for (Instruction* next : instructions_of(function)) {
    SmallVector<DbgVariableRecord*> declarations;
    for (DbgVariableRecord& record : filterDbgVars(next->getDbgRecordRange()))
      if (record.isDbgDeclare() && !record.getVariable()->isParameter() &&
          !record.getVariable()->isArtificial())
        declarations.push_back(&record);
    for (const DbgVariableRecord* declaration : declarations) {
      auto* local = dyn_cast_or_null<AllocaInst>(declaration->getAddress());
      // A structured binding is declared as a part of a variable that has been set.
      if (local != nullptr && declaration->getExpression()->getNumElements() == 0 &&
          declaration->getVariable()->getSizeInBits() == 8 * size_of_object(*local).value_or(0) &&
          size_of_object(*local) <= largest_followed && !is_set_at_once(*local, *next))
        mark(*local, *declaration, *next);
    }
  }
}

}  // namespace warpsan::compiler
