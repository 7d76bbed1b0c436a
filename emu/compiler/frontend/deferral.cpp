#include "compiler/frontend/deferral.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/xxhash.h>
#include <utility>

#include "compiler/compile_error.h"
#include "compiler/limits.h"
#include "compiler/llvm_versions.h"

namespace warpsan::compiler {
namespace {

// In instructions, with every call inlined. A file below this is lowered in about half a second.
constexpr std::uint64_t large_device_code = 10000;

using Globals = SetVector<GlobalValue*>;

void add_globals_in(Value& value, Module& module, Globals& found) {
  if (auto* global = dyn_cast<GlobalValue>(&value)) {
    found.insert(global);
  } else if (auto* constant = dyn_cast<Constant>(&value)) {
    for (Value* part : constant->operand_values()) add_globals_in(*part, module, found);
  } else if (const auto* assembly = dyn_cast<InlineAsm>(&value)) {
    // PTX can name a symbol in its text.
    SmallVector<StringRef> words;
    SplitString(assembly->getAsmString(), words, " \t\r\n,;+-[]{}()");
    for (const StringRef word : words)
      if (GlobalValue* named = module.getNamedValue(word)) found.insert(named);
  }
}

// Those that its body or initial value names.
Globals named_by(GlobalValue& global) {
  Globals found;
  for (Value* part : global.operand_values()) add_globals_in(*part, *global.getParent(), found);
  if (auto* function = dyn_cast<Function>(&global))
    for (Instruction& instruction : instructions(*function))
      for (Value* operand : instruction.operand_values())
        add_globals_in(*operand, *global.getParent(), found);
  return found;
}

// Whether the address may get into memory. One that is only returned, passed on, compared and called, as when
// a template chooses a function, never leaves the thread.
bool may_be_stored(const Function& function) {
  SetVector<const Value*> copies;
  copies.insert(&function);
  for (unsigned n = 0; n < copies.size(); ++n)
    for (const Use& use : copies[n]->uses()) {
      const User* user = use.getUser();
      if (const auto* each = dyn_cast<CallInst>(user)) {
        if (each->isCallee(&use)) continue;
        const Function* callee = each->getCalledFunction();
        if (callee == nullptr || callee->isDeclaration() || callee->isVarArg()) return true;
        copies.insert(callee->getArg(each->getArgOperandNo(&use)));
      } else if (const auto* end = dyn_cast<ReturnInst>(user)) {
        if (end->getFunction()->hasAddressTaken()) return true;
        copies.insert(end->getFunction()->user_begin(), end->getFunction()->user_end());
      } else if (isa<PHINode, SelectInst>(user)) {
        copies.insert(user);
      } else if (!isa<ICmpInst>(user)) {
        return true;
      }
    }
  return false;
}

class Chooser {
 public:
  Chooser(Module& device, ArrayRef<Kernel> kernels, const Settings& settings) : settings_(settings) {
    for (Function& function : device) {
      function.removeDeadConstantUsers();
      if (!function.isDeclaration() && may_be_stored(function)) stored_.insert(&function);
    }
    // The address of a kernel tells the runtime which one to launch.
    for (const Kernel& kernel : kernels)
      if (!kernel.function->use_empty()) launched_.insert(kernel.function);
  }

  Globals reach_of(Function& kernel) {
    Globals reach;
    reach.insert(&kernel);
    for (unsigned n = 0; n < reach.size(); ++n) reach.set_union(summary_of(*reach[n]).named);
    return reach;
  }

  bool can_defer(Function& kernel, const Globals& reach) {
    std::uint64_t shared_bytes = 0;
    for (GlobalValue* global : reach) {
      const auto* variable = dyn_cast<GlobalVariable>(global);
      if (variable != nullptr && is_shared(*variable))
        shared_bytes += size_of_object(*variable).value_or(0);
      else if (global->isDeclaration() && global->getName().ends_with(device_suffix))
        return false;
      if (stored_.contains(global) || launched_.contains(global) ||
          ((!stored_.empty() || settings_.relocatable) && summary_of(*global).calls_through_pointer))
        return false;
    }
    return is_within_limits(shared_bytes, most_parameter_bytes_of(kernel), settings_);
  }

  // Counts no further than large_device_code.
  std::uint64_t inlined_size(Function& function) {
    if (const auto [known, is_new] = sizes_.try_emplace(&function, 0); !is_new) return known->second;
    std::uint64_t size = function.getInstructionCount();
    for (CallInst* each : instructions_of<CallInst>(function))
      if (Function* callee = each->getCalledFunction()) size += inlined_size(*callee);
    return sizes_[&function] = std::min(size, large_device_code);
  }

 private:
  struct Summary {
    Globals named;
    bool calls_through_pointer = false;
  };

  const Summary& summary_of(GlobalValue& global) {
    const auto [entry, is_new] = summaries_.try_emplace(&global);
    if (!is_new) return entry->second;
    entry->second.named = named_by(global);
    if (auto* function = dyn_cast<Function>(&global))
      entry->second.calls_through_pointer =
          any_of(instructions_of<CallInst>(*function), [](CallInst* each) { return each->isIndirectCall(); });
    return entry->second;
  }

  // With the most padding that each could need.
  static std::uint64_t most_parameter_bytes_of(Function& kernel) {
    const DataLayout& layout = kernel.getDataLayout();
    std::uint64_t bytes = 0;
    for (const Argument& argument : kernel.args()) {
      Type* held = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
      bytes += layout.getTypeAllocSize(held) +
               std::max(argument.getParamAlign().valueOrOne(), layout.getABITypeAlign(held)).value();
    }
    return bytes;
  }

  const Settings& settings_;
  DenseSet<const GlobalValue*> stored_;
  DenseSet<const GlobalValue*> launched_;
  std::map<const GlobalValue*, Summary> summaries_;
  DenseMap<const Function*, std::uint64_t> sizes_;
};

void require_read(Error error) {
  if (error) throw CompileError("error: cannot read the device code: " + toString(std::move(error)) + "\n");
}

}  // namespace

Deferred defer_kernels(Module& device, std::vector<Kernel>& kernels, const Settings& settings) {
  if (settings.debug || settings.device_bitcode.empty()) return {};
  Chooser chooser(device, kernels, settings);
  Deferred deferred;
  DenseSet<Function*> chosen;
  std::uint64_t size = 0;
  for (Kernel& kernel : kernels) {
    const Globals reach = chooser.reach_of(*kernel.function);
    if (!chooser.can_defer(*kernel.function, reach)) continue;
    kernel.can_be_lowered_again = true;
    chosen.insert(kernel.function);
    size += chooser.inlined_size(*kernel.function);
    deferred.symbols.push_back(kernel.symbol);
    for (GlobalValue* global : reach)
      if (auto* variable = dyn_cast<GlobalVariable>(global);
          variable != nullptr && is_named_literal(*variable))
        deferred.literals.insert(variable);
  }
  if (settings.lowering == Lowering::at_compile || settings.relocatable || settings.explains_engines ||
      (settings.lowering == Lowering::by_size && size < large_device_code)) {
    deferred.lowered_symbols = std::exchange(deferred.symbols, {});
    return deferred;
  }
  erase_if(kernels, [&](const Kernel& kernel) { return chosen.contains(kernel.function); });
  for (Function* kernel : chosen) kernel->eraseFromParent();
  return deferred;
}

std::string key_of_kernel(StringRef symbol) { return utohexstr(xxh3_64bits(symbol)); }

std::unique_ptr<Module> read_kernel(MemoryBufferRef bitcode, StringRef key, LLVMContext& context) {
  // As for an import, debug information is then read only as far as it is used.
  Expected<std::unique_ptr<Module>> read = getLazyBitcodeModule(bitcode, context, true, true);
  require_read(read.takeError());
  Module& device = **read;
  const auto kernel = find_if(device, [&](Function& each) { return key_of_kernel(each.getName()) == key; });
  if (kernel == device.end()) throw CompileError("error: the device code has no kernel " + key.str() + "\n");

  Globals reach;
  reach.insert(&*kernel);
  for (unsigned n = 0; n < reach.size(); ++n) {
    require_read(reach[n]->materialize());
    reach.set_union(named_by(*reach[n]));
  }
  for (Function& function : device)
    if (function.isMaterializable()) function.deleteBody();
  require_read(device.materializeAll());
  std::vector<GlobalValue*> others;
  for (GlobalValue& global : device.global_values())
    if (!reach.contains(&global)) others.push_back(&global);
  // A kernel whose address was taken in dead code is no longer one.
  upgrade_kernels(device);
  if (NamedMDNode* annotations = device.getNamedMetadata("nvvm.annotations")) annotations->eraseFromParent();
  for (Function& function : device)
    if (&function != &*kernel) function.setCallingConv(CallingConv::C);
  for (GlobalValue* global : others) {
    global->replaceAllUsesWith(Constant::getNullValue(global->getType()));
    global->eraseFromParent();
  }
  return std::move(*read);
}

}  // namespace warpsan::compiler
