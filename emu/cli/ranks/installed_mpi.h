// The MPI that is installed here: how to compile against it, and how to start its ranks.
#pragma once

#include "cli/nvcc_flags.h"
#include "cli/process.h"

namespace warpsan {

class InstalledMpi {
 public:
  // The one that WARPSAN_MPI names, else that of `mpicc`. These throw UsageError if there is none.
  static InstalledMpi find();
  // The first that fits a program that is already built.
  static InstalledMpi for_program(const fs::path& program);
  // The one whose compiler wrapper this is; empty for any other compiler.
  static std::optional<InstalledMpi> behind(const std::string& compiler);

  [[nodiscard]] const fs::path& wrapper() const { return wrapper_; }
  void add_flags(Build& build) const;

  // Runs `words` on this machine alone, however few its cores. MPI keeps its own files in `folder`.
  [[nodiscard]] Command mpirun(unsigned ranks, const Words& words, const fs::path& folder) const;

 private:
  explicit InstalledMpi(fs::path wrapper) : wrapper_(std::move(wrapper)) {}

  static std::vector<InstalledMpi> candidates();
  [[nodiscard]] bool is_open_mpi() const;

  fs::path wrapper_;
};

// This process's rank, if an mpirun has started it.
std::optional<int> rank_from_mpirun();

}  // namespace warpsan
