#include "cli/host_flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>

#include "cli/cccl.h"

namespace warpsan {
namespace {

using Names = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view word, Names names) { return std::ranges::count(names, word) > 0; }

bool starts_with_one_of(std::string_view word, Names names) {
  return std::ranges::any_of(names, [&](std::string_view name) { return word.starts_with(name); });
}

// What warpsan has of these is in its runtime; a call to the rest fails to link, by name.
bool is_nvidia_library(std::string_view name) {
  if (name.ends_with("_static")) name.remove_suffix(7);
  return is_one_of(name, {"cuda", "cudart", "cudadevrt", "culibos", "cublas", "cublasLt", "curand", "cufft",
                          "cusparse", "cusolver", "nvToolsExt", "nvrtc", "nvidia-ml", "nccl"});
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
  } else if (flag == "-L" || flag == "-Xlinker") {
    append(build.link_flags, {flag, value});
  } else if (is_one_of(flag, {"-I", "-isystem", "-iquote", "-idirafter"})) {
    if (has_nvidia_headers(value)) return;
    build.include_folders.emplace_back(value);
    append(build.source_flags, {flag, value});
  } else {
    append(build.source_flags, {flag, value});
  }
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
  else if (flag == "-w" || flag == "-pthread" || (flag.starts_with("-f") && changes_meaning(flag)) ||
           (flag.starts_with("-W") && !starts_with_one_of(flag, {"-Werror", "-Wa,"})))
    build.source_flags.push_back(flag);
  else if (!starts_with_one_of(flag, {"-f", "-W", "-m64", "-pedantic", "-static-lib", "--param"}) &&
           !is_one_of(flag, {"-pipe", "-ansi", "-pg", "-s", "-v"}))
    throw UsageError(fmt::format("unknown option '{}' for the host compiler", flag));
}

}  // namespace

void read_host_flags(const Words& words, Build& build) {
  const Names with_value = {"-I",       "-D",      "-U",         "-L",       "-l",
                            "-isystem", "-iquote", "-idirafter", "-include", "-Xlinker"};
  for (auto word = words.begin(); word != words.end(); ++word) {
    const auto* flag =
        std::ranges::find_if(with_value, [&](std::string_view name) { return word->starts_with(name); });
    if (flag == with_value.end())
      read_lone_flag(*word, build);
    else if (word->size() > flag->size())
      read_flag_with_value(std::string(*flag), word->substr(flag->size()), build);
    else if (++word != words.end())
      read_flag_with_value(std::string(*flag), *word, build);
    else
      throw UsageError(fmt::format("{} needs a value", *flag));
  }
}

}  // namespace warpsan
