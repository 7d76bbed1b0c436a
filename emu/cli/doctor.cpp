#include "cli/doctor.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <functional>
#include <initializer_list>

#include "cli/cccl.h"
#include "cli/installation.h"
#include "cli/ranks/installed_mpi.h"

namespace warpsan {
namespace {

// The first line that it prints. Throws UsageError if it fails.
std::string answer_of(const Words& words) {
  const TemporaryFolder work;
  if (execute({.words = words, .output = work / "answer", .errors = "/dev/null"}) != 0)
    throw UsageError(fmt::format("'{}' does not work", words.front()));
  const std::string text = read_file(work / "answer").value_or("");
  return text.substr(0, text.find('\n'));
}

std::string find_llvm() {
  answer_of({installation().lower, "--version"});
  return fmt::format("{}, in {}", answer_of({llvm_tools() / "clang++", "-dumpversion"}),
                     llvm_tools().string());
}

std::string describe_cccl() {
  const Cccl cccl = find_cccl(false);
  if (cccl.version().empty()) throw UsageError("not installed");
  std::string text =
      fmt::format("{}, in {}", cccl.version(), cccl.code_folders.front().parent_path().string());
  if (!cccl.is_version_3()) text += fmt::format("; CUDA 13 has version 3. To get that: {}", how_to_get_cccl);
  return text;
}

std::string find_library(std::initializer_list<const char*> files) {
  for (const char* file : files)
    if (const link_map* found = nullptr; void* loaded = dlopen(file, RTLD_LAZY | RTLD_LOCAL)) {
      dlinfo(loaded, RTLD_DI_LINKMAP, static_cast<void*>(&found));
      return found->l_name;
    }
  throw UsageError(fmt::format("{} cannot be loaded", *files.begin()));
}

std::string find_gdb() {
  const std::string gdb = environment("WARPSAN_GDB").value_or("gdb");
  answer_of({gdb, "-nx", "-batch", "-ex", "python pass"});
  return answer_of({gdb, "--version"});
}

std::string find_python() {
  constexpr const char* script = R"(
import importlib.metadata, platform, sys
found = {each.name.lower().replace("_", "-"): each.version for each in importlib.metadata.distributions() if each.name}
names = ["torch", "triton", "numba-cuda", "pycuda", "cuda-core"]
print(platform.python_version(), "in " + sys.prefix, *(n + " " + found[n] if n in found else "no " + n for n in names), sep=", ")
)";
  return answer_of({"python3", "-c", script});
}

struct Need {
  const char* name;
  const char* purpose;
  std::string advice;
  std::function<std::string()> find;  // Throws UsageError if it is missing.
};

std::string install(const char* with_apt, const char* with_conda) {
  return fmt::format("`apt install {}` or `conda install -c conda-forge {}`", with_apt, with_conda);
}

// Returns whether it is there.
bool examine(const Need& need) {
  try {
    fmt::print("found    {:7} {}\n", need.name, need.find());
    return true;
  } catch (const UsageError& error) {
    fmt::print("missing  {:7} {}\n{:17}It is for {}. To get it: {}\n", need.name, error.what(), "",
               need.purpose, need.advice);
    return false;
  }
}

}  // namespace

int doctor() {
  const bool compiles = examine({"LLVM", "compiling any program",
                                 install("clang-" WARPSAN_LLVM_MAJOR " lld-" WARPSAN_LLVM_MAJOR,
                                         "clangxx=" WARPSAN_LLVM_MAJOR " lld=" WARPSAN_LLVM_MAJOR),
                                 find_llvm});
  const Need optional[] = {
      {"CCCL", "Thrust, CUB and libcu++", how_to_get_cccl, describe_cccl},
      {"MPI", "--ranks", install("mpich libmpich-dev", "mpich"),
       [] { return InstalledMpi::find().wrapper().string(); }},
      {"BLAS", "cuBLAS and cuSOLVER", install("libopenblas0-serial", "libopenblas"),
       [] { return find_library({"libopenblas.so.0", "libblas.so.3"}); }},
      {"FFTW", "cuFFT", install("libfftw3-double3", "fftw"), [] { return find_library({"libfftw3.so.3"}); }},
      {"gdb", "`warpsan debug`, and must have Python built in", install("gdb", "gdb"), find_gdb},
      {"Python", "PyTorch, Triton and Numba", "see docs/how-to/python.md", find_python}};
  for (const Need& need : optional) examine(need);
  return compiles ? 0 : UsageError::status;
}

}  // namespace warpsan
