// Where warpsan's own files and its compiler are. Ours are found from the running program, so a prefix can
// move.
#pragma once

#include "cli/files.h"

namespace warpsan {

// The CUDA release that our headers and `warpsan cc` stand in for.
inline constexpr int cuda_major = 13, cuda_minor = 0, cuda_build = 0;

struct Installation {
  fs::path command;
  fs::path home = command.parent_path().parent_path() / "lib/warpsan";  // Laid out like a CUDA toolkit.
  fs::path include = home / "include";
  fs::path libraries = home / "lib";
  fs::path runtime = libraries / "libwarpsan_runtime.so";
  fs::path lower = home / "bin/warpsan-lower";
};

// Throws UsageError if it is incomplete.
const Installation& installation();

// The bin folder of the LLVM release that warpsan was built with; WARPSAN_LLVM names another copy of it.
const fs::path& llvm_tools();

// The conda environment that holds that LLVM, if one does.
std::optional<fs::path> conda_prefix();

enum class Links : bool { resolve, keep };

// The first program of this name on PATH.
std::optional<fs::path> find_on_path(const std::string& name, Links links = Links::resolve);

}  // namespace warpsan
