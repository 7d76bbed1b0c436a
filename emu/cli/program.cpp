#include "cli/program.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "cli/installation.h"
#include "cli/script.h"
#include "cli/toolchain.h"

namespace warpsan {
namespace {

bool begins_with(const fs::path& file, std::string_view magic) {
  std::string start(magic.size(), '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
  return start == magic;
}

bool is_built_program(const Input& input) {
  const std::string extension = input.file.extension();
  return input.language == Language::binary && extension != ".o" && extension != ".obj" &&
         extension != ".so" && begins_with(input.file, "\177ELF") && access(input.file.c_str(), X_OK) == 0;
}

void require_linkable(const Input& input) {
  if (input.language != Language::binary || begins_with(input.file, "\177ELF") ||
      begins_with(input.file, "!<") || input.file.extension() == ".so")
    return;
  throw UsageError(
      fmt::format("'{}' is not source (.cu, .cpp, .c), an object, a library or a program; "
                  "-x cu compiles it as CUDA",
                  input.file.string()));
}

fs::path build_cached(const Build& build) {
  const Toolchain toolchain(build);
  const Cache cache;
  Words objects(build.inputs.size());
  run_in_parallel(objects.size(), available_cores(), [&](std::size_t i) {
    const Input& input = build.inputs[i];
    if (input.language == Language::binary) {
      objects[i] = input.file;
      return;
    }
    Recipe recipe{toolchain.digest_of_compile(input), build.include_folders,
                  [&](const fs::path& object) { return toolchain.compile(input, object); }};
    recipe.search_folders.push_back(input.file.parent_path());
    objects[i] = cache.get(recipe);
  });
  return cache.get({toolchain.digest_of_link(objects), {}, [&](const fs::path& program) {
                      return toolchain.link(objects, program);
                    }});
}

}  // namespace

Build read_flags_of_program(const Words& operands) {
  Build build = read_nvcc_flags(operands);
  if (build.goal != Goal::link || build.shared || build.dry_run || build.dependencies.wanted ||
      !build.output.empty())
    throw UsageError(
        "flags that choose what to write, such as -c, -o and -shared, are only for 'warpsan cc'");
  require_inputs(build);
  return build;
}

bool names_built_program(const Words& operands) {
  return operands.size() == 1 && !names_script(operands) &&
         is_built_program(read_flags_of_program(operands).inputs.front());
}

bool links_runtime(const fs::path& program) {
  const TemporaryFolder work;
  execute({.words = {"ldd", program}, .output = work / "libraries", .errors = "/dev/null"});
  return read_file(work / "libraries").value_or("").find("libwarpsan_runtime.so") != std::string::npos;
}

std::string name_for_program(const fs::path& source) {
  return fs::path(source.has_parent_path() ? source : "." / source).replace_extension();
}

Invocation Invocation::read(const Words& words) {
  const auto dashes = std::ranges::find(words, "--");
  Words ours = environment_options();
  ours.insert(ours.end(), words.begin(), dashes);
  ParsedOptions parsed = parse_options(ours);
  return {std::move(parsed.options), std::move(parsed.rest),
          Words(dashes + (dashes != words.end() ? 1 : 0), words.end())};
}

Program::Program(const Invocation& invocation) : operands_(join_words(invocation.operands)) {
  if (!names_script(invocation.operands)) {
    build_or_find(invocation);
  } else if (invocation.options.ranks != 0) {
    throw UsageError("--ranks is not for Python programs");
  } else {
    Words operands = invocation.operands;
    if (invocation.options.checks.none()) operands.emplace_back("--warpsan-no-checks");
    if (invocation.options.profile) operands.emplace_back("--warpsan-profile");
    command_ = command_for_script(operands);
  }
  append(command_.words, invocation.arguments);
  if (!invocation.arguments.empty()) operands_ += " -- " + join_words(invocation.arguments);
}

void Program::build_or_find(const Invocation& invocation) {
  Build build = read_flags_of_program(invocation.operands);
  build.checked &= invocation.options.checks.any();
  build.profile |= invocation.options.profile;
  build.changed_files = invocation.changed_files;

  const fs::path& first = build.inputs.front().file;
  if (is_built_program(build.inputs.front())) {
    if (invocation.operands.size() > 1)
      throw UsageError(fmt::format(
          "'{}' is already built, so it takes no flags or other files; its own arguments follow '--'",
          first.string()));
    command_.program = absolute(first);
    // Any other program would run without a finding, and so pass for clean.
    if (!links_runtime(command_.program))
      throw UsageError(fmt::format("'{}' was not built by 'warpsan cc'; give its sources, or build it again",
                                   command_.program.string()));
    if (invocation.options.ranks != 0) mpi_ = InstalledMpi::for_program(command_.program);
    command_.words = {first};
  } else {
    std::ranges::for_each(build.inputs, require_linkable);
    mpi_ = InstalledMpi::behind(build.host_compiler);
    if (!mpi_ && invocation.options.ranks != 0) mpi_ = InstalledMpi::find();
    if (mpi_) mpi_->add_flags(build);
    command_.program = build_cached(build);
    command_.words = {name_for_program(first)};
  }
  append(command_.words, build.run_arguments);
}

Command Program::command(const Options& options) const {
  Command command = command_;
  append(command.environment, {"WARPSAN_OPTIONS=" + join_words(to_words(options)),
                               "WARPSAN_REPLAY=" + operands_, fmt::format("{}=", root_variable)});
  // MPI libraries look for libcuda.so.1 too, and would send data by ways that warpsan does not model.
  if (!mpi_) {
    const std::optional<std::string> others = environment("LD_LIBRARY_PATH");
    command.environment.push_back(fmt::format(
        "LD_LIBRARY_PATH={}{}", (installation().home / "dlopen").string(), others ? ':' + *others : ""));
  }
  return command;
}

std::string Program::replay_line(const Options& options) const {
  return fmt::format("warpsan run {} {}", join_words(replay_words(options)), operands_);
}

}  // namespace warpsan
