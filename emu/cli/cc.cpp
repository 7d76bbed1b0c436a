#include "cli/cc.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/installation.h"
#include "cli/make_rules.h"
#include "cli/ranks/installed_mpi.h"
#include "cli/toolchain.h"

namespace warpsan {
namespace {

constexpr unsigned oldest_listed_arch = 75;

// Build systems recognise nvcc, and read its release, by the wording of the last two lines.
void print_version() {
  fmt::print("warpsan " WARPSAN_VERSION
             ", which compiles CUDA to run checked on the CPU, in the place of\n"
             "nvcc: NVIDIA (R) Cuda compiler driver\n"
             "Cuda compilation tools, release {0}.{1}, V{0}.{1}.{2}\n",
             cuda_major, cuda_minor, cuda_build);
}

// CMake learns the toolkit's layout from these lines, and finds the link command by the LIBRARIES in it.
void print_settings(const Build& build) {
  const Installation& own = installation();
  fmt::print(
      stderr,
      "#$ _HERE_={0}/bin\n#$ TOP={0}\n#$ INCLUDES=\"-I{1}\"\n#$ LIBRARIES={2}\n#$ TARGET=-arch compute_{3}\n",
      own.home.string(), own.include.string(), join_words({runtime_libraries().front()}), build.arch);
}

// Build systems choose their host flags by these answers. We take g++'s flags, so it is the one to answer.
int ask_host_compiler(const Build& build) {
  fs::path compiler = build.host_compiler.empty() ? "g++" : build.host_compiler;
  if (is_directory(compiler)) compiler /= "g++";
  if (build.host_compiler.empty() && !find_on_path(compiler)) compiler = llvm_tools() / "clang++";
  Words words{compiler};
  append(words, build.host_questions);
  return execute({words});
}

Words with_environment_flags(const Words& words) {
  Words all = split_words(environment("NVCC_PREPEND_FLAGS").value_or(""));
  append(all, words);
  append(all, split_words(environment("NVCC_APPEND_FLAGS").value_or("")));
  return all;
}

fs::path output_or(const Build& build, const fs::path& usual_name) {
  return build.output.empty() ? build.output_folder / usual_name : build.output;
}

fs::path object_name(const Input& source) { return source.file.filename().replace_extension(".o"); }

std::string rule_for(const Build& build, const fs::path& product, const Words& files) {
  const DependencyRequest& request = build.dependencies;
  return render_rule(request.target.empty() ? escape_for_make(product.native()) : request.target, files,
                     request.phony_targets);
}

void write_dependencies(const Build& build, const fs::path& product, const Words& files) {
  if (!build.dependencies.wanted || build.dry_run) return;
  const fs::path& named = build.dependencies.file;
  write_file(named.empty() ? fs::path(product).replace_extension(".d") : named,
             rule_for(build, product, files));
}

std::vector<Input> sources_of(const Build& build) {
  std::vector<Input> sources = build.inputs;
  std::erase_if(sources, [](const Input& input) { return input.language == Language::binary; });
  return sources;
}

// For the goals that make one file of each source.
void translate_each(const Build& build, const Toolchain& toolchain) {
  const std::vector<Input> sources = sources_of(build);
  if (sources.empty())
    throw UsageError(fmt::format("'{}' is not source (.cu, .cpp, .c); -x cu compiles it as CUDA",
                                 build.inputs.front().file.string()));
  if (sources.size() > 1 && !build.output.empty() && build.goal != Goal::list_dependencies)
    throw UsageError("-o names one file, but there are several sources");
  std::string rules;
  for (const Input& source : sources) {
    const fs::path object = output_or(build, object_name(source));
    if (build.goal == Goal::compile)
      write_dependencies(build, object, toolchain.compile(source, object));
    else if (build.goal == Goal::preprocess)
      write_dependencies(build, object,
                         toolchain.preprocess(source, build.output.empty() ? "-" : build.output));
    else
      rules += rule_for(build, build.output_folder / object_name(source),
                        toolchain.preprocess(source, "/dev/null"));
  }
  const fs::path& rules_file = build.dependencies.file.empty() ? build.output : build.dependencies.file;
  if (rules.empty() || rules_file.empty())
    fmt::print("{}", rules);
  else
    write_file(rules_file, rules);
}

// Device code is native code here, so the final link resolves it and this step has nothing to add.
void device_link(const Build& build, const Toolchain& toolchain) {
  const TemporaryFolder work;
  write_file(work / "empty.c", "typedef int nothing;\n");
  toolchain.compile({work / "empty.c", Language::c}, output_or(build, "a_dlink.o"));
}

void combine(const Build& build, const Toolchain& toolchain, const fs::path& output) {
  const TemporaryFolder work;
  Words objects(build.inputs.size());
  std::vector<Words> files(objects.size());
  run_in_parallel(objects.size(), build.verbose ? 1 : available_cores(), [&](std::size_t i) {
    const Input& input = build.inputs[i];
    const bool is_source = input.language != Language::binary;
    objects[i] = is_source ? work / fmt::format("{}-{}", i, object_name(input).string()) : input.file;
    if (is_source) files[i] = toolchain.compile(input, objects[i]);
  });
  if (build.goal == Goal::archive)
    toolchain.archive(objects, output);
  else
    toolchain.link(objects, output);
  Words all_files;
  for (const Words& some : files) append(all_files, some);
  write_dependencies(build, output, all_files);
}

int make(const Build& build) {
  if (build.verbose) print_settings(build);
  require_inputs(build);
  for (const Input& source : sources_of(build))
    if (std::error_code missing; equivalent(source.file, build.output, missing))
      throw UsageError(fmt::format("-o would overwrite the source '{}'", source.file.string()));

  const Toolchain toolchain(build);
  if (build.goal == Goal::device_link) {
    device_link(build, toolchain);
  } else if (build.goal == Goal::link || build.goal == Goal::archive) {
    const fs::path output = output_or(build, build.goal == Goal::link ? "a.out" : "a.a");
    combine(build, toolchain, output);
    if (build.runs && !build.dry_run) {
      Command command{{output}, absolute(output)};
      append(command.words, build.run_arguments);
      replace_process(command);
    }
  } else {
    translate_each(build, toolchain);
  }
  return 0;
}

}  // namespace

int cc(const Words& words) {
  Build build = read_nvcc_flags(with_environment_flags(words));
  if (const std::optional<InstalledMpi> mpi = InstalledMpi::behind(build.host_compiler))
    mpi->add_flags(build);
  switch (build.goal) {
    case Goal::version:
      print_version();
      return 0;
    case Goal::ask_host_compiler:
      return ask_host_compiler(build);
    case Goal::help:
      fmt::print(
          "usage: warpsan cc NVCC-ARGUMENTS\n\nTakes nvcc's flags, and builds a program that runs on the CPU "
          "with checks.\n"
          "That program takes warpsan's options from WARPSAN_OPTIONS.\n");
      return 0;
    case Goal::list_archs:
    case Goal::list_codes:
      for (const unsigned arch : known_archs())
        if (arch >= oldest_listed_arch)
          fmt::print("{}_{}\n", build.goal == Goal::list_archs ? "compute" : "sm", arch);
      return 0;
    default:
      return make(build);
  }
}

}  // namespace warpsan
