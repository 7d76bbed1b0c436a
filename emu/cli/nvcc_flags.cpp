#include "cli/nvcc_flags.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <deque>
#include <map>
#include <ranges>
#include <tuple>
#include <utility>

#include "cli/host_flags.h"

namespace warpsan {
namespace {

constexpr unsigned default_arch = 80;
constexpr int most_option_files = 100;

// The state of one pass over the words.
struct Reading {
  Build build;
  std::deque<std::string> words;
  std::map<unsigned, char> archs;  // With their suffixes.
  std::optional<Language> language;
  Words unfinished_host_flags;
  bool forwards_unknown = false;
  int option_files = 0;
};

using Text = const std::string&;

// Splits at commas, as nvcc does, but not at those that are escaped, quoted or in brackets.
Words list_items(Text list) {
  Words items(1);
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < list.size(); ++i) {
    const char c = list[i];
    if (c == '"') quoted = !quoted;
    if (!quoted) depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
    if (list.compare(i, 2, "\\,") == 0)
      items.back() += list[++i];
    else if (c == ',' && depth == 0 && !quoted)
      items.emplace_back();
    else
      items.back() += c;
  }
  std::erase(items, "");
  return items;
}

Words path_items(Text list) { return is_present(list) ? Words{list} : list_items(list); }

Words host_words(Text list) {
  Words words;
  for (Text word : split_words(list))
    append(words, word.starts_with("-W") && word[3] == ',' ? Words{word} : list_items(word));
  return words;
}

void read_arch(Reading& reading, Text name) {
  if (name == "native" || name == "all" || name == "all-major") {
    reading.archs.try_emplace(default_arch);
    return;
  }
  unsigned arch = 0;
  const bool has_prefix = name.starts_with("sm_") || name.starts_with("compute_") || name.starts_with("lto_");
  const std::string_view suffix =
      std::from_chars(name.data() + name.find('_') + 1, name.data() + name.size(), arch).ptr;
  // The first GPUs, which clang does not know, get the oldest architecture that has shuffles.
  if (arch >= 10 && arch <= 21) arch = 30;
  if (!has_prefix || !(suffix.empty() || suffix == "a" || suffix == "f") ||
      std::ranges::count(known_archs(), arch) == 0)
    throw UsageError(fmt::format("unknown GPU architecture '{}'; the default is sm_{}", name, default_arch));
  char& known = reading.archs[arch];
  if (!suffix.empty() && known != 'a') known = suffix.front();
}

void read_generate_code(Reading& reading, Text specification) {
  const std::size_t at = specification.find("arch=");
  if (at == std::string::npos)
    throw UsageError(fmt::format("-gencode takes arch=compute_NN,code=...; got '{}'", specification));
  std::string name = specification.substr(at + 5, specification.find(',', at) - at - 5);
  std::erase_if(name, [](char c) { return c == '"' || c == '\\'; });
  read_arch(reading, name);
}

void read_options_file(Reading& reading, Text file) {
  const auto text = read_file(file);
  if (!text) throw UsageError(fmt::format("cannot read the options file '{}'", file));
  if (++reading.option_files > most_option_files)
    throw UsageError(fmt::format("the options file '{}' includes itself", file));
  const Words words = split_words(*text);
  reading.words.insert(reading.words.begin(), words.begin(), words.end());
}

template <class T>
T choose(std::string_view flag, Text value, const std::map<std::string, T>& choices) {
  if (const auto found = choices.find(value); found != choices.end()) return found->second;
  std::string names;
  for (const auto& [name, choice] : choices) names += (names.empty() ? "" : ", ") + name;
  throw UsageError(fmt::format("{} takes one of {}; got '{}'", flag, names, value));
}

bool truth(std::string_view flag, Text value) {
  return choose<bool>(flag, value, {{"true", true}, {"false", false}});
}

void list_dependencies(Reading& reading, bool with_system_headers) {
  reading.build.dependencies.wanted = true;
  reading.build.dependencies.with_system_headers = with_system_headers;
}

// A flag's value may come in the next list: `-Xcompiler -MF -Xcompiler a.d`.
void read_compiler_options(Reading& reading, const Words& words) {
  Words& pending = reading.unfinished_host_flags;
  append(pending, words);
  if (!pending.empty() && !needs_value(pending.back()))
    read_host_flags(std::exchange(pending, {}), reading.build);
}

// Flags that the host compiler has too, with the same meaning, are read in one place.
void as_host_flags(Reading& reading, Text flag, const Words& values) {
  for (Text value : values) read_host_flags({flag, value}, reading.build);
}

enum class Takes : std::uint8_t { nothing, value };

struct Flag {
  std::string_view long_name;
  std::string_view short_name;
  Takes takes;
  void (*read)(Reading&, Text value) = nullptr;  // Null if it changes nothing here.
};

constexpr Takes nothing = Takes::nothing, value = Takes::value;

// clang-format off
constexpr Flag flags[] = {
    // What to make.
    {"link", "link", nothing},
    {"compile", "c", nothing, [](Reading& r, Text) { r.build.goal = Goal::compile; }},
    {"device-w", "dw", nothing, [](Reading& r, Text) { r.build.goal = Goal::compile; }},
    {"device-c", "dc", nothing, [](Reading& r, Text) { r.build.goal = Goal::compile; r.build.relocatable = true; }},
    {"device-link", "dlink", nothing, [](Reading& r, Text) { r.build.goal = Goal::device_link; }},
    {"lib", "lib", nothing, [](Reading& r, Text) { r.build.goal = Goal::archive; }},
    {"shared", "shared", nothing, [](Reading& r, Text) { r.build.shared = true; }},
    {"relocatable-link", "r", nothing, [](Reading&, Text) { throw UsageError("-r is not supported; compile with -c and join the objects with ld -r"); }},
    {"clean-targets", "clean", nothing, [](Reading&, Text) { throw UsageError("-clean is not supported; remove the outputs with rm"); }},
    {"preprocess", "E", nothing, [](Reading& r, Text) { r.build.goal = Goal::preprocess; }},
    {"run", "run", nothing, [](Reading& r, Text) { r.build.runs = true; }},
    {"run-args", "run-args", value, [](Reading& r, Text v) { append(r.build.run_arguments, list_items(v)); }},
    {"version", "V", nothing, [](Reading& r, Text) { r.build.goal = Goal::version; }},
    {"help", "h", nothing, [](Reading& r, Text) { r.build.goal = Goal::help; }},
    {"list-gpu-arch", "arch-ls", nothing, [](Reading& r, Text) { r.build.goal = Goal::list_archs; }},
    {"list-gpu-code", "code-ls", nothing, [](Reading& r, Text) { r.build.goal = Goal::list_codes; }},
    {"output-file", "o", value, [](Reading& r, Text v) { r.build.output = v; }},
    {"output-directory", "odir", value, [](Reading& r, Text v) { r.build.output_folder = v; }},
    {"verbose", "v", nothing, [](Reading& r, Text) { r.build.verbose = true; }},
    {"dryrun", "dryrun", nothing, [](Reading& r, Text) { r.build.verbose = r.build.dry_run = true; }},
    {"options-file", "optf", value, [](Reading& r, Text v) {
       const Words files = path_items(v);
       for (Text file : files | std::views::reverse) read_options_file(r, file);
     }},

    // Dependency files.
    {"generate-dependencies", "M", nothing,
     [](Reading& r, Text) { r.build.goal = Goal::list_dependencies; list_dependencies(r, true); }},
    {"generate-nonsystem-dependencies", "MM", nothing,
     [](Reading& r, Text) { r.build.goal = Goal::list_dependencies; list_dependencies(r, false); }},
    {"generate-dependencies-with-compile", "MD", nothing, [](Reading& r, Text) { list_dependencies(r, true); }},
    {"generate-nonsystem-dependencies-with-compile", "MMD", nothing, [](Reading& r, Text) { list_dependencies(r, false); }},
    {"generate-dependency-targets", "MP", nothing, [](Reading& r, Text) { r.build.dependencies.phony_targets = true; }},
    {"dependency-output", "MF", value, [](Reading& r, Text v) { r.build.dependencies.file = v; }},
    {"dependency-target-name", "MT", value, [](Reading& r, Text v) { r.build.dependencies.target = v; }},

    // The source.
    {"x", "x", value, [](Reading& r, Text v) {
       r.language = choose<Language>("-x", v, {{"cu", Language::cuda}, {"c++", Language::cxx}, {"c", Language::c}});
     }},
    {"std", "std", value, [](Reading& r, Text v) { read_host_flags({"-std=" + v}, r.build); }},
    {"optimize", "O", value, [](Reading& r, Text v) { read_host_flags({"-O" + v}, r.build); }},
    {"debug", "g", nothing, [](Reading& r, Text) { r.build.host_debug_info = true; }},
    {"device-debug", "G", nothing, [](Reading& r, Text) { r.build.device_debug = true; }},
    {"define-macro", "D", value, [](Reading& r, Text v) { as_host_flags(r, "-D", list_items(v)); }},
    {"undefine-macro", "U", value, [](Reading& r, Text v) { as_host_flags(r, "-U", list_items(v)); }},
    {"include-path", "I", value, [](Reading& r, Text v) { as_host_flags(r, "-I", path_items(v)); }},
    {"system-include", "isystem", value, [](Reading& r, Text v) { as_host_flags(r, "-isystem", path_items(v)); }},
    {"pre-include", "include", value, [](Reading& r, Text v) { as_host_flags(r, "-include", path_items(v)); }},
    {"disable-warnings", "w", nothing, [](Reading& r, Text) { r.build.source_flags.emplace_back("-w"); }},
    {"compiler-options", "Xcompiler", value, [](Reading& r, Text v) { read_compiler_options(r, host_words(v)); }},
    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", nothing},
    {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", nothing},
    {"forward-unknown-opts", "forward-unknown-opts", nothing},
    {"compiler-bindir", "ccbin", value, [](Reading& r, Text v) { r.build.host_compiler = v; }},
    {"machine", "m", value, [](Reading&, Text v) { choose<bool>("-m", v, {{"64", true}}); }},
    {"m64", "m64", nothing},

    // The device code.
    {"gpu-architecture", "arch", value, read_arch},
    {"generate-code", "gencode", value, read_generate_code},
    {"relocatable-device-code", "rdc", value, [](Reading& r, Text v) { r.build.relocatable = truth("-rdc", v); }},
    {"fmad", "fmad", value, [](Reading& r, Text v) { r.build.fuses_multiply_add = truth("-fmad", v); }},
    {"warpsan-no-checks", "warpsan-no-checks", nothing, [](Reading& r, Text) { r.build.checked = false; }},
 {"warpsan-profile", "warpsan-profile", nothing, [](Reading& r, Text) { r.build.profile = true; }},
    {"default-stream", "default-stream", value, [](Reading& r, Text v) {
       if (choose<bool>("--default-stream", v, {{"legacy", false}, {"null", false}, {"per-thread", true}}))
         r.build.source_flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
     }},

    // Linking.
    {"library", "l", value, [](Reading& r, Text v) { as_host_flags(r, "-l", list_items(v)); }},
    {"library-path", "L", value, [](Reading& r, Text v) { as_host_flags(r, "-L", path_items(v)); }},
    {"linker-options", "Xlinker", value, [](Reading& r, Text v) { as_host_flags(r, "-Xlinker", host_words(v)); }},

    // Always so here: lambdas and constexpr functions work on the device, and it has line numbers.
    {"extended-lambda", "extended-lambda", nothing}, {"expt-extended-lambda", "expt-extended-lambda", nothing},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", nothing},
    {"generate-line-info", "lineinfo", nothing}, {"static-global-template-stub", "static-global-template-stub", value},
    {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", value},

    // These allow results that are less exact, and ours stay exact.
    {"use_fast_math", "use_fast_math", nothing}, {"ftz", "ftz", value}, {"prec-div", "prec-div", value},
    {"prec-sqrt", "prec-sqrt", value},

    // These steer NVIDIA's own tools.
    {"gpu-code", "code", value}, {"archiver-binary", "arbin", value},
    {"allow-unsupported-compiler", "allow-unsupported-compiler", nothing}, {"cudart", "cudart", value},
    {"cudadevrt", "cudadevrt", value}, {"libdevice-directory", "ldir", value}, {"target-directory", "target-dir", value},
    {"ptxas-options", "Xptxas", value}, {"nvlink-options", "Xnvlink", value}, {"archive-options", "Xarchive", value},
    {"fatbin-options", "Xfatbin", value}, {"cudafe-options", "Xcudafe", value}, {"cicc-options", "Xcicc", value},
    {"opencc-options", "Xopencc", value}, {"maxrregcount", "maxrregcount", value}, {"threads", "t", value},
    {"split-compile", "split-compile", value}, {"split-compile-extended", "split-compile-extended", value},
    {"Ofast-compile", "Ofc", value}, {"dopt", "dopt", value}, {"dlink-time-opt", "dlto", nothing},
    {"lto", "lto", nothing}, {"gen-opt-lto", "gen-opt-lto", nothing}, {"no-device-link", "nodlink", nothing},
    {"extra-device-vectorization", "extra-device-vectorization", nothing}, {"restrict", "restrict", nothing},
    {"extensible-whole-program", "ewp", nothing}, {"jump-table-density", "jtd", value},
    {"no-compress", "no-compress", nothing}, {"compress-mode", "compress-mode", value},
    {"source-in-ptx", "src-in-ptx", nothing}, {"keep", "keep", nothing}, {"keep-dir", "keep-dir", value},
    {"save-temps", "save-temps", nothing}, {"objdir-as-tempdir", "objtemp", nothing},
    {"keep-device-functions", "keep-device-functions", nothing}, {"resource-usage", "res-usage", nothing},
    {"optimization-info", "opt-info", value}, {"time", "time", value}, {"profile", "pg", nothing},
    {"dont-use-profile", "noprof", nothing}, {"no-align-double", "no-align-double", nothing},
    {"frandom-seed", "frandom-seed", value}, {"device-stack-protector", "device-stack-protector", value},
    {"host-linker-script", "hls", value}, {"augment-host-linker-script", "aug-hls", nothing},
    {"no-host-device-initializer-list", "nohdinitlist", nothing}, {"no-host-device-move-forward", "nohdmoveforward", nothing},
    {"no-exceptions", "noeh", nothing}, {"use-local-env", "use-local-env", nothing},
    {"jobserver", "jobserver", nothing}, {"entries", "e", value}, {"sanitize", "sanitize", value},
    {"relocatable-ptx", "reloc-ptx", nothing}, {"compile-as-tools-patch", "astoolspatch", nothing},
    {"fdevice-syntax-only", "fdevice-syntax-only", nothing}, {"fdevice-time-trace", "fdevice-time-trace", value},
    {"force-cl-env-setup", "force-cl-env-setup", nothing}, {"qpp-config", "qpp-config", value},
    {"drive-prefix", "dp", value}, {"input-drive-prefix", "idp", value}, {"dependency-drive-prefix", "ddp", value},
    {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", value},
    {"ftemplate-depth", "ftemplate-depth", value, [](Reading& r, Text v) { read_host_flags({"-ftemplate-depth=" + v}, r.build); }},

    // These steer NVIDIA's warnings.
    {"Werror", "Werror", value}, {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", nothing},
    {"Wno-deprecated-declarations", "Wno-deprecated-declarations", nothing}, {"Wreorder", "Wreorder", nothing},
    {"Wdefault-stream-launch", "Wdefault-stream-launch", nothing}, {"Wmissing-launch-bounds", "Wmissing-launch-bounds", nothing},
    {"Wext-lambda-captures-this", "Wext-lambda-captures-this", nothing}, {"display-error-number", "err-no", nothing},
    {"no-display-error-number", "no-err-no", nothing}, {"diag-error", "diag-error", value},
    {"diag-suppress", "diag-suppress", value}, {"diag-warn", "diag-warn", value}, {"brief-diagnostics", "brief-diag", value},
};
// clang-format on

const Flag* find_flag(std::string_view word) {
  const bool is_long = word.starts_with("--");
  const auto* found =
      std::ranges::find(flags, word.substr(is_long ? 2 : 1), is_long ? &Flag::long_name : &Flag::short_name);
  return found == std::end(flags) ? nullptr : found;
}

// A flag whose name is one letter may have its value attached: -Iinclude, -O2.
const Flag* find_attached_flag(Text word) {
  const bool attaches = std::string_view("IDULl").find(word[1]) != std::string_view::npos ||
                        (word.size() == 3 && (word[1] == 'O' || word[1] == 't')) || word == "-m32" ||
                        word == "-Ofast" ||
                        (word[1] == 't' && word.find_first_not_of("0123456789", 2) == std::string::npos);
  return attaches ? find_flag(word.substr(0, 2)) : nullptr;
}

void read_flag(Reading& reading, Text word) {
  const std::size_t equals = word.find('=');
  const std::string name = word.substr(0, equals);
  for (const std::string product : {"ptx", "cubin", "fatbin", "cuda", "optix-ir", "ltoir"})
    if (name == "-" + product || name == "--" + product)
      throw UsageError(
          fmt::format("{} is not supported: warpsan makes native code, not code for a GPU", name));

  std::optional<std::string> given;
  const Flag* flag = find_flag(name);
  if (flag != nullptr && equals != std::string::npos) given = word.substr(equals + 1);
  if (flag == nullptr && (flag = find_attached_flag(word)) != nullptr) given = word.substr(2);
  if (flag == nullptr) {
    if (!reading.forwards_unknown) throw UsageError(fmt::format("unknown option '{}'", word));
    Words forwarded{word};
    if (needs_value(word) && !reading.words.empty()) {
      forwarded.push_back(std::move(reading.words.front()));
      reading.words.pop_front();
    }
    return read_host_flags(forwarded, reading.build);
  }

  if (flag->takes == Takes::nothing && given) throw UsageError(fmt::format("{} takes no value", name));
  if (flag->takes == Takes::value && !given) {
    if (reading.words.empty()) throw UsageError(fmt::format("{} needs a value", name));
    // The host compiler's -Werror, which a build system may hand to us, has no value. nvcc's have no dot.
    if (const std::string& next = reading.words.front();
        name == "-Werror" && (next.starts_with('-') || next.find('.') != std::string::npos))
      return;
    given = std::move(reading.words.front());
    reading.words.pop_front();
  }
  if (flag->read != nullptr) flag->read(reading, given.value_or(""));
}

Language language_of(const fs::path& file, std::optional<Language> forced) {
  static const std::map<std::string, Language> by_extension{
      {".cu", Language::cuda},  {".cpp", Language::cxx},    {".cc", Language::cxx},
      {".cxx", Language::cxx},  {".C", Language::cxx},      {".c", Language::c},
      {".o", Language::binary}, {".obj", Language::binary}, {".a", Language::binary},
      {".so", Language::binary}};
  const auto found = by_extension.find(file.extension());
  const Language natural = found == by_extension.end() ? Language::binary : found->second;
  return forced && (found == by_extension.end() || natural != Language::binary) ? *forced : natural;
}

}  // namespace

const std::vector<unsigned>& known_archs() {
  static const std::vector<unsigned> archs{30, 32, 35, 37, 50, 52, 53,  60,  61,  62,  70,  72, 75,
                                           80, 86, 87, 88, 89, 90, 100, 101, 103, 110, 120, 121};
  return archs;
}

Build read_nvcc_flags(const Words& words) {
  Reading reading;
  reading.words.assign(words.begin(), words.end());
  reading.forwards_unknown =
      std::ranges::any_of(words, [](Text word) { return word.find("-forward-unknown-") <= 1; });
  Words files;
  while (!reading.words.empty()) {
    const std::string word = std::move(reading.words.front());
    reading.words.pop_front();
    if (word.size() > 1 && word.starts_with('-'))
      read_flag(reading, word);
    else if (word.starts_with('@') && !is_present(word))
      read_options_file(reading, word.substr(1));
    else if (!word.empty())
      files.push_back(word);
  }

  Build& build = reading.build;
  read_host_flags(reading.unfinished_host_flags, build);
  if (!build.host_questions.empty()) build.goal = Goal::ask_host_compiler;
  for (const fs::path file : files) build.inputs.push_back({file, language_of(file, reading.language)});
  if (build.device_debug) {
    build.host_debug_info = true;
    build.host_optimization = 0;
  }
  // One GPU is modelled: of those that the code is built for, the closest to the default.
  if (!reading.archs.empty()) {
    const auto newer = reading.archs.lower_bound(default_arch);
    std::tie(build.arch, build.arch_suffix) = newer != reading.archs.end() ? *newer : *reading.archs.rbegin();
  }
  return std::move(build);
}

void require_inputs(const Build& build) {
  if (build.inputs.empty()) throw UsageError("no input file");
  for (const Input& input : build.inputs) {
    if (access(input.file.c_str(), R_OK) != 0)
      throw UsageError(fmt::format("cannot read '{}': {}", input.file.string(), std::strerror(errno)));
    if (is_directory(input.file))
      throw UsageError(fmt::format("'{}' is a folder, not a file", input.file.string()));
  }
}

}  // namespace warpsan
