#include "compiler/frontend/retarget.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/frontend/restricted.h"
#include "compiler/ir/operations.h"
#include "compiler/ir/variables.h"
#include "compiler/llvm_versions.h"

namespace warpsan::compiler {
namespace {

std::uint64_t launch_bound(const Function& kernel) {
  const Attribute bounds = kernel.getFnAttribute("nvvm.maxntid");
  if (!bounds.isValid()) return 0;
  std::uint64_t threads = 1;
  for (const StringRef extent : split(bounds.getValueAsString(), ',')) threads *= std::stoull(extent.str());
  return threads;
}

// __cluster_dims__ is an annotation, since clang's own attribute refuses what nvcc accepts.
DenseMap<const Value*, std::uint64_t> cluster_dimensions(const Module& device) {
  DenseMap<const Value*, std::uint64_t> found;
  const GlobalVariable* annotations = device.getNamedGlobal("llvm.global.annotations");
  if (annotations == nullptr) return found;
  for (const Value* each : annotations->getInitializer()->operand_values()) {
    const auto part = [&](unsigned n) { return cast<User>(each)->getOperand(n)->stripPointerCasts(); };
    if (StringRef text; !getConstantStringInfo(part(1), text) || text != "warpsan.cluster") continue;
    std::array<std::uint16_t, 4> extents{0, 0, 0, 1};
    if (const auto* arguments = dyn_cast<GlobalVariable>(part(4)))
      for (unsigned axis = 0; axis < 3; ++axis) {
        const Constant* given = arguments->getInitializer()->getAggregateElement(axis);
        extents[axis] = given != nullptr ? constant_of(given).value_or(1) : 1;
      }
    found[part(0)] = std::bit_cast<std::uint64_t>(extents);
  }
  return found;
}

void remove_promises(Function& function) {
  AttributeMask promises;
  for (const Attribute::AttrKind kind :
       {Attribute::NoAlias, Attribute::NonNull, Attribute::NoUndef, Attribute::Dereferenceable,
        Attribute::DereferenceableOrNull, Attribute::Writable})
    promises.addAttribute(kind);
  add_newer_promises(promises);
  const auto strip = [&](auto& target, unsigned parameters) {
    target.removeRetAttrs(promises);
    target.removeRetAttr(Attribute::Alignment);
    for (unsigned n = 0; n < parameters; ++n) {
      target.removeParamAttrs(n, promises);
      if (!target.getAttributes().hasParamAttr(n, Attribute::ByVal))
        target.removeParamAttr(n, Attribute::Alignment);
    }
    // A function that the user declared pure must still be checked, and a loop may spin for ever.
    target.setAttributes(target.getAttributes()
                             .removeFnAttributes(function.getContext())
                             .addFnAttribute(function.getContext(), Attribute::NoUnwind));
  };
  strip(function, function.arg_size());
  // A caller in another file may come from Numba, which does not widen a `short` argument.
  if (!function.isDeclaration())
    for (Argument& parameter : function.args())
      parameter.removeAttrs(AttributeMask().addAttribute(Attribute::SExt).addAttribute(Attribute::ZExt));
  for (CallInst* each : instructions_of<CallInst>(function))
    if (!isa<IntrinsicInst>(each) && !is<op::Unset>(each)) strip(*each, each->arg_size());
}

// A launch from device code copies its parameters at once, so they need no memory of the runtime's.
void localize_parameter_buffers(Module& device) {
  constexpr std::uint64_t most_parameter_bytes = 4096;
  Function* getter = device.getFunction("cudaGetParameterBuffer");
  if (getter == nullptr) return;
  for (User* user : make_early_inc_range(getter->users())) {
    auto* each = dyn_cast<CallInst>(user);
    if (each == nullptr) continue;
    const std::uint64_t bytes = constant_of(each->getArgOperand(1)).value_or(most_parameter_bytes);
    AllocaInst* buffer =
        add_local(*each->getFunction(), ArrayType::get(Type::getInt8Ty(device.getContext()), bytes));
    buffer->setAlignment(Align(64));
    each->replaceAllUsesWith(buffer);
    each->eraseFromParent();
  }
}

// With -rdc, clang renames a static variable once it sees host code use it. Kernels before that keep the old
// name.
void reunite_static_variables(Module& device) {
  std::vector<std::pair<GlobalVariable*, GlobalVariable*>> renamed;
  for (GlobalVariable& variable : device.globals())
    if (const auto [name, unit] = variable.getName().rsplit("__static__"); !unit.empty())
      if (GlobalVariable* old = device.getNamedGlobal(name)) renamed.emplace_back(old, &variable);
  for (const auto& [old, variable] : renamed) {
    old->replaceAllUsesWith(variable);
    old->eraseFromParent();
  }
}

void clamp_shift(BinaryOperator& shift) {
  Value* amount = shift.getOperand(1);
  const unsigned width = shift.getType()->getScalarSizeInBits();
  if (constant_of(amount).value_or(width) < width) return;
  IRBuilder<> builder(&shift);
  Value* last = ConstantInt::get(shift.getType(), width - 1);
  shift.setOperand(1, builder.CreateBinaryIntrinsic(Intrinsic::umin, amount, last));
  if (shift.getOpcode() != Instruction::AShr)
    shift.setOperand(0, builder.CreateSelect(builder.CreateICmpUGT(amount, last),
                                             Constant::getNullValue(shift.getType()), shift.getOperand(0)));
}

// Division by zero gives all ones, and the smallest number divided by -1 gives itself.
void guard_division(BinaryOperator& division) {
  Value* dividend = division.getOperand(0);
  Value* divisor = division.getOperand(1);
  if (const auto* known = dyn_cast<ConstantInt>(divisor);
      known != nullptr && !known->isZero() && !known->isMinusOne())
    return;
  IRBuilder<> builder(&division);
  Type* type = division.getType();
  Value* ones = Constant::getAllOnesValue(type);
  Value* by_zero = builder.CreateIsNull(divisor);
  Value* traps = by_zero;
  if (division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem) {
    Value* smallest = ConstantInt::get(type, APInt::getSignedMinValue(type->getScalarSizeInBits()));
    traps = builder.CreateOr(traps, builder.CreateAnd(builder.CreateICmpEQ(dividend, smallest),
                                                      builder.CreateICmpEQ(divisor, ones)));
  }
  Value* result = builder.CreateBinOp(division.getOpcode(), dividend,
                                      builder.CreateSelect(traps, ConstantInt::get(type, 1), divisor));
  division.replaceAllUsesWith(builder.CreateSelect(by_zero, ones, result));
  division.eraseFromParent();
}

// A GPU converts to 32 bits at least, and then drops the upper ones.
void saturate(CastInst& cast) {
  IRBuilder<> builder(&cast);
  Type* wide = cast.getType()->getWithNewBitWidth(std::max(32U, cast.getType()->getScalarSizeInBits()));
  const Intrinsic::ID conversion = isa<FPToSIInst>(cast) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat;
  cast.replaceAllUsesWith(
      builder.CreateTrunc(builder.CreateIntrinsic(wide, conversion, {cast.getOperand(0)}), cast.getType()));
  cast.eraseFromParent();
}

bool may_contract(const Value* value, unsigned opcode) {
  const auto* operation = dyn_cast<BinaryOperator>(value);
  return operation != nullptr && operation->getOpcode() == opcode && operation->hasAllowContract();
}

void fuse(BinaryOperator& sum) {
  for (const unsigned side : {0, 1}) {
    if (!may_contract(sum.getOperand(side), Instruction::FMul) || !sum.getOperand(side)->hasOneUse())
      continue;
    auto* product = cast<BinaryOperator>(sum.getOperand(side));
    IRBuilder<> builder(&sum);
    Value* factor = product->getOperand(0);
    Value* addend = sum.getOperand(1 - side);
    if (sum.getOpcode() == Instruction::FSub) {
      Value*& subtracted = side == 0 ? addend : factor;
      subtracted = builder.CreateFNeg(subtracted);
    }
    sum.replaceAllUsesWith(
        builder.CreateIntrinsic(sum.getType(), Intrinsic::fma, {factor, product->getOperand(1), addend}));
    sum.eraseFromParent();
    product->eraseFromParent();
    return;
  }
}

}  // namespace

bool is_provided(const GlobalValue& symbol) {
  const StringRef name = symbol.getName();
  return name.starts_with("llvm.") ||
         (symbol.isDeclaration() && (name.starts_with("__warpsan_") || name.starts_with("__nv_") ||
                                     names_operation(name) || name == "__cxa_pure_virtual"));
}

std::vector<Kernel> retarget(Module& device, const Module& host, const Settings& settings) {
  device.setTargetTriple(host.getTargetTriple());
  device.setDataLayout(host.getDataLayout());
  for (NamedMDNode& node : make_early_inc_range(device.named_metadata()))
    if (node.getName() != "llvm.dbg.cu") node.eraseFromParent();
  device.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  const auto clusters = cluster_dimensions(device);
  mark_managed_variables(device);
  localize_parameter_buffers(device);
  reunite_static_variables(device);
  for (const char* name : {"llvm.used", "llvm.compiler.used", "llvm.global.annotations"})
    if (GlobalVariable* list = device.getNamedGlobal(name)) list->eraseFromParent();

  std::vector<Kernel> kernels;
  for (Function& function : device) {
    if (function.getCallingConv() == CallingConv::PTX_Kernel && !function.isDeclaration())
      kernels.push_back(
          {&function, function.getName().str(), launch_bound(function), clusters.lookup(&function)});
    function.setCallingConv(CallingConv::C);
    if (function.isIntrinsic()) continue;
    note_restricted_parameters(function);
    const bool is_noinline = function.hasFnAttribute(Attribute::NoInline);
    remove_promises(function);
    if (is_noinline) function.addFnAttr(noinline_attribute);
  }
  for (GlobalValue& symbol : device.global_values()) {
    if (auto* object = dyn_cast<GlobalObject>(&symbol)) object->setComdat(nullptr);
    if (is_provided(symbol)) continue;
    symbol.setName(symbol.getName() + device_suffix);
    if (symbol.isDeclaration() || symbol.hasLocalLinkage()) continue;
    if (!settings.relocatable || symbol.hasAvailableExternallyLinkage())
      symbol.setLinkage(GlobalValue::InternalLinkage);
    else if (symbol.hasDefaultVisibility())
      symbol.setDSOLocal(false);
  }
  device.getComdatSymbolTable().clear();
  return kernels;
}

void define_behaviour(Function& function, const Settings& settings) {
  for (Instruction* instruction : instructions_of(function)) {
    if (settings.checked) instruction->dropPoisonGeneratingAnnotations();
    for (const unsigned kind : {LLVMContext::MD_invariant_load, LLVMContext::MD_noundef,
                                LLVMContext::MD_range, LLVMContext::MD_loop})
      instruction->setMetadata(kind, nullptr);
    if (instruction->isShift()) {
      clamp_shift(cast<BinaryOperator>(*instruction));
    } else if (instruction->isIntDivRem()) {
      guard_division(cast<BinaryOperator>(*instruction));
    } else if (isa<FPToSIInst, FPToUIInst>(instruction)) {
      saturate(cast<CastInst>(*instruction));
    } else if (isa<UnreachableInst>(instruction)) {
      IRBuilder<> builder(instruction);
      create(builder, op::Trap{});
    } else if (isa<AssumeInst>(instruction)) {
      instruction->eraseFromParent();
    }
  }
}

void give_entry(Kernel& kernel) {
  Function& old = *kernel.function;
  const DataLayout& layout = old.getDataLayout();
  IRBuilder<> builder(&old.getEntryBlock(), old.getEntryBlock().begin());
  auto* type = FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), builder.getPtrTy()}, false);
  Function& entry = *Function::Create(type, old.getLinkage(), "", old.getParent());
  entry.takeName(&old);
  entry.setDoesNotThrow();
  entry.addParamAttr(1, Attribute::NoAlias);
  entry.setSubprogram(old.getSubprogram());
  entry.splice(entry.end(), &old);

  std::uint64_t offset = 0;
  for (Argument& argument : old.args()) {
    Type* held = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
    const Align alignment = std::max(argument.getParamAlign().valueOrOne(), layout.getABITypeAlign(held));
    const std::uint64_t size = layout.getTypeAllocSize(held);
    offset = alignTo(offset, alignment);
    kernel.parameters.push_back({offset, size});
    Value* source = builder.CreateConstGEP1_64(builder.getInt8Ty(), entry.getArg(1), offset);
    if (argument.hasByValAttr()) {
      AllocaInst* copy = builder.CreateAlloca(held);
      copy->setAlignment(alignment);
      builder.CreateMemCpy(copy, alignment, source, Align(1), size);
      argument.replaceAllUsesWith(copy);
    } else {
      LoadInst* value = builder.CreateAlignedLoad(held, source, Align(1));
      if (is_restricted(argument))
        value->setMetadata(op::restricted_parameter, MDNode::get(old.getContext(), {}));
      argument.replaceAllUsesWith(value);
    }
    offset += size;
  }
  if (offset > 0) entry.addDereferenceableParamAttr(1, offset);
  old.replaceAllUsesWith(&entry);
  old.eraseFromParent();
  kernel.function = &entry;
}

void settle_values(Function& function, const Settings& settings) {
  if (settings.fuse_multiply_add) {
    std::vector<BinaryOperator*> sums = instructions_of<BinaryOperator>(function);
    erase_if(sums, [](const Value* each) {
      return !may_contract(each, Instruction::FAdd) && !may_contract(each, Instruction::FSub);
    });
    for (BinaryOperator* sum : sums) fuse(*sum);
  }
  for (Instruction& instruction : instructions(function)) {
    // The result must not depend on what the back end would fuse for this processor.
    if (isa<FPMathOperator>(instruction)) instruction.setHasAllowContract(false);
    for (Use& operand : instruction.operands())
      if (isa<UndefValue>(operand)) operand.set(Constant::getNullValue(operand->getType()));
  }
}

}  // namespace warpsan::compiler
