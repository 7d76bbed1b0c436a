// What instrumenting a function needs: a block that runs before its own code, and sites for its operations.
//
// A site is an instruction that a finding can name. Compiled code knows it by a number.
#pragma once

#include "abi/thread.h"
#include "compiler/ir/source_map.h"
#include "compiler/llvm.h"

namespace warpsan::compiler {

struct Site {
  std::vector<SourceLine> frames{};  // The user's line, then its callers.
  std::vector<SourceLine> inside{};  // As in SourcePlace.
  std::string operation{};
  std::string variable{};
  std::uint32_t flags = 0;
  std::uint32_t size = 0;
  std::uint64_t fields = 0;
  std::uint64_t padding = 0;

  auto operator<=>(const Site&) const = default;
};

// The sites of one module.
class SiteList {
 public:
  // `module` stands for the abi::Module until compiler/tables defines it.
  explicit SiteList(Module& device);

  // Equal sites share an index, unless they are `distinct`.
  std::uint32_t add(const Site& site, bool distinct);

  // What to add to an index to get the number by which the whole program knows the site.
  Value* load_base(IRBuilderBase& builder) const;

  GlobalVariable* module;
  std::vector<Site> sites;

 private:
  std::map<Site, std::uint32_t> indices_;
};

class FunctionContext {
 public:
  FunctionContext(Function& function, bool is_kernel, SiteList& sites, SourceMap& sources);

  [[nodiscard]] Function& function() const { return function_; }
  [[nodiscard]] bool is_kernel() const { return is_kernel_; }
  [[nodiscard]] SourceMap& sources() const { return sources_; }
  [[nodiscard]] SiteList& sites() const { return sites_; }

  // Adds to a block that runs before the function's own code.
  IRBuilder<>& at_entry() { return entry_; }
  // A member of abi::Block that never changes while the block runs. It is read at the entry.
  Value* block_field(Type* type, std::uint64_t offset);

  // The site of an instruction, to be filled in further.
  Site describe(const Instruction& instruction);
  void set_site(CallInst* operation, const Site& site);
  // The number by which the whole program knows the site with this index. It is computed at the entry.
  Value* number_of_site(std::uint32_t index);

 private:
  Function& function_;
  bool is_kernel_;
  SiteList& sites_;
  SourceMap& sources_;
  IRBuilder<> entry_;
};

}  // namespace warpsan::compiler
