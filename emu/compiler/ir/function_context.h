// What instrumented code needs in every function: its thread, its block, and numbers for its sites.
#pragma once

#include "abi/thread.h"
#include "compiler/ir/source_map.h"
#include "compiler/llvm.h"

namespace warpsan::compiler {

struct Site {
  std::vector<SourceLine> frames{};  // The user's line, then its callers.
  std::string operation{};
  std::string variable{};
  std::uint32_t flags = 0;
  std::uint32_t size = 0;
  std::uint64_t fields = 0;
  bool deliberate = false;

  auto operator<=>(const Site&) const = default;
};

// The sites of one module.
class SiteList {
 public:
  // `module` stands for the abi::Module until compiler/tables defines it.
  explicit SiteList(Module& device);

  // Equal sites share an index, unless they are `distinct`.
  std::uint32_t add(const Site& site, bool distinct);

  GlobalVariable* module;
  std::vector<Site> sites;

 private:
  std::map<Site, std::uint32_t> indices_;
};

class FunctionContext {
 public:
  // A kernel gets its thread as an argument. Other functions ask for it.
  FunctionContext(Function& function, bool is_kernel, SiteList& sites, SourceMap& sources);

  [[nodiscard]] Function& function() const { return function_; }
  [[nodiscard]] bool is_kernel() const { return is_kernel_; }
  [[nodiscard]] SourceMap& sources() const { return sources_; }
  [[nodiscard]] Value* thread() const { return thread_; }

  // Adds to a block that runs before the function's own code.
  IRBuilder<>& at_entry() { return entry_; }
  // These are loaded at the entry: they never change while a thread runs.
  Value* load_constant(Type* type, Value* base, std::uint64_t offset);
  Value* block_field(Type* type, std::uint64_t offset) { return load_constant(type, block_, offset); }
  Value* thread_field(IRBuilderBase& builder, std::uint64_t offset) const {
    return builder.CreatePtrAdd(thread_, builder.getInt64(offset));
  }

  // The site of an instruction, to be filled in further.
  Site describe(const Instruction& instruction);
  // The program-wide number of the site.
  Value* number(IRBuilderBase& builder, const Site& site, bool distinct = false);
  Value* number(IRBuilderBase& builder, const Instruction& instruction) {
    return number(builder, describe(instruction));
  }

 private:
  Function& function_;
  bool is_kernel_;
  SiteList& sites_;
  SourceMap& sources_;
  IRBuilder<> entry_;
  Value* thread_;
  Value* block_;
  Value* site_base_;
};

}  // namespace warpsan::compiler
