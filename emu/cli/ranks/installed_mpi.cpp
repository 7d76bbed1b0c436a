#include "cli/ranks/installed_mpi.h"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/host_flags.h"
#include "cli/installation.h"

namespace warpsan {
namespace {

// Links stay as they are: Open MPI's wrappers are one program, which looks at its name.
std::optional<fs::path> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos)
    return access(name.c_str(), X_OK) == 0 ? std::optional(fs::absolute(name)) : std::nullopt;
  for (const fs::path folder : split_at(environment("PATH").value_or(""), ':'))
    if (access((folder / name).c_str(), X_OK) == 0) return absolute(folder / name);
  return std::nullopt;
}

}  // namespace

// Debian keeps its MPIs apart by a suffix.
std::vector<InstalledMpi> InstalledMpi::candidates() {
  const std::optional<std::string> named = environment("WARPSAN_MPI");
  std::vector<InstalledMpi> found;
  for (const std::string& name : named ? Words{"mpicc." + *named, *named + "/bin/mpicc"}
                                       : Words{"mpicc", "mpicc.mpich", "mpicc.openmpi"})
    if (const std::optional<fs::path> wrapper = find_program(name)) found.push_back(InstalledMpi(*wrapper));
  if (!found.empty()) return found;
  throw UsageError(
      named ? fmt::format("WARPSAN_MPI is '{0}', but there is neither mpicc.{0} nor {0}/bin/mpicc", *named)
            : "--ranks needs MPICH or Open MPI, and there is no mpicc on PATH; Debian's package is "
              "libmpich-dev");
}

InstalledMpi InstalledMpi::find() { return candidates().front(); }

InstalledMpi InstalledMpi::for_program(const fs::path& program) {
  const TemporaryFolder work;
  execute({.words = {"ldd", program}, .output = work / "libraries", .errors = "/dev/null"});
  const std::string libraries = read_file(work / "libraries").value_or("");
  const bool needs_open_mpi = libraries.find("libopen-pal") != std::string::npos;
  if (libraries.find("libmpi") == std::string::npos)
    throw UsageError("--ranks needs a program that is linked with a shared MPI library, and this one is not");
  for (const InstalledMpi& mpi : candidates())
    if (mpi.is_open_mpi() == needs_open_mpi) return mpi;
  throw UsageError(fmt::format("the program is linked with {}; WARPSAN_MPI must name that one",
                               needs_open_mpi ? "Open MPI" : "MPICH"));
}

std::optional<InstalledMpi> InstalledMpi::behind(const std::string& compiler) {
  if (!fs::path(compiler).filename().native().starts_with("mpi") || fs::is_directory(compiler))
    return std::nullopt;
  const std::optional<fs::path> wrapper = find_program(compiler);
  if (!wrapper) throw UsageError(fmt::format("-ccbin names '{}', which is not installed", compiler));
  return InstalledMpi(*wrapper);
}

bool InstalledMpi::is_open_mpi() const { return canonical(wrapper_).filename() == "opal_wrapper"; }

void InstalledMpi::add_flags(Build& build) const {
  const TemporaryFolder work;
  if (execute({.words = {wrapper_, "-show"}, .output = work / "flags"}) != 0)
    throw UsageError(fmt::format("'{} -show' failed", wrapper_.string()));
  // Our <mpi-ext.h> stands in front of the library's.
  Words flags{"-isystem", installation().include};
  if (wrapper_.filename().native().starts_with("mpicc"))
    append(flags, {"-DOMPI_SKIP_MPICXX", "-DMPICH_SKIP_MPICXX"});
  for (const std::string& word : split_words(read_file(work / "flags").value_or(""))) {
    if (word.starts_with("-I"))
      append(flags, {"-isystem", word.substr(2)});
    else if (word.starts_with("-L") || word.starts_with("-l") || word.starts_with("-Wl,"))
      flags.push_back(word);
  }
  read_host_flags(flags, build);
}

Command InstalledMpi::mpirun(unsigned ranks, const Words& words, const fs::path& folder) const {
  const std::string count = std::to_string(ranks);
  const fs::path launcher = wrapper_.parent_path() / ("mpirun" + wrapper_.extension().string());
  Command command{{launcher, "-n", count}};
  if (is_open_mpi()) {
    append(command.words, {"--host", "localhost:" + count, "--oversubscribe", "--bind-to", "none"});
    command.environment = {"OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,vader", "OMPI_MCA_oob_tcp_if_include=lo",
                           "OMPI_MCA_mpi_yield_when_idle=1", "OMPI_MCA_odls_base_sigkill_timeout=0",
                           "OMPI_MCA_orte_tmpdir_base=" + folder.string(),
                           "PRTE_MCA_prte_tmpdir_base=" + folder.string(),
                           // As in most containers.
                           "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"};
  } else {
    append(command.words, {"-launcher", "fork", "-hosts", "localhost", "-localhost", "localhost"});
  }
  command.environment.emplace_back("UCX_TLS=self,sm");
  append(command.words, words);
  return command;
}

std::optional<int> rank_from_mpirun() {
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMI_RANK"})
    if (const std::optional<std::string> rank = environment(name)) return std::stoi(*rank);
  return std::nullopt;
}

}  // namespace warpsan
