// Holds the analyses to the comments in kernels.cu.
#include <fstream>

#include "catch.h"
#include "compiler/analysis/intervals.h"
#include "compiler/compile.h"
#include "compiler/ir/operations.h"
#include "kernels.h"

namespace warpsan::compiler {
namespace {

const std::vector<std::string>& source_lines() {
  static const std::vector<std::string> lines = [] {
    std::vector<std::string> all(1);  // Lines count from 1.
    std::ifstream file(SOURCE_DIR "/tests/unit/compiler/kernels.cu");
    for (std::string line; std::getline(file, line);) all.push_back(line);
    return all;
  }();
  return lines;
}

// What follows `// key: ` in the comment above the kernel.
std::string expected(const CompiledKernel& kernel, const std::string& key) {
  for (unsigned line = kernel.where.line - 1; source_lines().at(line).starts_with("//"); --line)
    if (StringRef text = source_lines()[line]; text.consume_front("// " + key + ": ")) return text.str();
  return "";
}

std::set<std::string> words_of(StringRef text) {
  SmallVector<StringRef> words;
  text.split(words, ' ', -1, false);
  return {words.begin(), words.end()};
}

std::set<unsigned> lines_marked(const std::string& mark) {
  std::set<unsigned> lines;
  for (const auto& [number, text] : enumerate(source_lines()))
    if (text.ends_with("// <- " + mark)) lines.insert(number);
  return lines;
}

std::set<std::string> names_of(std::uint64_t traits) {
  using namespace abi::trait;
#define NAMED(trait) std::pair(trait, #trait)
  std::set<std::string> names;
  for (const auto& [trait, name] :
       {NAMED(communicates), NAMED(ordered_atomics), NAMED(spins), NAMED(barriers), NAMED(syncs_warps),
        NAMED(syncs_threads), NAMED(syncs_blocks), NAMED(observes_shared), NAMED(observes_global),
        NAMED(block_scopes), NAMED(writes_anywhere), NAMED(deep_stack), NAMED(launches), NAMED(common_shared),
        NAMED(waits_in_library), NAMED(fences_device), NAMED(fences_system)})
    if ((traits & trait) != 0) names.insert(name);
  return names;
}

TEST_CASE("each kernel has exactly its traits") {
  const Kernels kernels;
  REQUIRE(std::cmp_equal(kernels.code.kernels.size(), count_if(source_lines(), [](StringRef line) {
                           return line.starts_with("__global__");
                         })));
  for (const CompiledKernel& kernel : kernels.code.kernels) {
    INFO(kernel.kernel.symbol);
    CHECK(names_of(kernel.traits) == words_of(expected(kernel, "traits")));
  }
}

TEST_CASE("stores are traced to the parameters that they go through") {
  const Kernels kernels;
  for (const CompiledKernel& kernel : kernels.code.kernels) {
    INFO(kernel.kernel.symbol);
    std::set<std::string> written;
    for (const abi::PointerParameter& pointer : kernel.pointers)
      if ((pointer.uses & abi::access::writes) != 0) written.insert(std::to_string(pointer.offset));
    CHECK(written == words_of(expected(kernel, "writes")));
  }
}

TEST_CASE("only the reads of flags poll") {
  const Kernels kernels;
  std::set<unsigned> polling;
  for (const Site& site : kernels.code.sites.sites)
    if ((site.flags & abi::access::polls) != 0) polling.insert(site.frames.at(0).line);
  CHECK(polling == lines_marked("polls"));
}

TEST_CASE("a race check is skipped only where no write shares the interval") {
  const Kernels kernels;
  std::set<unsigned> skipped;
  for (const CompiledKernel& kernel : kernels.code.kernels) {
    mark_raceless_accesses(*kernel.kernel.function, kernel.traits);
    for (const auto& check : find_all<op::Check>(*kernel.kernel.function))
      if (check.access.has(abi::access::cannot_race))
        skipped.insert(check.instruction->getDebugLoc().getLine());
  }
  CHECK(skipped == lines_marked("cannot race"));
}

TEST_CASE("a kernel runs by warps only if its lanes stay together") {
  Kernels kernels;
  generate_code(*kernels.module, kernels.code, kernels.settings);
  for (const CompiledKernel& kernel : kernels.code.kernels) {
    INFO(kernel.kernel.symbol);
    const WarpCode& code = kernel.for_warps;
    const std::string for_warps = code.needs_whole_rows ? "rows" : "warps";
    CHECK((code.entry != nullptr ? for_warps : code.obstacle) == expected(kernel, "engine"));
  }
}

}  // namespace
}  // namespace warpsan::compiler
