#include "compiler/ir/source_map.h"

#include <llvm/Demangle/Demangle.h>

#include <cstdlib>
#include <filesystem>

#include "compiler/llvm_versions.h"

#include "compiler/ir/readable_names.h"

namespace warpsan::compiler {
namespace {

namespace fs = std::filesystem;

std::string resolved(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(path, ignored).string();
}

// As the user wrote it, where it is relative to the folder that the compiler ran in.
std::string display_path(const DIScope& scope, const DISubprogram& function) {
  const bool from_here =
      function.getUnit() != nullptr && function.getUnit()->getDirectory() == scope.getDirectory();
  const fs::path name = scope.getFilename().str();
  return (from_here ? name : scope.getDirectory().str() / name).lexically_normal().string();
}

std::string demangled_name(StringRef symbol, bool qualified) {
  ItaniumPartialDemangler demangler;
  // With -rdc, clang adds a mark of the file to static symbols.
  symbol = symbol.rsplit("__intern__").first.rsplit("__static__").first;
  const std::string mangled = symbol.take_until([](char c) { return c == '.'; }).str();
  // The demangler also takes types, and would make `double` of a variable `d`.
  if (!mangled.starts_with("_Z") || demangler.partialDemangle(mangled.c_str())) return mangled;
  const std::unique_ptr<char, decltype(&std::free)> text(
      qualified ? demangler.getFunctionName(nullptr, nullptr) : demangler.finishDemangle(nullptr, nullptr),
      &std::free);
  if (text == nullptr) return mangled;
  const StringRef name(text.get());
  return (qualified || !name.contains("::") ? name : name.rsplit("::").second).str();
}

}  // namespace

SourceMap::SourceMap(const Settings& settings) {
  for (const std::string& folder : settings.cccl_folders)
    folders_.emplace_back(resolved(folder) + "/", Owner::cccl);
  for (const std::string& folder : settings.library_folders)
    folders_.emplace_back(resolved(folder) + "/", Owner::library);
  for (const std::string& folder : settings.dependency_folders)
    folders_.emplace_back((resolved(folder) / fs::path()).string(), Owner::dependency);
}

SourceMap::Owner SourceMap::owner_of(const DIFile* file) {
  if (file == nullptr) return Owner::library;
  const auto [entry, is_new] = owners_.try_emplace(file, Owner::user);
  if (!is_new) return entry->second;
  const std::string path = resolved(fs::path(file->getDirectory().str()) / file->getFilename().str());
  const auto folder = find_if(folders_, [&](const auto& each) { return path.starts_with(each.first); });
  return folder == folders_.end() ? Owner::user : entry->second = folder->second;
}

const std::string& SourceMap::name_of(const DISubprogram& function) {
  const auto [entry, is_new] = function_names_.try_emplace(&function);
  if (is_new)
    entry->second =
        name_of_kernel(function.getLinkageName().empty() ? function.getName() : function.getLinkageName());
  return entry->second;
}

SourcePlace SourceMap::place_of(const DILocation* location) {
  SourcePlace place;
  std::optional<std::ptrdiff_t> first_own;  // The first frame that is not a dependency's.
  bool after_macro =
      false;  // The last frame was the macro's lambda, whose line stands for that of its caller.
  for (; location != nullptr; location = location->getInlinedAt()) {
    const DISubprogram& function = *location->getScope()->getSubprogram();
    const Owner owner = owner_of(location->getFile());
    if (function.getName().split('<').first == "warpsan_deliberate_race") {
      place.deliberate = true;
      after_macro = !place.frames.empty();
    } else if (std::exchange(after_macro, false)) {
      place.frames.back().function = name_of(function);
    } else if (owner <= Owner::dependency && location->getLine() != 0) {
      if (owner == Owner::user && !first_own) first_own = std::ssize(place.frames);
      place.frames.push_back({display_path(*location->getScope(), function), location->getLine(),
                              location->getColumn(), name_of(function)});
    } else if (owner > Owner::dependency && place.frames.empty()) {
      place.operation = function.getName().split('<').first;
      place.in_cccl |= owner == Owner::cccl;
    }
  }
  const auto own = place.frames.begin() + first_own.value_or(0);
  place.inside.assign(place.frames.begin(), own);
  place.frames.erase(place.frames.begin(), own);
  return place;
}

SourceLine SourceMap::line_of(const DISubprogram* function) {
  return is_users(function)
             ? SourceLine{display_path(*function, *function), function->getLine(), 1, name_of(*function)}
             : SourceLine{};
}

std::string SourceMap::name_of(Value* object, const DILocation* at) {
  if (const auto* global = dyn_cast<GlobalVariable>(object))
    return global->hasPrivateLinkage() ? "" : compiler::name_of(*global);
  while (at != nullptr && !is_users(at->getScope())) at = at->getInlinedAt();
  for (const DILocation* caller = at; caller != nullptr && is_dependency(at->getScope());
       caller = caller->getInlinedAt())
    if (owner_of(caller->getFile()) == Owner::user) at = caller;
  SmallVector<DbgVariableRecord*> records;
  findDbgUsers(object, records);
  // The records come in no fixed order, so take the variable that is declared first.
  const DILocalVariable* best = nullptr;
  const auto rank = [&](const DILocalVariable* variable) {
    const bool elsewhere =
        at == nullptr || variable->getScope()->getSubprogram() != at->getScope()->getSubprogram();
    return std::tuple(elsewhere, variable->getLine(), variable->getName());
  };
  for (DbgVariableRecord* record : records) {
    const DILocalVariable* variable = record->getVariable();
    const bool is_the_object =
        record->getExpression()->getNumElements() == 0 && record->isDbgDeclare() == isa<AllocaInst>(object);
    if (is_the_object && is_users(variable->getScope()) && (best == nullptr || rank(variable) < rank(best)))
      best = variable;
  }
  return best != nullptr ? best->getName().str() : "";
}

std::string name_of(const GlobalVariable& variable) { return demangled_name(variable.getName(), false); }

abi::Shape shape_of(const GlobalVariable& variable) {
  abi::Shape shape{};
  Type* type = variable.getValueType();
  for (std::uint64_t& extent : shape.extents) {
    if (!type->isArrayTy()) break;
    extent = std::max<std::uint64_t>(type->getArrayNumElements(), 1);
    type = type->getArrayElementType();
  }
  shape.element_size = type->isSized() ? variable.getDataLayout().getTypeAllocSize(type).getFixedValue() : 1;
  return shape;
}

std::string name_of_kernel(StringRef symbol) { return readable_name(demangled_name(symbol, true)); }

}  // namespace warpsan::compiler
