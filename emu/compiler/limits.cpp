#include "compiler/limits.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Support/FormatVariadic.h>

#include "compiler/compile_error.h"

namespace warpsan::compiler {
namespace {

constexpr std::uint64_t most_constant_bytes = 64 << 10;
constexpr std::uint64_t most_static_shared_bytes = 48 << 10;

std::uint64_t most_parameter_bytes(const Settings& settings) { return settings.arch >= 70 ? 32764 : 4096; }

const DIGlobalVariable* declaration_of(const GlobalVariable& variable) {
  SmallVector<DIGlobalVariableExpression*> all;
  variable.getDebugInfo(all);
  return all.empty() ? nullptr : all.front()->getVariable();
}

// Clang also puts `const __device__` variables in constant memory, where nvcc does not. So none that is const
// counts.
bool is_const(const DIType* type) {
  if (type == nullptr || type->getTag() == dwarf::DW_TAG_const_type) return type != nullptr;
  if (type->getTag() == dwarf::DW_TAG_array_type) return is_const(cast<DICompositeType>(type)->getBaseType());
  return type->getTag() == dwarf::DW_TAG_typedef && is_const(cast<DIDerivedType>(type)->getBaseType());
}

std::string excess(StringRef file, unsigned line, const Twine& who, std::uint64_t bytes, StringRef what,
                   std::uint64_t limit) {
  if (bytes <= limit) return "";
  return formatv("{0}:{1}: error: {2} has {3} bytes of {4}, and nvcc allows {5}\n", file, line, who.str(),
                 bytes, what, limit);
}

std::string check_constants(const DeviceCode& code) {
  std::uint64_t bytes = 0;
  for (const auto& [variable, descriptor] : code.variables.descriptors) {
    const DIGlobalVariable* declared = declaration_of(*variable);
    if (declared == nullptr || kind_of(*variable) != abi::VariableKind::constant ||
        is_const(declared->getType()))
      continue;
    bytes += size_of_object(*variable).value_or(0);
    if (bytes > most_constant_bytes)
      return excess(declared->getFilename(), declared->getLine(),
                    "with `" + declared->getName() + "`, the file", bytes, "constant memory",
                    most_constant_bytes);
  }
  return "";
}

// Our own headers use shared memory where NVIDIA's do not, as for large tiles of cooperative groups.
std::uint64_t users_shared_bytes(const KernelLayout& layout, SourceMap& sources) {
  std::uint64_t bytes = 0;
  for (const auto& [variable, offset] : layout.offsets)
    if (const DIGlobalVariable* declared = declaration_of(*variable);
        declared != nullptr && sources.is_users(declared->getFile()))
      bytes += size_of_object(*variable).value_or(0);
  return bytes;
}

}  // namespace

void check_limits(const DeviceCode& code, const Settings& settings, SourceMap& sources) {
  std::string errors = check_constants(code);
  for (const CompiledKernel& each : code.kernels) {
    const auto check = [&](std::uint64_t bytes, StringRef what, std::uint64_t limit) {
      errors += excess(each.where.file, each.where.line, "`" + name_of_kernel(each.kernel.symbol) + "`",
                       bytes, what, limit);
    };
    if (!settings.is_arch_specific)
      check(users_shared_bytes(each.layout, sources), "static shared memory", most_static_shared_bytes);
    for (const abi::Parameter& last : ArrayRef(each.kernel.parameters).take_back())
      check(last.offset + last.size, "parameters", most_parameter_bytes(settings));
  }
  if (!errors.empty()) throw CompileError(errors);
}

bool is_within_limits(std::uint64_t shared_bytes, std::uint64_t parameter_bytes, const Settings& settings) {
  return (settings.is_arch_specific || shared_bytes <= most_static_shared_bytes) &&
         parameter_bytes <= most_parameter_bytes(settings);
}

}  // namespace warpsan::compiler
