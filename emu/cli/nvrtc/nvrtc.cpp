#include "cli/nvrtc/nvrtc.h"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <regex>
#include <set>
#include <sstream>

#include "cli/installation.h"
#include "cli/make_rules.h"
#include "cli/nvrtc/options.h"
#include "cli/nvrtc/sources.h"
#include "cli/toolchain.h"
#include "model/device_image.h"

namespace warpsan {
namespace {

constexpr int most_attempts = 4;

std::string variable_for_expression(std::size_t index) { return fmt::format("__warpsan_name_{}", index); }

// The file that clang compiles, after our headers. Each name expression becomes the initial value of a
// variable.
std::string main_file(const NvrtcOptions& options, const fs::path& source,
                      std::span<const std::string> expressions, const std::set<std::string>& renamed) {
  std::string text = "#line 1 \"the options\"\n";
  if (!options.is_nvcc) text += "#define __CUDACC_RTC__ 1\n";
  for (const std::string& name : renamed) text += fmt::format("#define {0} __own_{0}\n", name);
  if (options.is_device_by_default) text += "#pragma clang force_cuda_host_device begin\n";
  text += options.directives;
  // That header is made to be read again.
  if (options.directives.find("NDEBUG") != std::string::npos) text += "#include <assert.h>\n";
  text += fmt::format("#include \"{}\"\n", source.string());
  if (options.is_device_by_default) text += "#pragma clang force_cuda_host_device end\n";
  for (std::size_t i = 0; i < expressions.size(); ++i)
    text += fmt::format(
        "__attribute__((device, nodebug)) const volatile void* {} = (const volatile void*)(\n#line {} \"the "
        "name expressions\"\n{});\n",
        variable_for_expression(i), i + 1, expressions[i]);
  return text;
}

// NVRTC has no C or C++ library, so programs declare such names as int64_t and std::is_same themselves. Our
// headers bring those libraries along. This finds the names that clash in clang's log, for a macro to rename
// the program's.
bool add_clashes(const std::string& log, std::set<std::string>& renamed) {
  static const std::regex clash(R"(^(.+):(\d+):(\d+): error: .*(redefinition|different kind of symbol).*)");
  static const std::regex earlier(R"(^(.+):\d+:\d+: note: previous .*)");
  static const std::regex identifier(R"(^[A-Za-z_]\w*)");
  const std::size_t before = renamed.size();
  std::string name;
  for (const std::string& line : split_at(log, '\n')) {
    std::smatch match;
    if (line.size() > PATH_MAX) continue;
    if (std::regex_match(line, match, clash)) {
      std::istringstream file(read_file(match.str(1)).value_or(""));
      std::string code;
      for (unsigned long number = std::stoul(match[2]); number > 0; --number) std::getline(file, code);
      code.erase(0, std::stoul(match[3]) - 1);
      name = std::regex_search(code, match, identifier) ? match.str() : "";
    } else if (!name.empty() && std::regex_match(line, match, earlier)) {
      const std::string file = match[1];
      if (file.starts_with("/usr/") || file.starts_with(llvm_tools().parent_path().native()))
        renamed.insert(name);
      name.clear();
    }
  }
  return renamed.size() > before;
}

// Removes the variable of a name expression, and returns the symbol that it points to: none, if it is no such
// address.
std::string take_symbol(std::string& ir, std::size_t index) {
  const std::size_t first = ir.find(fmt::format("\n@{} = ", variable_for_expression(index)));
  if (first == std::string::npos) return "";
  const std::string line = ir.substr(first + 2, ir.find('\n', first + 1) - first - 2);
  ir.erase(first, line.size() + 2);
  const std::size_t at = line.find('@');
  if (at == std::string::npos || line.find("getelementptr") != std::string::npos) return "";
  const bool is_quoted = line[at + 1] == '"';
  const std::size_t start = at + (is_quoted ? 2 : 1);
  return line.substr(start, line.find_first_of(is_quoted ? "\"" : " ,)", start) - start);
}

// Clang sees no host code that could write a `static __constant__` variable, but cuModuleGetGlobal finds it.
void open_static_constants(std::string& ir) {
  constexpr std::string_view definition = " = internal addrspace(4) constant ";
  for (std::size_t at = 0; (at = ir.find(definition, at)) != std::string::npos; ++at) {
    const bool is_local = ir.compare(ir.rfind('\n', at) + 1, 4, "@_ZZ") == 0;
    if (!is_local) ir.insert(at + definition.find("constant"), "externally_initialized ");
  }
}

// What the program reads in its log. It never saw the main file.
std::string readable(const std::string& messages, const SavedSources& sources) {
  std::string log;
  for (const std::string& line : split_at(sources.with_own_names(messages), '\n'))
    if (!line.starts_with("In file included from the options:")) log += line + '\n';
  return log;
}

struct Failure {
  std::string log;
};

struct Compilation {
  NvrtcOptions options;
  Build build;
  std::span<const std::string> expressions;
  std::span<const std::string> files;

  // Returns the answer. A success is cached, with its warnings.
  [[nodiscard]] std::string run() const {
    const SavedSources sources(files);
    const Toolchain toolchain(build);
    const Input input{sources.source(), Language::cuda};
    Words flags = sources.flags();
    std::vector<fs::path> folders = build.include_folders;
    if (options.searches_beside_source) {
      folders.push_back(absolute(fs::path(".") / files[0]).parent_path().lexically_normal());
      append(flags, {"-iquote", folders.back()});
    }
    Digest digest = toolchain.digest_of_compile(input);
    digest.add(flags)
        .add(options.products)
        .add(options.image_flags)
        .add(main_file(options, input.file, expressions, {}));
    const auto make = [&](const fs::path& answer) {
      Command clang = toolchain.device_front_end(input);
      append(clang.words, flags);
      return compile(clang, sources, answer);
    };
    try {
      return read_file(Cache().get({digest, folders, make})).value();
    } catch (const Failure& failure) {
      return device_image::pack({std::string(device_image::failed), failure.log});
    }
  }

  Words compile(Command clang, const SavedSources& sources, const fs::path& answer) const {
    const TemporaryFolder work;
    append(clang.words, {"-ferror-limit=0", "-Wno-macro-redefined", "-MD", "-MF", work / "rules", "-MT",
                         "image", "-emit-llvm", "-S", "-o", work / "image.ll", work / "main.cu"});
    clang.errors = work / "log";
    std::set<std::string> renamed;
    std::string log;
    for (int attempt = 1;; ++attempt) {
      write_file(work / "main.cu", main_file(options, sources.source(), expressions, renamed));
      const int status = execute(clang);
      log = read_file(clang.errors).value_or("");
      if (status == 0) break;
      if (attempt == most_attempts || !add_clashes(log, renamed)) throw Failure{readable(log, sources)};
    }

    std::string ir = read_file(work / "image.ll").value();
    open_static_constants(ir);
    Words symbols;
    for (const std::string& expression : expressions)
      if (symbols.emplace_back(take_symbol(ir, symbols.size())).empty())
        throw Failure{fmt::format(
            "error: the name expression `{}` is not the address of a kernel or of a device variable\n",
            expression)};
    Words fields{std::string(device_image::compiled), readable(log, sources), options.products,
                 image_unit(options.image_flags, ir)};
    append(fields, symbols);
    write_file(answer, device_image::pack(fields));
    Words inputs = read_prerequisites(read_file(work / "rules").value_or(""));
    std::erase_if(inputs,
                  [&](const fs::path& file) { return file == work / "main.cu" || file == "/dev/null"; });
    return inputs;
  }
};

void run_tool(const Words& words) {
  if (execute({words}) != 0) throw BuildFailed();
}

// One unit of an image, from its second line on, as an object file.
fs::path lower_unit(const std::string& unit, const Words& more_flags) {
  const std::size_t line_end = std::min(unit.find('\n'), unit.size());
  Words flags = split_words(unit.substr(0, line_end));
  if (flags.size() < 2 || flags[1] != WARPSAN_VERSION)
    throw UsageError("the image is from another version of warpsan, or is damaged; compile its source again");
  flags.erase(flags.begin(), flags.begin() + 2);
  append(flags, more_flags);
  const Build build = read_nvcc_flags(flags);
  const Toolchain toolchain(build);
  const auto make = [&](const fs::path& object) {
    const TemporaryFolder work;
    write_file(work / "image.ll", std::string_view(unit).substr(line_end));
    run_tool({llvm_tools() / "clang++", "-cc1", "-triple", "nvptx64-nvidia-cuda", "-disable-llvm-passes",
              "-emit-llvm-bc", "-o", work / "image.bc", work / "image.ll"});
    Words lower = toolchain.lowering();
    append(lower, {"--device", work / "image.bc", "-o", object});
    run_tool(lower);
    return Words{};
  };
  return Cache().get({toolchain.digest_of_compile({"image", Language::cuda}).add(unit), {}, make});
}

}  // namespace

std::string read_all_input() {
  std::ostringstream text;
  text << std::cin.rdbuf();
  return text.str();
}

int print_answer(const std::string& bytes) {
  return std::cout << bytes << std::flush ? 0 : UsageError::status;
}

std::string image_unit(const Words& flags, const std::string& ir) {
  return fmt::format("{}// " WARPSAN_VERSION " {}\n{}", device_image::first_line, join_words(flags), ir);
}

int nvrtc_compile() {
  const Words request = device_image::unpack(read_all_input());
  const auto count = [&](std::size_t i) {
    return i < request.size() ? std::strtoul(request[i].c_str(), nullptr, 10) : 0;
  };
  const std::size_t first_file = 2 + count(0) + count(1);
  if (request.size() < first_file + 2 || (request.size() - first_file) % 2 != 0 ||
      std::max(count(0), count(1)) > request.size())
    throw UsageError("'warpsan nvrtc-compile' is for warpsan's runtime to call");
  const std::span fields(request), words = fields.subspan(2, count(0));
  Compilation compilation{{}, {}, fields.subspan(2 + count(0), count(1)), fields.subspan(first_file)};
  try {
    compilation.options = read_nvrtc_options({words.begin(), words.end()});
    Words flags = compilation.options.image_flags;
    append(flags, compilation.options.source_flags);
    compilation.build = read_nvcc_flags(flags);
  } catch (const UsageError& error) {
    return print_answer(device_image::pack(
        {std::string(device_image::bad_option), fmt::format("nvrtc: error: {}\n", error.what())}));
  }
  return print_answer(compilation.run());
}

int nvrtc_link(const Words& flags) {
  const std::string image = read_all_input();
  if (!image.starts_with(device_image::first_line))
    throw UsageError("'warpsan nvrtc-link' is for warpsan's runtime to call");
  Words objects;
  for (std::size_t at = 0; at < image.size();) {
    const std::size_t start = at + device_image::first_line.size();
    at = image.find(device_image::first_line, start);
    objects.push_back(lower_unit(image.substr(start, at - start), flags));
  }
  // Its symbols are its own, whatever the program exports, and none may be missing.
  Build build;
  build.shared = true;
  build.link_flags = {"-Wl,-Bsymbolic", "-Wl,-z,defs"};
  const Toolchain toolchain(build);
  const auto link = [&](const fs::path& library) { return toolchain.link(objects, library); };
  return print_answer(read_file(Cache().get({toolchain.digest_of_link(objects), {}, link})).value());
}

}  // namespace warpsan
