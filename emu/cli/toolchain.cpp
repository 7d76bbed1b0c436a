#include "cli/toolchain.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <set>

#include "abi/processor.h"
#include "cli/diagnostics.h"
#include "cli/installation.h"
#include "cli/make_rules.h"
#include "report/text.h"

namespace warpsan {
namespace {

std::string clang() { return llvm_tools() / "clang++"; }

bool is_before_cxx17(std::string_view standard) {
  return standard.ends_with("11") || standard.ends_with("14") || standard.ends_with("0x") ||
         standard.ends_with("1y");
}

// The include paths of the environment, without NVIDIA's.
Words filtered_environment() {
  Words settings;
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
    const Words folders = split_at(environment(name).value_or(""), ':');
    if (std::ranges::none_of(folders, has_nvidia_headers)) continue;
    std::string kept = installation().include;
    for (const std::string& folder : folders)
      if (!has_nvidia_headers(folder)) kept += ':' + folder;
    settings.push_back(fmt::format("{}={}", name, kept));
  }
  return settings;
}

// The source of the precompiled header is /dev/null, whose times change.
Words prerequisites_in(const fs::path& file) {
  Words files = read_prerequisites(read_file(file).value_or(""));
  std::erase(files, "/dev/null");
  return files;
}

std::string time_of_lowering() {
  std::string when = environment("WARPSAN_LOWERING").value_or("by-size");
  if (when != "compile" && when != "launch" && when != "by-size")
    throw UsageError(fmt::format("WARPSAN_LOWERING is '{}'; it can be compile, launch or by-size", when));
  return when;
}

Words linker() {
  Words words{clang()};
  if (is_present(llvm_tools() / "ld.lld")) words.emplace_back("-fuse-ld=lld");
  return words;
}

// gcov's files lie beside an object that the user asked for, and else in the current folder.
Words coverage_flags(const Build& build, const Input& source, const fs::path& object) {
  fs::path file = absolute(build.goal == Goal::compile ? object : source.file.filename());
  return {"-Xclang", "-coverage-notes-file=" + file.replace_extension(".gcno").string(), "-Xclang",
          "-coverage-data-file=" + file.replace_extension(".gcda").string()};
}

}  // namespace

const Digest& tools_digest() {
  static const Digest digest = [] {
    const Installation& own = installation();
    Digest tools;
    for (const fs::path& file : {own.command, own.lower, fs::path(clang())}) tools.add_file(file);
    std::set<fs::path> libraries(fs::directory_iterator(own.libraries), {});
    libraries.erase(own.runtime);  // The link reads it.
    for (const fs::path& library : libraries) tools.add_file(library);
    for (const char* name :
         {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "CCC_OVERRIDE_OPTIONS"})
      tools.add(environment(name).value_or(""));
    return tools.add(std::to_string(abi::processor_level()));
  }();
  return digest;
}

Words runtime_libraries() { return {"-L" + installation().libraries.string(), "-lcudart_static"}; }

Toolchain::Toolchain(const Build& build)
    : build_(build), cccl_(find_cccl(is_before_cxx17(build.standard), build.include_folders)) {}

Words Toolchain::source_flags(const Input& source) const {
  Words words{"-std=" + (source.language == Language::c ? build_.c_standard : build_.standard), "-D__NVCC__",
              fmt::format("-D__CUDACC_VER_MAJOR__={}", cuda_major),
              fmt::format("-D__CUDACC_VER_MINOR__={}", cuda_minor),
              fmt::format("-D__CUDACC_VER_BUILD__={}", cuda_build), "-D__WARPSAN__",
              // What clang refuses or warns about, and nvcc and g++ accept.
              "-Wno-register", "-Wno-c++11-narrowing", "-Wno-vla-cxx-extension", "-Wno-writable-strings",
              "-Wno-deprecated-declarations", "-Wno-deprecated-attributes",
              "-Wno-reserved-user-defined-literal", "-Wno-missing-template-arg-list-after-template-kw",
              "-Wno-invalid-source-encoding", "-Wno-implicit-const-int-float-conversion",
              "-Wno-c++17-extensions", "-Wno-c++20-extensions", "-Wno-unknown-warning-option",
              "-Wno-unknown-cuda-version", "-Wno-invalid-constexpr", "-Qunused-arguments"};
  if (source.language == Language::c)
    append(words, {"-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int",
                   "-Wno-error=int-conversion", "-Wno-error=incompatible-pointer-types"});
  if (source.language == Language::cuda) {
    append(words, {"-D__CUDACC__", "-D__CUDACC_EXTENDED_LAMBDA__", "-D__CUDACC_RELAXED_CONSTEXPR__",
                   "-include", "cuda_runtime.h"});
    words.push_back(fmt::format("-D__CUDA_ARCH_LIST__={}0", build_.arch));
    if (build_.relocatable) words.emplace_back("-D__CUDACC_RDC__");
  }
  append(words, build_.source_flags);
  append(words, {"-Wno-unknown-pragmas", "-Wno-cuda-compat", "-isystem", installation().include});
  for (const fs::path& folder : cccl_.include_folders) append(words, {"-isystem", folder});
  return words;
}

Words Toolchain::front_end(const Input& source, Side side) const {
  // Optimisation waits until the checks are in, but -O2 has clang keep what it needs.
  Words words{clang(), "-fno-color-diagnostics"};
  append(words, build_.coverage && side == Side::host ? Words{"-O0", "-fprofile-update=atomic"}
                                                      : Words{"-O2", "-Xclang", "-disable-llvm-passes"});
  if (source.language == Language::cuda) {
    // The path keeps clang from adapting to a toolkit that happens to be installed.
    append(words,
           {"-x", "cuda", "-nocudainc", "-nocudalib", "--cuda-path=/dev/null", "--no-offload-new-driver",
            fmt::format("--cuda-gpu-arch=sm_{}", build_.arch), "-Xclang", "-target-sdk-version=12.0",
            "-cuid=" + Digest().add(absolute(source.file).native()).add(build_.source_flags).text()});
    words.push_back("-fplugin=" + (installation().libraries / "libwarpsan_dialect.so").string());
    if (build_.relocatable) words.emplace_back("-fgpu-rdc");
    // libcu++ declares such functions for overload resolution.
    if (std::string_view(WARPSAN_LLVM_MAJOR) == "19")
      append(words, {"-Xclang", "-fcuda-allow-variadic-functions"});
  } else {
    append(words, {"-x", source.language == Language::c ? "c" : "c++"});
  }
  // Both sides must agree, and on arm64 the host's `char` has no sign.
  if (std::is_unsigned_v<char>) words.emplace_back("-funsigned-char");
  append(words, source_flags(source));
  // Their cleanups would make a step jump to the ends of scopes.
  if (build_.device_debug) append(words, {"-Xclang", "-disable-lifetime-markers"});

  if (side == Side::device) {
    append(words, {"--cuda-device-only", "--cuda-feature=+ptx" WARPSAN_PTX_VERSION, "-g",
                   "--cuda-noopt-device-debug"});
    // With their arguments, the names of templates are most of the debug information. Only gdb reads those.
    if (!build_.device_debug) append(words, {"-Xclang", "-gsimple-template-names=simple"});
    if (build_.arch_suffix != 0)
      words.push_back(fmt::format("-D__CUDA_ARCH_FAMILY_SPECIFIC__={}0", build_.arch));
    if (build_.arch_suffix == 'a')
      append(words, {fmt::format("-D__CUDA_ARCH_SPECIFIC__={}0", build_.arch),
                     fmt::format("-D__CUDA_ARCH_FEAT_SM{}_ALL", build_.arch)});
    if (build_.openmp) words.emplace_back("-D_OPENMP=201511");
    return words;
  }
  // With any file as the GPU's binary, clang emits the calls that register kernels and variables.
  if (source.language == Language::cuda)
    append(words, {"--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/null"});
  // Programs that were tested with GCC count on signed overflow to wrap in loops where clang would not let
  // it.
  append(words,
         {"-fPIC", "-fwrapv", "-ffp-contract=off", build_.host_debug_info ? "-g" : "-gline-tables-only"});
  if (build_.openmp) words.emplace_back("-fopenmp");
  append(words, build_.host_flags);
  return words;
}

Words Toolchain::lowering() const {
  Words words{installation().lower, "--arch", std::to_string(build_.arch), "--host-opt",
              std::to_string(build_.host_optimization)};
  if (build_.arch_suffix == 'a') words.emplace_back("--arch-specific");
  if (build_.relocatable) words.emplace_back("--rdc");
  if (build_.device_debug) words.emplace_back("--device-debug");
  if (!build_.checked) words.emplace_back("--no-checks");
  if (build_.profile) words.emplace_back("--profile");
  if (!build_.fuses_multiply_add) words.emplace_back("--no-fmad");
  for (const fs::path& folder : {installation().include, llvm_tools().parent_path() / "lib",
                                 fs::path("/usr/include"), fs::path("/usr/lib/gcc")})
    append(words, {"--library-dir", folder});
  // A conda environment has its own C library.
  if (const auto prefix = conda_prefix())
    for (const char* system : {"x86_64-conda-linux-gnu", "aarch64-conda-linux-gnu"})
      append(words, {"--library-dir", *prefix / system});
  for (const fs::path& folder : cccl_.code_folders) append(words, {"--cccl-dir", absolute(folder)});
  for (const fs::path& folder : build_.system_folders) append(words, {"--dependency-dir", absolute(folder)});
  append(words, {"--lowering", time_of_lowering()});
  return words;
}

Words Toolchain::linking(const Words& objects) const {
  Words words = linker();
  if (build_.shared) words.emplace_back("-shared");
  append(words, objects);
  words.emplace_back("-Wl,--no-as-needed");
  append(words, runtime_libraries());
  append(words, build_.link_flags);
  if (build_.openmp) words.emplace_back("-fopenmp");
  if (build_.coverage) words.emplace_back("--coverage");
  append(words, {"-lpthread", "-ldl"});
  return words;
}

bool Toolchain::succeeds(const Command& command) const {
  if (build_.verbose) fmt::print(stderr, "#$ {}\n", join_words(command.words));
  if (build_.dry_run) return true;
  const int status = execute(command);
  if (status > 128)
    fmt::print(stderr, "warpsan: error: '{}' died of signal {}\n", command.words.front(), status - 128);
  return status == 0;
}

void Toolchain::run(const Words& words) const {
  if (!succeeds({words})) throw BuildFailed();
}

Words Toolchain::run_front_ends(const Input& source, const TemporaryFolder& work,
                                const std::function<Words(Side)>& finish) const {
  struct Result {
    bool succeeded = false;
    std::string messages;
    Words files;
  };
  std::vector<Result> results(source.language == Language::cuda ? 2 : 1);
  run_in_parallel(results.size(), results.size(), [&](std::size_t i) {
    const auto side = static_cast<Side>(i);
    const fs::path rules = work / fmt::format("{}.d", i);
    Command command{.words = front_end(source, side),
                    .environment = filtered_environment(),
                    .errors = work / fmt::format("{}.log", i)};
    if (TextStyle::for_stderr().colour) command.words.emplace_back("-fcolor-diagnostics");
    append(command.words,
           {build_.dependencies.with_system_headers ? "-MD" : "-MMD", "-MF", rules, "-MT", "object"});
    append(command.words, finish(side));
    command.words.push_back(source.file);
    // The plugin lists the words that nvcc does without, and supplies them in the next attempt.
    const fs::path missing_words = work / fmt::format("{}.words", i);
    command.environment.push_back("WARPSAN_MISSING_WORDS=" + missing_words.string());
    bool succeeded = succeeds(command);
    for (std::optional<std::string> tried; !succeeded && read_file(missing_words) != tried;) {
      tried = read_file(missing_words);
      succeeded = succeeds(command);
    }
    results[i] = {succeeded, read_file(command.errors).value_or(""), prerequisites_in(rules)};
  });

  Words messages, files;
  std::set<std::string> listed;
  for (const Result& result : results) {
    messages.push_back(result.messages);
    for (const std::string& file : result.files)
      if (listed.insert(file).second) files.push_back(file);
  }
  if (build_.changed_files.empty()) fmt::print(stderr, "{}", merge_diagnostics(messages));
  if (build_.changed_files.empty())
    fmt::print(stderr, "{}", cccl_.explain_missing_header(results.front().messages));
  if (!std::ranges::all_of(results, &Result::succeeded)) throw BuildFailed();
  return files;
}

// cuda_runtime.h is most of what a small file reads. It is compiled once for each set of flags.
Words Toolchain::precompiled_header(const Input& source, Side side) const {
  Command command{
      .words = front_end(source, side), .environment = filtered_environment(), .errors = "/dev/null"};
  Words& words = command.words;
  // The user's forced includes would be read twice.
  const auto is_forced = [](std::string_view word) {
    return word.starts_with("-include") || word.starts_with("-imacros");
  };
  if (source.language != Language::cuda || build_.dry_run || std::ranges::count_if(words, is_forced) > 1)
    return {};
  std::erase_if(words, [](std::string_view word) { return word.starts_with("-cuid="); });
  Digest digest = Digest(tools_digest()).add(words);
  if (!build_.include_folders.empty()) digest.add(fs::current_path().native());

  const auto build = [&](const fs::path& header) {
    const fs::path rules = header.parent_path() / "header.d";
    append(words, {"-MD", "-MF", rules, "-MT", "object", "-S", "-Xclang", "-emit-pch", "-Xclang",
                   "-fno-pch-timestamp", "-o", header, "/dev/null"});
    if (execute(command) != 0) throw BuildFailed();
    return prerequisites_in(rules);
  };
  try {
    return {"-include-pch", Cache().get({digest, build_.include_folders, build})};
  } catch (const BuildFailed&) {
    return {};  // The file itself will fail too, and show the messages.
  }
}

Command Toolchain::device_front_end(const Input& source) const {
  Command command{.words = front_end(source, Side::device), .environment = filtered_environment()};
  append(command.words, precompiled_header(source, Side::device));
  return command;
}

Words Toolchain::compile(const Input& source, const fs::path& object) const {
  const TemporaryFolder work;
  const auto bitcode = [&](Side side) { return work / (side == Side::host ? "host.bc" : "device.bc"); };
  Words changes;
  for (const auto& [file, text] : build_.changed_files) {
    const fs::path copy = work / std::to_string(changes.size());
    write_file(copy, text);
    append(changes, {"-Xclang", "-remap-file", "-Xclang", file + ";" + copy.string()});
  }
  Words files = run_front_ends(source, work, [&](Side side) {
    Words words = precompiled_header(source, side);
    append(words, changes);
    append(words, {"-emit-llvm", "-c", "-o", bitcode(side)});
    if (build_.coverage && side == Side::host) append(words, coverage_flags(build_, source, object));
    return words;
  });
  Words lower = lowering();
  if (source.language == Language::cuda) append(lower, {"--device", bitcode(Side::device)});
  const bool sanitizes = !build_.sanitizer_flags.empty();
  append(lower, {"--host", bitcode(Side::host), "-o", sanitizes ? work / "lowered.ll" : object});
  run(lower);
  if (sanitizes) {
    // Clang's own passes instrument the functions that its front end marked, which are the host's.
    Words finish{clang(), "-c", "-O2", "-fPIC", "-w", work / "lowered.ll", "-o", object};
    append(finish, build_.sanitizer_flags);
    run(finish);
  }
  return files;
}

Words Toolchain::preprocess(const Input& source, const fs::path& output) const {
  return run_front_ends(source, TemporaryFolder(), [&](Side side) {
    return Words{"-E", "-o", side == Side::host ? output : "/dev/null"};
  });
}

Words Toolchain::link(const Words& objects, const fs::path& output) const {
  const TemporaryFolder work;
  Words words = linking(objects);
  append(words, {"-Xlinker", "--dependency-file=" + (work / "link.d").string(), "-o", output});
  run(words);
  return prerequisites_in(work / "link.d");
}

void Toolchain::archive(const Words& objects, const fs::path& output) const {
  if (!build_.dry_run) remove(output);
  Words words{llvm_tools() / "llvm-ar", "rcs", output};
  append(words, objects);
  run(words);
}

Digest Toolchain::digest_of_compile(const Input& source) const {
  Digest digest = tools_digest();
  for (const auto& [file, text] : build_.changed_files) digest.add(file).add(text);
  return digest.add(fs::current_path().native())
      .add(source.file.native())
      .add(front_end(source, Side::host))
      .add(lowering());
}

Digest Toolchain::digest_of_link(const Words& objects) const {
  return Digest(tools_digest()).add(fs::current_path().native()).add(linking(objects));
}

int lower_kernel(const Words& words) {
  if (words.size() < 3) throw UsageError("'warpsan lower-kernel' is for warpsan's runtime to call");
  const auto build = [&](const fs::path& library) {
    const fs::path object = library.parent_path() / "kernel.o";
    Words lower{installation().lower, "--device", "-", "--kernel", words[1], "-o", object};
    lower.insert(lower.end(), words.begin() + 3, words.end());
    Words link = linker();
    append(link, {"-shared", "-nostartfiles", "-Wl,--as-needed", object, words[2], "-o", library});
    for (const Words& step : {lower, link})
      if (const int status = execute({step}); status != 0)
        throw UsageError(fmt::format("'{}' ended with status {}", step.front(), status));
    return Words{};
  };
  fmt::print("{}\n", Cache().get({Digest(tools_digest()).add(words), {}, build}).native());
  return 0;
}

}  // namespace warpsan
