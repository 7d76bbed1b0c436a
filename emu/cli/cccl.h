// Which installed copy of CCCL (libcu++, CUB and Thrust) programs are compiled against.
//
// Invariant: no other header of NVIDIA's gets onto the include path.
#pragma once

#include <vector>

#include "cli/files.h"

namespace warpsan {

struct Cccl {
  std::vector<fs::path> include_folders;  // None for the system's copy, which the compiler finds by itself.
  std::vector<fs::path> code_folders;     // What counts as CCCL's code in findings.

  // Such as "3.0.1"; empty if there is no CCCL.
  [[nodiscard]] std::string version() const;
  // That one needs C++17.
  [[nodiscard]] bool is_version_3() const { return version().starts_with("3."); }
  // A line to follow the compiler's messages, if they are about a header that a newer CCCL may have.
  [[nodiscard]] std::string explain_missing_header(const std::string& messages) const;
};

inline constexpr const char* how_to_get_cccl =
    "`conda install -c conda-forge cccl` in an active environment, or set WARPSAN_CCCL to a checkout of "
    "NVIDIA/cccl";

// WARPSAN_CCCL names a folder, or is "system". Otherwise: that of a conda environment or a CUDA toolkit, if
// it suits the language standard, and else the system's.
//
// A project may bring its own copy in `given_folders`. The compiler finds that first, and its code is CCCL's
// too.
Cccl find_cccl(bool before_cxx17, const std::vector<fs::path>& given_folders = {});

// Whether this is the include folder of NVIDIA's toolkit, whose headers would displace ours.
bool has_nvidia_headers(const fs::path& folder);

}  // namespace warpsan
