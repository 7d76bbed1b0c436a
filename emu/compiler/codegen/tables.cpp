#include "compiler/codegen/tables.h"

#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "abi/deferred.h"
#include "abi/processor.h"
#include "compiler/codegen/site_notes.h"
#include "compiler/frontend/deferral.h"
#include "compiler/host/host.h"
#include "compiler/ir/constants.h"
#include "compiler/llvm_versions.h"

namespace warpsan::compiler {
namespace {

// Before every constructor of the program and after every destructor: they may launch a kernel.
constexpr int registration_priority = 100;

void find_pointers(Constant& value, std::uint64_t offset, const DataLayout& layout,
                   std::vector<std::uint64_t>& offsets) {
  if (isa<GlobalVariable, ConstantExpr>(value) && layout.getTypeAllocSize(value.getType()) == 8)
    offsets.push_back(offset);
  if (!isa<ConstantAggregate>(value)) return;
  auto* members = dyn_cast<StructType>(value.getType());
  for (unsigned n = 0; n < value.getNumOperands(); ++n) {
    Constant& part = *value.getAggregateElement(n);
    const std::uint64_t inside = members != nullptr ? layout.getStructLayout(members)->getElementOffset(n)
                                                    : n * layout.getTypeAllocSize(part.getType());
    find_pointers(part, offset + inside, layout, offsets);
  }
}

class Tables {
 public:
  Tables(Module& module, DeviceCode& code)
      : module_(module), code_(code), make_(module), host_symbols_(take_registrations(module)) {}

  void emit(const Settings& settings) {
    std::vector<Constant*> variables;
    for (const auto& [variable, descriptor] : code_.variables.descriptors) {
      Constant* host = host_symbol(variable->getName());
      if (host != nullptr && kind_of(*variable) == abi::VariableKind::managed)
        redirect_managed_variable(*host, *descriptor);
      if (!variable->isDeclaration())
        variables.push_back(define(*descriptor, variable_row(*variable, host), variable->getLinkage()));
    }
    for (GlobalVariable* literal : code_.deferred.literals)
      if (!is_contained(code_.variables.literals, literal)) code_.variables.literals.push_back(literal);
    Constant* table = define_module(variables, settings);

    emit_site_notes(module_, code_.sites);
    appendToGlobalCtors(
        module_,
        make_.caller_of(WARPSAN_HOOK(__warpsan_register_level), {table, make_.word(abi::processor_level())}),
        registration_priority);
    appendToGlobalCtors(module_, make_.caller_of(WARPSAN_HOOK(__warpsan_register), {table}),
                        registration_priority);
    appendToGlobalDtors(module_, make_.caller_of(WARPSAN_HOOK(__warpsan_unregister), {table}),
                        registration_priority);
    if (!code_.deferred.symbols.empty() || !code_.deferred.lowered_symbols.empty())
      appendToGlobalCtors(module_,
                          make_.caller_of(WARPSAN_HOOK(__warpsan_register_deferred),
                                          {table, make_.pointer_to(deferred_row(settings))}),
                          registration_priority);
  }

  void emit_for_kernel(const Settings& settings) {
    std::vector<Constant*> imports;
    const auto import = [&](const GlobalVariable& variable, GlobalVariable& slot) {
      define(slot, make_.null(), GlobalValue::InternalLinkage);
      if (!slot.use_empty())
        imports.push_back(make_.row<abi::Import>({make_.text(variable.getName()), &slot}));
    };
    // Code reads no more of a descriptor than its first word.
    static_assert(offsetof(abi::Variable, address) == 0);
    for (const auto& [variable, descriptor] : code_.variables.descriptors) import(*variable, *descriptor);
    erase_if(code_.variables.literals, [&](GlobalVariable* literal) {
      if (!is_named_literal(*literal)) return false;
      import(*literal, reach_through_slot(*literal));
      return true;
    });
    Constant* contents = make_.row<abi::LoweredKernel>(
        {define_module({}, settings), table_of_notes(make_, code_.sites), make_.table(imports)});
    new GlobalVariable(module_, contents->getType(), true, GlobalValue::ExternalLinkage, contents,
                       abi::lowered_kernel_symbol);
  }

 private:
  Constant* define_module(ArrayRef<Constant*> variables, const Settings& settings) {
    std::vector<Constant*> common;
    for (const auto& [variable, descriptor] : code_.variables.common_shared)
      common.push_back(define(*descriptor, shared_row(*variable, 0), variable->getLinkage()));

    Constant* contents = make_.row<abi::Module>(
        {make_.word(abi::version), make_.word(settings.arch), make_.word(settings.checked ? 1 : 0),
         make_.word(0),
         make_.table(code_.sites.sites, [&](const Site& site) { return site_row(site, site.frames); }),
         make_.table(code_.kernels, [&](const CompiledKernel& kernel) { return kernel_row(kernel); }),
         make_.table(variables), make_.table(common),
         make_.table(code_.variables.literals,
                     [&](GlobalVariable* literal) {
                       return make_.row<abi::Literal>(
                           {make_.address(literal), make_.word(*size_of_object(*literal))});
                     }),
         make_.table(code_.functions_with_address,
                     [&](const auto& each) {
                       return make_.row<abi::Function>({each.first, make_.word(each.second)});
                     }),
         make_.word(code_.uses_device_runtime ? 1 : 0)});
    return define(*code_.sites.module, contents, GlobalValue::InternalLinkage);
  }

  Constant* deferred_row(const Settings& settings) {
    std::vector<Constant*> exports;
    for (const auto& [variable, descriptor] : code_.variables.descriptors)
      if (!variable->isDeclaration())
        exports.push_back(make_.row<abi::Export>({make_.text(variable->getName()), descriptor}));
    for (GlobalVariable* literal : code_.deferred.literals)
      exports.push_back(
          make_.row<abi::Export>({make_.text(literal->getName()), make_.pointer_to(make_.address(literal))}));
    const auto kernel_row = [&](const std::string& symbol) {
      return make_.row<abi::DeferredKernel>(
          {make_.address(host_symbol(symbol)), make_.text(symbol), make_.text(key_of_kernel(symbol))});
    };
    const StringRef bitcode = settings.device_bitcode;
    return make_.row<abi::DeferredCode>(
        {make_.text(utohexstr(xxh3_64bits(bitcode))),
         make_.row<abi::Table<char>>({make_.text(bitcode), make_.word(bitcode.size())}),
         make_.table(settings.flags, [&](const std::string& flag) { return make_.text(flag); }),
         make_.table(code_.deferred.symbols, kernel_row),
         make_.table(code_.deferred.lowered_symbols, kernel_row), make_.table(exports)});
  }

  // Makes the code load the literal's address from the variable that is returned.
  GlobalVariable& reach_through_slot(GlobalVariable& literal) {
    Type* pointer = make_.null()->getType();
    auto* slot = new GlobalVariable(module_, pointer, false, GlobalValue::InternalLinkage, make_.null());
    convertUsersOfConstantsToInstructions({&literal});
    DenseMap<Function*, Value*> loaded;
    for (Use& use : make_early_inc_range(literal.uses())) {
      auto* user = dyn_cast<Instruction>(use.getUser());
      if (user == nullptr) continue;
      Value*& address = loaded[user->getFunction()];
      if (address == nullptr) {
        BasicBlock& entry = user->getFunction()->getEntryBlock();
        IRBuilder<> builder(&entry, entry.begin());
        address =
            builder.CreateAddrSpaceCast(as_invariant(builder.CreateLoad(pointer, slot)), literal.getType());
      }
      use.set(address);
    }
    return *slot;
  }

  [[nodiscard]] Constant* host_symbol(StringRef device_name) const {
    device_name.consume_back(device_suffix);
    return host_symbols_.lookup(device_name);
  }

  Constant* define(GlobalVariable& declared, Constant* contents, GlobalValue::LinkageTypes linkage) {
    replace_initializer(declared, contents);
    declared.setAlignment(Align(8));
    declared.setLinkage(linkage);
    return &declared;
  }

  Constant* shape_row(const GlobalVariable& variable) {
    const abi::Shape shape = shape_of(variable);
    return make_.row<abi::Shape>({make_.word(shape.element_size), make_.word(shape.extents[0]),
                                  make_.word(shape.extents[1]), make_.word(shape.extents[2])});
  }

  Constant* shared_row(const GlobalVariable& variable, std::uint64_t offset) {
    return make_.row<abi::SharedVariable>(
        {make_.text(name_of(variable)), make_.word(size_of_object(variable).value_or(0)),
         make_.word(variable.getAlign().valueOrOne().value()), make_.word(offset), shape_row(variable)});
  }

  Constant* variable_row(GlobalVariable& variable, Constant* host) {
    std::vector<std::uint64_t> pointers;
    find_pointers(*variable.getInitializer(), 0, module_.getDataLayout(), pointers);
    StringRef symbol = variable.getName();
    symbol.consume_back(device_suffix);
    variable.setConstant(false);  // So that zeros take no room in the file.
    return make_.row<abi::Variable>(
        {make_.null(), make_.address(host), make_.text(name_of(variable)), make_.address(&variable),
         make_.word(*size_of_object(variable)), make_.word(variable.getAlign().valueOrOne().value()),
         make_.word(static_cast<std::uint64_t>(kind_of(variable))),
         make_.table(pointers, [&](std::uint64_t offset) { return make_.word(offset); }), shape_row(variable),
         make_.text(symbol)});
  }

  Constant* site_row(const Site& site, ArrayRef<SourceLine> frames) {
    Constant* caller = frames.size() > 1 ? make_.pointer_to(site_row({}, frames.drop_front())) : make_.null();
    return make_.row<abi::Site>({make_.location(frames.empty() ? SourceLine{} : frames.front()),
                                 make_.text(site.operation), make_.text(site.variable), caller,
                                 make_.halves(site.flags, site.size), make_.word(site.fields),
                                 make_.word(site.padding)});
  }

  Constant* kernel_row(const CompiledKernel& compiled) {
    const auto& [kernel, where, layout, pointers, local_bytes, traits, for_warps] = compiled;
    const std::uint64_t parameter_bytes =
        kernel.parameters.empty() ? 0 : kernel.parameters.back().offset + kernel.parameters.back().size;
    return make_.row<abi::Kernel>(
        {kernel.function,
         code_.sites.module,
         make_.address(host_symbol(kernel.symbol)),
         make_.text(kernel.symbol),
         make_.text(name_of_kernel(kernel.symbol)),
         make_.location(where),
         make_.table(kernel.parameters,
                     [&](const abi::Parameter& each) {
                       return make_.row<abi::Parameter>({make_.word(each.offset), make_.word(each.size)});
                     }),
         make_.word(parameter_bytes),
         make_.table(pointers,
                     [&](const abi::PointerParameter& each) {
                       return make_.row<abi::PointerParameter>(
                           {make_.word(each.offset), make_.word(each.uses)});
                     }),
         make_.table(layout.offsets, [&](const auto& each) { return shared_row(*each.first, each.second); }),
         make_.word(layout.static_bytes),
         make_.word(layout.dynamic_offset),
         layout.dynamic != nullptr ? make_.pointer_to(shared_row(*layout.dynamic, 0)) : make_.null(),
         make_.word(local_bytes),
         make_.word(kernel.max_threads),
         make_.word(kernel.cluster),
         make_.word(traits),
         make_.address(for_warps.entry),
         make_.word(for_warps.stack_bytes),
         make_.word(for_warps.needs_whole_rows ? 1 : 0),
         make_.table(for_warps.sites, [&](std::uint64_t site) { return make_.word(site); })});
  }

  Module& module_;
  DeviceCode& code_;
  Constants make_;
  StringMap<Constant*> host_symbols_;
};

}  // namespace

void emit_tables(Module& module, DeviceCode& code, const Settings& settings) {
  Tables(module, code).emit(settings);
}

void emit_kernel_tables(Module& module, DeviceCode& code, const Settings& settings) {
  Tables(module, code).emit_for_kernel(settings);
}

}  // namespace warpsan::compiler
