// Finds the user's own lines and names in debug information.
//
// The toolkit's, the system's and CCCL's lines are never shown. A dependency, which is code in a folder that
// was named with -isystem, stands between: its lines count as the user's only where none of the user's own
// led to them.
#pragma once

#include "abi/module.h"
#include "check/exemptions/exemptions.h"
#include "compiler/llvm.h"
#include "compiler/settings.h"

namespace warpsan::compiler {

struct SourceLine {
  std::string file;  // Empty if unknown.
  unsigned line = 0;
  unsigned column = 0;
  std::string function{};

  auto operator<=>(const SourceLine&) const = default;
};

struct SourcePlace {
  std::vector<SourceLine> frames;  // Those in the user's files, innermost first.
  std::vector<SourceLine> inside;  // Those in a dependency that the first of `frames` leads to, likewise.
  std::string operation;           // The library function that the innermost one calls.
  bool in_cccl = false;
  bool deliberate = false;  // Inside WARPSAN_DELIBERATE_RACE.
};

class SourceMap {
 public:
  explicit SourceMap(const Settings& settings);

  SourcePlace place_of(const DILocation* location);
  // Its own kernels are told from CCCL's other code only at run time.
  check::Author author_of(const DILocation* location) {
    return place_of(location).in_cccl ? check::Author::cccl : check::Author::user;
  }
  SourceLine line_of(const DISubprogram* function);
  bool is_users(const DIScope* scope) {
    return scope != nullptr && owner_of(scope->getFile()) <= Owner::dependency;
  }
  bool is_dependency(const DIScope* scope) {
    return scope != nullptr && owner_of(scope->getFile()) == Owner::dependency;
  }
  // What the user's code calls this pointer or local array, preferably in the function of `at`.
  std::string name_of(Value* object, const DILocation* at);

 private:
  enum class Owner : std::uint8_t { user, dependency, library, cccl };

  Owner owner_of(const DIFile* file);
  const std::string& name_of(const DISubprogram& function);

  std::vector<std::pair<std::string, Owner>> folders_;
  DenseMap<const DIFile*, Owner> owners_;
  DenseMap<const DISubprogram*, std::string> function_names_;
};

std::string name_of(const GlobalVariable& variable);
abi::Shape shape_of(const GlobalVariable& variable);
// Demangled, without its return type and parameters.
std::string name_of_kernel(StringRef symbol);

}  // namespace warpsan::compiler
