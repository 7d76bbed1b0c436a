#include "runtime/modules/lowering.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "runtime/modules/own_command.h"

namespace warpsan {
namespace {

const abi::LoweredKernel& compile_and_open(const abi::DeferredCode& code, const abi::DeferredKernel& kernel,
                                           bool follows_loads) {
  // One object may be linked twice, or loaded again. The loader gives a new copy only for another file.
  static auto* const copies = new std::map<std::string, unsigned>;
  const unsigned copy = (*copies)[fmt::format("{} {} {}", code.digest, kernel.key, follows_loads)]++;

  Words words{"lower-kernel", fmt::format("{}-{}", code.digest, copy), kernel.key, runtime_library()};
  words.insert(words.end(), code.flags.begin(), code.flags.end());
  if (follows_loads) words.emplace_back("--follow-loads");
  std::string library = run_own_command(words, {code.bitcode.first, code.bitcode.count});
  if (!library.ends_with('\n')) throw std::runtime_error("the compiler failed");
  library.pop_back();
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  const void* lowered = handle != nullptr ? dlsym(handle, abi::lowered_kernel_symbol) : nullptr;
  if (lowered == nullptr) throw std::runtime_error(dlerror());
  return *static_cast<const abi::LoweredKernel*>(lowered);
}

}  // namespace

const abi::LoweredKernel& lower(const abi::DeferredCode& code, const abi::DeferredKernel& kernel,
                                bool follows_loads) {
  const abi::LoweredKernel& lowered = compile_and_open(code, kernel, follows_loads);
  for (const abi::Import& import : lowered.imports) {
    const auto* found =
        std::ranges::find(code.exports, std::string_view(import.symbol), &abi::Export::symbol);
    if (found == code.exports.end())
      throw std::runtime_error(fmt::format("its file has no variable `{}`", import.symbol));
    *import.address = *found->address;
  }
  return lowered;
}

}  // namespace warpsan
