// NVVM intrinsics are rewritten as the PTX that they stand for, so each operation has one translation.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

#include "compiler/frontend/nvvm_spellings.h"
#include "compiler/frontend/ptx/lowering.h"
#include "compiler/frontend/ptx/translator.h"
#include "ptx/parser.h"

namespace warpsan::compiler::from_ptx {
namespace {

constexpr llvm::StringLiteral nvvm_prefix = "llvm.nvvm.";
constexpr llvm::StringLiteral result_names = "dpqr";

std::optional<ptx::Body> find_ptx(const llvm::Function& intrinsic) {
  llvm::StringRef name = intrinsic.getName();
  if (!name.consume_front(nvvm_prefix)) return ptx::parse("trap;");
  for (const NvvmSpelling& spelling : nvvm_spellings()) {
    const llvm::Regex pattern(std::string("^") + spelling.intrinsic + '$');
    if (pattern.match(name)) return ptx::parse(pattern.sub(spelling.ptx, name));
  }
  return std::nullopt;
}

bool needs_lowering(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr) return instruction.isAtomic();
  const llvm::Intrinsic::ID id = callee->getIntrinsicID();
  return callee->getName().starts_with(nvvm_prefix) || id == llvm::Intrinsic::trap ||
         id == llvm::Intrinsic::debugtrap;
}

ptx::Type register_type(const llvm::Type& type) {
  if (type.isIntegerTy(1)) return ptx::pred;
  return type.isPointerTy() ? ptx::u64 : ptx::untyped(type.getPrimitiveSizeInBits());
}

// What `__nvvm_reflect` answers; 0 to any question that it does not know.
std::int64_t reflect(const llvm::CallInst& call) {
  llvm::StringRef question;
  llvm::getConstantStringInfo(call.getArgOperand(0)->stripPointerCasts(), question);
  if (question == "__CUDA_ARCH") {
    llvm::StringRef processor = call.getFunction()->getFnAttribute("target-cpu").getValueAsString();
    std::int64_t generation = 0;
    if (processor.consume_front("sm_")) processor.consumeInteger(10, generation);
    return generation * 10;
  }
  const auto* flushes =
      llvm::mdconst::extract_or_null<llvm::ConstantInt>(call.getModule()->getModuleFlag("nvvm-reflect-ftz"));
  return question == "__CUDA_FTZ" && flushes != nullptr ? flushes->getSExtValue() : 0;
}

Order order_of(llvm::AtomicOrdering ordering) {
  switch (ordering) {
    case llvm::AtomicOrdering::Acquire:
      return Order::acquire;
    case llvm::AtomicOrdering::Release:
      return Order::release;
    case llvm::AtomicOrdering::AcquireRelease:
      return Order::acq_rel;
    case llvm::AtomicOrdering::SequentiallyConsistent:
      return Order::seq_cst;
    default:
      return Order::relaxed;
  }
}

template <class Atomic>
Emitter::Ordering ordering_of(const Atomic& atomic, llvm::AtomicOrdering ordering) {
  llvm::SmallVector<llvm::StringRef> names;
  atomic.getContext().getSyncScopeNames(names);
  const llvm::StringRef name = names[atomic.getSyncScopeID()];
  Scope scope = Scope::system;
  if (name == "block" || name == "singlethread") scope = Scope::block;
  if (name == "cluster") scope = Scope::cluster;
  if (name == "device") scope = Scope::device;
  return {order_of(ordering), scope};
}

// Clang writes `__nvvm_atom_*_gen_*`, which is relaxed at device scope, as sequentially consistent at system
// scope. Taking that at its word would hide every missing fence around such an atomic.
template <class Atomic>
Emitter::Ordering update_ordering_of(const Atomic& atomic, llvm::AtomicOrdering ordering) {
  const Emitter::Ordering written = ordering_of(atomic, ordering);
  if (written.order == Order::seq_cst && written.scope == Scope::system)
    return {Order::relaxed, Scope::device};
  return written;
}

std::optional<AtomicOp> atomic_op(llvm::AtomicRMWInst::BinOp operation) {
  using Rmw = llvm::AtomicRMWInst;
  static const std::map<Rmw::BinOp, AtomicOp> ops = {{Rmw::Xchg, AtomicOp::exchange},
                                                     {Rmw::Add, AtomicOp::add},
                                                     {Rmw::Sub, AtomicOp::add},
                                                     {Rmw::FAdd, AtomicOp::add},
                                                     {Rmw::FSub, AtomicOp::add},
                                                     {Rmw::And, AtomicOp::bit_and},
                                                     {Rmw::Or, AtomicOp::bit_or},
                                                     {Rmw::Xor, AtomicOp::bit_xor},
                                                     {Rmw::Min, AtomicOp::min},
                                                     {Rmw::UMin, AtomicOp::min},
                                                     {Rmw::Max, AtomicOp::max},
                                                     {Rmw::UMax, AtomicOp::max},
                                                     {Rmw::UIncWrap, AtomicOp::wrap_increment},
                                                     {Rmw::UDecWrap, AtomicOp::wrap_decrement}};
  const auto found = ops.find(operation);
  if (found == ops.end()) return std::nullopt;
  return found->second;
}

ptx::Type operand_type(const llvm::AtomicRMWInst& update) {
  const llvm::Type* type = update.getType();
  const unsigned bits = type->getScalarSizeInBits();
  if (update.isFloatingPointOperation()) {
    const auto lanes = static_cast<unsigned>(type->getPrimitiveSizeInBits() / bits);
    return {type->getScalarType()->isBFloatTy() ? ptx::Kind::brain_float : ptx::Kind::ieee_float, bits,
            lanes};
  }
  const bool is_signed =
      update.getOperation() == llvm::AtomicRMWInst::Min || update.getOperation() == llvm::AtomicRMWInst::Max;
  return is_signed ? ptx::s32.with_bits(bits) : register_type(*type);
}

Value negated(const Value& value) {
  const ptx::Type type = value.type();
  if (!type.is_float()) return -value;
  Value bits = value.as(ptx::u64);
  for (unsigned lane = 1; lane <= type.lanes; ++lane)
    bits = bits ^ (std::uint64_t{1} << (lane * type.bits - 1));
  return bits.as(type);
}

class FunctionLowering {
 public:
  using Spellings = std::map<const llvm::Function*, std::optional<ptx::Body>>;

  FunctionLowering(llvm::Function& function, Spellings& spellings) : emit_(function), spellings_(spellings) {}

  void lower(llvm::Instruction& instruction) {
    emit_.move_before(instruction);
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const std::optional<Values> results = call != nullptr ? lower_call(*call) : lower_atomic(instruction);
    if (!results) {
      emit_.unsupported(call != nullptr
                            ? call->getCalledFunction()->getName().str()
                            : std::string("this kind of atomic `") + instruction.getOpcodeName() + '`');
    }
    emit_.replace_anchor(results.value_or(Values{}));
  }

 private:
  std::optional<Values> lower_call(llvm::CallInst& call) {
    const llvm::Function* callee = call.getCalledFunction();
    if (callee->getName() == "llvm.nvvm.reflect") return Values{emit_.constant(ptx::u32, reflect(call))};
    if (!spellings_.contains(callee)) spellings_[callee] = find_ptx(*callee);
    const std::optional<ptx::Body>& body = spellings_[callee];
    if (!body) return std::nullopt;

    std::map<std::string, Register> operands;
    for (const llvm::Use& argument : call.args()) {
      const Variable variable = emit_.declare(register_type(*argument->getType()));
      emit_.set(variable, emit_.bits_of(argument));
      const Origin origin = argument->getType()->isPointerTy() ? Origin::pointer : Origin::plain;
      operands['%' + std::to_string(argument.getOperandNo())] = {{variable}, origin};
    }
    std::vector<Variable> outputs;
    llvm::Type* result = call.getType();
    for (const llvm::Type* type : result->isStructTy() ? result->subtypes() : llvm::ArrayRef(result)) {
      if (type->isVoidTy()) continue;
      outputs.push_back(emit_.declare(register_type(*type)));
      if (outputs.size() > result_names.size()) return std::nullopt;
      operands[std::string(1, result_names[outputs.size() - 1])] = {{outputs.back()}};
    }

    Translator translator(emit_);
    translator.registers().bind(std::move(operands));
    try {
      translator.translate(*body);
    } catch (const ptx::Malformed&) {
      return std::nullopt;  // An overload that PTX has no spelling for.
    }
    Values results;
    for (const Variable& output : outputs) results.push_back(emit_.get(output));
    return results;
  }

  std::optional<Values> lower_atomic(llvm::Instruction& instruction) {
    if (auto* fence = llvm::dyn_cast<llvm::FenceInst>(&instruction)) {
      if (fence->getSyncScopeID() != llvm::SyncScope::SingleThread) {
        emit_.fence(ordering_of(*fence, fence->getOrdering()));
      }
      return Values{};
    }
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
      const Value zero = emit_.constant(register_type(*load->getType()), 0);
      const auto old = emit_.atomic(AtomicOp::load, emit_.bits_of(load->getPointerOperand()), zero,
                                    ordering_of(*load, load->getOrdering()));
      return old ? std::optional(Values{*old}) : std::nullopt;
    }
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      const auto old =
          emit_.atomic(AtomicOp::store, emit_.bits_of(store->getPointerOperand()),
                       emit_.bits_of(store->getValueOperand()), ordering_of(*store, store->getOrdering()));
      return old ? std::optional(Values{}) : std::nullopt;
    }
    if (auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
      const Value expected = emit_.bits_of(swap->getCompareOperand());
      const auto old = emit_.atomic(AtomicOp::compare_exchange, emit_.bits_of(swap->getPointerOperand()),
                                    emit_.bits_of(swap->getNewValOperand()),
                                    update_ordering_of(*swap, swap->getMergedOrdering()), expected);
      return old ? std::optional(Values{*old, *old == expected}) : std::nullopt;
    }
    return lower_update(llvm::cast<llvm::AtomicRMWInst>(instruction));
  }

  std::optional<Values> lower_update(llvm::AtomicRMWInst& update) {
    const auto operation = update.getOperation();
    const auto op = atomic_op(operation);
    if (!op) return std::nullopt;
    Value operand = emit_.bits_of(update.getValOperand()).as(operand_type(update));
    if (operation == llvm::AtomicRMWInst::Sub || operation == llvm::AtomicRMWInst::FSub)
      operand = negated(operand);
    const auto old = emit_.atomic(*op, emit_.bits_of(update.getPointerOperand()), operand,
                                  update_ordering_of(update, update.getOrdering()));
    return old ? std::optional(Values{*old}) : std::nullopt;
  }

  Emitter emit_;
  Spellings& spellings_;
};

}  // namespace

void lower_nvvm_intrinsics(llvm::Module& module) {
  FunctionLowering::Spellings spellings;
  for (llvm::Function& function : module) {
    std::vector<llvm::Instruction*> pending;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (needs_lowering(instruction)) pending.push_back(&instruction);
    }
    if (pending.empty()) continue;
    FunctionLowering lowering(function, spellings);
    for (llvm::Instruction* instruction : pending) lowering.lower(*instruction);
  }
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    if (function.getName().starts_with(nvvm_prefix) && function.use_empty()) function.eraseFromParent();
  }
}

}  // namespace warpsan::compiler::from_ptx
