#include "cli/installation.h"

#include <fmt/core.h>
#include <unistd.h>

#include "model/words.h"

namespace warpsan {
namespace {

bool is_conda_environment(const fs::path& prefix) { return is_present(prefix / "conda-meta"); }

Installation find_installation() {
  Installation found{fs::read_symlink("/proc/self/exe")};
  for (const fs::path& part : {found.include, found.runtime, found.lower})
    if (!is_present(part))
      throw UsageError(fmt::format("this copy of warpsan is incomplete: '{}' is missing", part.string()));
  return found;
}

fs::path find_llvm_tools() {
  if (const auto named = environment("WARPSAN_LLVM")) {
    if (is_present(fs::path(*named) / "bin/clang++")) return fs::canonical(*named) / "bin";
    throw UsageError(fmt::format("WARPSAN_LLVM is '{}', which has no bin/clang++", *named));
  }
  // As in a conda environment, which may have moved since the build.
  if (const fs::path own = fs::read_symlink("/proc/self/exe").parent_path();
      is_conda_environment(own.parent_path()) && is_present(own / "clang-" WARPSAN_LLVM_MAJOR))
    return own;
  if (is_present(WARPSAN_LLVM_TOOLS "/clang++")) return WARPSAN_LLVM_TOOLS;
  if (const auto clang = find_on_path("clang++-" WARPSAN_LLVM_MAJOR)) return clang->parent_path();
  throw UsageError("clang " WARPSAN_LLVM_MAJOR
                   " is not installed; install it, or set WARPSAN_LLVM to its prefix");
}

}  // namespace

const Installation& installation() {
  static const Installation found = find_installation();
  return found;
}

const fs::path& llvm_tools() {
  static const fs::path found = find_llvm_tools();
  return found;
}

std::optional<fs::path> conda_prefix() {
  const fs::path prefix = llvm_tools().parent_path();
  return is_conda_environment(prefix) ? std::optional(prefix) : std::nullopt;
}

std::optional<fs::path> find_on_path(const std::string& name, Links links) {
  for (const fs::path folder : split_at(environment("PATH").value_or(""), ':'))
    if (access((folder / name).c_str(), X_OK) == 0 && !is_directory(folder / name))
      return links == Links::resolve ? canonical(folder / name) : absolute(folder / name);
  return std::nullopt;
}

}  // namespace warpsan
