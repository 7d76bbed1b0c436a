#include "cli/host_flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <tuple>

#include "cli/cccl.h"
#include "cli/make_rules.h"

namespace warpsan {
namespace {

using Names = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view word, Names names) { return std::ranges::count(names, word) > 0; }

bool starts_with_one_of(std::string_view word, Names names) {
  return std::ranges::any_of(names, [&](std::string_view name) { return word.starts_with(name); });
}

// Each takes a value, attached or as the next word. None may start with an earlier one.
constexpr std::string_view with_value[] = {"-I",        "-D",      "-U",         "-L",          "-l",
                                           "-isystem",  "-iquote", "-idirafter", "-include",    "-imacros",
                                           "-Xlinker",  "-MF",     "-MT",        "-MQ",         "--sysroot",
                                           "-isysroot", "--param", "-B",         "-Xassembler", "-z"};

// What warpsan has of these is in its runtime; a call to the rest fails to link, by name.
bool is_nvidia_library(std::string_view name) {
  if (name.ends_with("_static")) name.remove_suffix(7);
  return is_one_of(name, {"cuda", "cudart", "cudadevrt", "culibos", "cublas", "cublasLt", "curand", "cufft",
                          "cusparse", "cusolver", "nvToolsExt", "nvrtc", "nvvm", "nvidia-ml", "nccl"});
}

bool changes_meaning(std::string_view flag) {
  flag.remove_prefix(flag.starts_with("-fno-") ? 5 : 2);
  return is_one_of(flag, {"exceptions", "rtti", "signed-char", "unsigned-char", "wrapv", "strict-aliasing",
                          "strict-overflow", "permissive", "short-enums", "short-wchar", "char8_t", "common",
                          "ms-extensions", "operator-names", "access-control", "builtin", "rounding-math",
                          "openmp-simd", "visibility-inlines-hidden"}) ||
         starts_with_one_of(flag, {"visibility=", "template-depth", "constexpr-depth=", "pack-struct"});
}

void read_standard(const std::string& name, Build& build) {
  if (name.find("++") == std::string::npos) {
    if (!starts_with_one_of(name, {"c8", "c9", "c1", "c2", "gnu"}))
      throw UsageError(fmt::format("-std takes a language standard such as c++17; got '{}'", name));
    build.c_standard = name;
  } else {
    build.standard = name.ends_with("++98") || name.ends_with("++03") ? "gnu++11" : name;
  }
}

unsigned optimization_level(const std::string& level) {
  if (is_one_of(level, {"", "g"})) return 1;
  if (is_one_of(level, {"s", "z", "fast"})) return 2;
  if (level.size() == 1 && level[0] >= '0' && level[0] <= '9') return std::min(level[0] - '0', 3);
  throw UsageError(fmt::format("-O takes a level from 0 to 3; got '{}'", level));
}

void read_flag_with_value(const std::string& flag, const std::string& value, Build& build) {
  if (flag == "-l") {
    if (value == "gomp")
      build.link_flags.emplace_back(
          "-l:libomp.so.5");  // It has GNU's entry points too, and one runtime must serve all.
    else if (!is_nvidia_library(value))
      build.link_flags.push_back(flag + value);
  } else if (is_one_of(flag, {"-L", "-Xlinker", "-z"})) {
    append(build.link_flags, {flag, value});
  } else if (flag == "-MF") {
    build.dependencies.file = value;
  } else if (flag == "-MT" || flag == "-MQ") {
    build.dependencies.target = flag == "-MT" ? value : escape_for_make(value);
  } else if (flag == "--sysroot" || flag == "-isysroot") {
    // Our runtime needs this machine's C library, so the root only adds what this machine lacks.
    append(build.source_flags, {"-idirafter", fs::path(value) / "usr/include"});
  } else if (is_one_of(flag, {"-I", "-isystem", "-iquote", "-idirafter"})) {
    if (has_nvidia_headers(value)) return;
    build.include_folders.emplace_back(value);
    if (flag == "-isystem") build.system_folders.emplace_back(value);
    append(build.source_flags, {flag, value});
  } else if (!is_one_of(flag, {"--param", "-B", "-Xassembler"})) {
    append(build.source_flags, {flag, value});
  }
}

// As under nvcc, a warning that is switched on concerns only host code.
void read_warning(const std::string& flag, Build& build) {
  build.host_flags.push_back(flag);
  if (flag.starts_with("-Wno-"))
    build.source_flags.push_back(flag);
  else  // nvcc takes its own pragmas out before the host compiler sees them.
    append(build.host_flags, {"-Wno-unknown-pragmas", "-Wno-cuda-compat"});
  // These groups are wider for clang than for g++.
  if (flag == "-Wall") build.host_flags.emplace_back("-Wno-missing-braces");
  if (flag == "-Wconversion") build.host_flags.emplace_back("-Wno-sign-conversion");
  if (flag == "-Wextra-semi") build.host_flags.emplace_back("-Wno-c++98-compat-extra-semi");
}

bool is_question(std::string_view flag) {
  return is_one_of(flag, {"--version", "-dumpversion", "-dumpfullversion", "-dumpmachine", "-dumpspecs"}) ||
         starts_with_one_of(flag, {"-print-", "--print-"});
}

void read_lone_flag(const std::string& flag, Build& build) {
  if (flag.starts_with("-std="))
    read_standard(flag.substr(5), build);
  else if (flag.starts_with("-O"))
    build.host_optimization = optimization_level(flag.substr(2));
  else if (flag.starts_with("-g"))
    build.host_debug_info = flag != "-g0";
  else if (flag == "-fopenmp" || flag.starts_with("-fopenmp="))
    build.openmp = true;
  else if (is_question(flag))
    build.host_questions.push_back(flag);
  else if (flag == "-MD" || flag == "-MMD")
    std::tie(build.dependencies.wanted, build.dependencies.with_system_headers) =
        std::pair(true, flag == "-MD");
  else if (flag == "-MP")
    build.dependencies.phony_targets = true;
  else if (flag == "-v")  // CMake reads the implicit folders of headers and libraries from what this prints.
    for (Words* flags : {&build.host_flags, &build.link_flags}) flags->push_back(flag);
  else if (flag == "-shared")
    build.shared = true;
  else if (flag.starts_with("-fsanitize=") && flag.find("thread") == std::string::npos)
    for (Words* flags : {&build.sanitizer_flags, &build.host_flags, &build.link_flags})
      flags->push_back(flag);
  else if (is_one_of(flag, {"--coverage", "-fprofile-arcs", "-ftest-coverage"}))
    build.coverage = true;
  else if (starts_with_one_of(flag, {"-Wl,", "-fsanitize="}) ||
           is_one_of(flag, {"-rdynamic", "-no-pie", "-pie"}))
    build.link_flags.push_back(flag);
  else if (flag.starts_with("-m") && flag != "-m64")
    build.host_flags.push_back(flag);
  else if (flag == "-w" || flag == "-pthread" || flag.starts_with("-Wp,") ||
           (flag.starts_with("-f") && changes_meaning(flag)))
    build.source_flags.push_back(flag);
  else if (flag.starts_with("-W") && !starts_with_one_of(flag, {"-Werror", "-Wa,"}))
    read_warning(flag, build);
  else if (!starts_with_one_of(
               flag, {"-f", "-W", "-m64", "-pedantic", "-static-lib", "-specs=", "--gcc-toolchain="}) &&
           !is_one_of(flag, {"-pipe", "-ansi", "-pg", "-s", "-stdlib=libstdc++", "-no-canonical-prefixes"}))
    throw UsageError(fmt::format("unknown option '{}' for the host compiler", flag));
}

}  // namespace

bool needs_value(std::string_view flag) { return std::ranges::count(with_value, flag) > 0; }

void read_host_flags(const Words& words, Build& build) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    const auto* flag =
        std::ranges::find_if(with_value, [&](std::string_view name) { return word->starts_with(name); });
    if (flag == std::end(with_value))
      read_lone_flag(*word, build);
    else if (word->size() > flag->size())  // --sysroot=DIR has one more character than -IDIR.
      read_flag_with_value(std::string(*flag), word->substr(flag->size() + (flag->starts_with("--") ? 1 : 0)),
                           build);
    else if (++word != words.end())
      read_flag_with_value(std::string(*flag), *word, build);
    else
      throw UsageError(fmt::format("{} needs a value", *flag));
  }
}

}  // namespace warpsan
