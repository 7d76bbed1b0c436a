#include "cli/nvrtc/options.h"
#include "cli/nvcc_flags.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpsan {
namespace {

using Text = const std::string&;

struct Reading {
  NvrtcOptions options{};
  std::string arch = "compute_75";
  bool is_for_link_time = false;
};

enum class Takes : std::uint8_t { nothing, value };

struct Option {
  std::string_view long_name;
  std::string_view short_name;
  Takes takes;
  void (*read)(Reading&, Text value) = nullptr;  // Null if it changes nothing here.
};

void define(Reading& reading, Text definition) {
  const std::size_t equals = definition.find('=');
  const std::string name = definition.substr(0, equals);
  reading.options.directives +=
      fmt::format("#undef {}\n#define {} {}\n", name.substr(0, name.find('(')), name,
                  equals == std::string::npos ? "1" : definition.substr(equals + 1));
}

void relocatable(Reading& reading, Text) { reading.options.image_flags.emplace_back("-rdc=true"); }

constexpr Takes nothing = Takes::nothing, value = Takes::value;

// clang-format off
constexpr Option known[] = {
    {"gpu-architecture", "arch", value, [](Reading& r, Text v) { r.arch = v; }},
    {"device-c", "dc", nothing, relocatable},
    {"relocatable-device-code", "rdc", value, [](Reading& r, Text v) { r.options.image_flags.push_back("-rdc=" + v); }},
    {"dlink-time-opt", "dlto", nothing, [](Reading& r, Text v) { relocatable(r, v); r.is_for_link_time = true; }},
    {"device-debug", "G", nothing, [](Reading& r, Text) { r.options.image_flags.emplace_back("-G"); }},
    {"fmad", "fmad", value, [](Reading& r, Text v) { r.options.image_flags.push_back("-fmad=" + v); }},
    {"std", "std", value, [](Reading& r, Text v) { r.options.source_flags.push_back("-std=" + (v == "c++03" ? "c++11" : v)); }},
    {"include-path", "I", value, [](Reading& r, Text v) { append(r.options.source_flags, {"-I", v}); }},
    {"disable-warnings", "w", nothing, [](Reading& r, Text) { r.options.source_flags.emplace_back("-w"); }},
    {"define-macro", "D", value, define},
    {"undefine-macro", "U", value, [](Reading& r, Text v) { r.options.directives += "#undef " + v + '\n'; }},
    {"pre-include", "include", value, [](Reading& r, Text v) { r.options.directives += "#include \"" + v + "\"\n"; }},
    {"no-source-include", "no-source-include", nothing, [](Reading& r, Text) { r.options.searches_beside_source = false; }},
    {"device-as-default-execution-space", "default-device", nothing,
     [](Reading& r, Text) { r.options.is_device_by_default = true; }},
    {"device-int128", "device-int128", nothing, [](Reading& r, Text) { define(r, "__CUDACC_RTC_INT128__"); }},

    // These allow results that are less exact, and ours stay exact.
    {"use_fast_math", "use_fast_math", nothing}, {"ftz", "ftz", value}, {"prec-div", "prec-div", value},
    {"prec-sqrt", "prec-sqrt", value},

    // These steer NVIDIA's own tools.
    {"device-w", "dw", nothing}, {"extensible-whole-program", "ewp", nothing}, {"generate-line-info", "lineinfo", nothing},
    {"dopt", "dopt", value}, {"Ofast-compile", "Ofc", value}, {"ptxas-options", "Xptxas", value},
    {"maxrregcount", "maxrregcount", value}, {"extra-device-vectorization", "extra-device-vectorization", nothing},
    {"modify-stack-limit", "modify-stack-limit", value}, {"gen-opt-lto", "gen-opt-lto", nothing},
    {"jump-table-density", "jtd", value}, {"device-stack-protector", "device-stack-protector", value},
    {"no-cache", "no-cache", nothing}, {"frandom-seed", "frandom-seed", value}, {"restrict", "restrict", nothing},
    {"builtin-move-forward", "builtin-move-forward", value}, {"builtin-initializer-list", "builtin-initializer-list", value},
    {"device-float128", "device-float128", nothing}, {"minimal", "minimal", nothing}, {"time", "time", value},
    {"split-compile", "split-compile", value}, {"fdevice-time-trace", "fdevice-time-trace", value},
    {"optimization-info", "opt-info", value}, {"version-ident", "dQ", value}, {"warning-as-error", "Werror", value},
    {"display-error-number", "err-no", nothing}, {"no-display-error-number", "no-err-no", nothing},
    {"diag-error", "diag-error", value}, {"diag-suppress", "diag-suppress", value}, {"diag-warn", "diag-warn", value},
    {"brief-diagnostics", "brief-diag", value}, {"Wreorder", "Wreorder", nothing},
    {"pch", "pch", nothing}, {"create-pch", "create-pch", value}, {"use-pch", "use-pch", value},
    {"pch-dir", "pch-dir", value}, {"pch-verbose", "pch-verbose", value}, {"pch-messages", "pch-messages", value},
    {"instantiate-templates-in-pch", "instantiate-templates-in-pch", value}};
// clang-format on

std::string trimmed(Text text) {
  const std::size_t first = text.find_first_not_of(" \t");
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

NvrtcOptions as_nvcc(const Words& words) {
  const Build build = read_nvcc_flags(words);
  NvrtcOptions options{.source_flags = words, .products = "PTX CUBIN", .is_nvcc = true};
  options.image_flags = {
      fmt::format("-arch=sm_{}{}", build.arch, build.arch_suffix != 0 ? std::string{build.arch_suffix} : ""),
      fmt::format("-rdc={}", build.relocatable), fmt::format("-fmad={}", build.fuses_multiply_add)};
  return options;
}

}  // namespace

// A value follows an equals sign or a space, or is the next word. That of -D, -I and -U may also follow at
// once.
NvrtcOptions read_nvrtc_options(const Words& words) {
  if (!words.empty() && words.front() == "--warpsan-nvcc") return as_nvcc({words.begin() + 1, words.end()});
  Reading reading;
  for (auto next = words.begin(); next != words.end();) {
    const std::string word = trimmed(*next++);
    if (word.empty()) continue;
    const bool is_joined = word.size() > 2 && word[0] == '-' &&
                           std::string_view("DIU").find(word[1]) != std::string_view::npos && word[2] != '=';
    const std::size_t end = is_joined ? 2 : std::min(word.find_first_of("= "), word.size());
    const std::string name = word.substr(0, end);
    const Option* option = std::ranges::find_if(known, [&](const Option& each) {
      return name == fmt::format("--{}", each.long_name) || name == fmt::format("-{}", each.short_name);
    });
    if (option == std::end(known)) throw UsageError(fmt::format("unknown option '{}'", word));
    std::string given = end < word.size() ? trimmed(word.substr(is_joined ? end : end + 1)) : "";
    if (option->takes == value && end == word.size()) {
      if (next == words.end()) throw UsageError(fmt::format("'{}' needs a value", word));
      given = *next++;
    }
    if (option->read != nullptr) option->read(reading, given);
  }
  NvrtcOptions& options = reading.options;
  options.image_flags.push_back("-arch=" + reading.arch);
  if (reading.is_for_link_time)
    options.products = "LTOIR";
  else if (reading.arch.starts_with("sm_"))
    options.products = "PTX CUBIN";
  return options;
}

}  // namespace warpsan
