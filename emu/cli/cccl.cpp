#include "cli/cccl.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cli/cache.h"
#include "cli/installation.h"

namespace warpsan {
namespace {

constexpr std::array parts{"cuda", "nv", "cub", "thrust"};

Cccl in_folders(const std::vector<fs::path>& folders) {
  Cccl cccl{folders, {}};
  for (const fs::path& folder : folders)
    for (const char* part : parts)
      if (is_present(folder / part)) cccl.code_folders.push_back(folder / part);
  return cccl;
}

Cccl systems_own() { return {{}, in_folders({"/usr/include", "/usr/local/include"}).code_folders}; }

// Where CCCL shares a folder with other headers, a folder of links shows only CCCL.
fs::path isolate(const fs::path& folder) {
  const fs::path view = cache_folder() / ("cccl-" + Digest().add(folder.native()).text());
  std::error_code made_by_another;
  create_directory(view, made_by_another);
  for (const char* part : parts) create_directory_symlink(folder / part, view / part, made_by_another);
  return view;
}

// `root` is a prefix, an include folder, or a checkout of CCCL's sources.
std::optional<Cccl> under(const fs::path& root) {
  if (is_present(root / "libcudacxx/include/cuda"))
    return in_folders({root / "libcudacxx/include", root / "cub", root / "thrust"});
  for (const char* include :
       {"include/cccl", "cccl", "targets/x86_64-linux/include/cccl", "targets/sbsa-linux/include/cccl",
        "targets/x86_64-linux/include", "targets/sbsa-linux/include", "include", "."}) {
    if (!is_present(root / include / "thrust/version.h") || !is_present(root / include / "cuda/std"))
      continue;
    const fs::path folder = canonical(root / include);
    if (folder == "/usr/include") return systems_own();
    return in_folders({folder.filename() == "cccl" ? folder : isolate(folder)});
  }
  return std::nullopt;
}

Cccl installed_copy(bool before_cxx17) {
  if (const auto named = environment("WARPSAN_CCCL")) {
    if (*named == "system") return systems_own();
    if (const auto cccl = under(fs::absolute(*named))) return *cccl;
    throw UsageError(
        fmt::format("WARPSAN_CCCL is '{}', which is neither 'system' nor a folder with CCCL", *named));
  }
  std::vector<fs::path> roots;
  if (const auto prefix = conda_prefix()) roots.push_back(*prefix);
  for (const char* variable : {"CONDA_PREFIX", "CUDA_HOME", "CUDA_PATH"})
    if (const auto root = environment(variable)) roots.emplace_back(*root);
  if (const auto nvcc = find_on_path("nvcc")) roots.push_back(nvcc->parent_path().parent_path());
  roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda"});
  for (const fs::path& root : roots)
    if (const auto cccl = under(root); cccl && !(before_cxx17 && cccl->is_version_3())) return *cccl;
  return systems_own();
}

}  // namespace

std::string Cccl::version() const {
  constexpr std::string_view definition = "define THRUST_VERSION ";
  for (const fs::path& folder : code_folders) {
    const std::string text = read_file(folder / "version.h").value_or("");
    const std::size_t at = text.find(definition);
    if (at == std::string::npos) continue;
    const long number = std::strtol(text.c_str() + at + definition.size(), nullptr, 10);
    return fmt::format("{}.{}.{}", number / 100000, number / 100 % 1000, number % 100);
  }
  return "";
}

std::string Cccl::explain_missing_header(const std::string& messages) const {
  const auto is_missing = [&](const char* part) {
    return messages.find(fmt::format("fatal error: '{}/", part)) != std::string::npos;
  };
  if (std::ranges::none_of(parts, is_missing)) return "";
  const std::string found = version();
  return fmt::format(
      "warpsan: note: that header would be part of CCCL (Thrust, CUB and libcu++), {}. For a newer one, {}\n",
      found.empty() ? "which is not installed" : "and the installed one is " + found, how_to_get_cccl);
}

Cccl find_cccl(bool before_cxx17, const std::vector<fs::path>& given_folders) {
  Cccl cccl = installed_copy(before_cxx17);
  for (const fs::path& folder : given_folders)
    for (const fs::path landmark : {"cuda/std/version", "nv/target", "cub/version.cuh", "thrust/version.h"})
      if (is_present(folder / landmark)) cccl.code_folders.push_back(folder / *landmark.begin());
  return cccl;
}

bool has_nvidia_headers(const fs::path& folder) {
  return is_present(folder / "crt/host_runtime.h") && is_present(folder / "cuda_runtime.h");
}

}  // namespace warpsan
