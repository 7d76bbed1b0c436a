#include "cli/nvrtc/nvvm.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "cli/installation.h"
#include "cli/nvrtc/nvrtc.h"
#include "cli/toolchain.h"
#include "model/device_image.h"

namespace warpsan {
namespace {

struct NvvmOptions {
  Words image_flags;  // nvcc's.
  Words import_flags;
};

NvvmOptions read_options(std::span<const std::string> words) {
  // These steer NVIDIA's optimiser, or allow results that are less exact.
  static const Words without_effect{
      "-g",        "-generate-line-info", "-opt",           "-ftz",
      "-prec-div", "-prec-sqrt",          "-split-compile", "-jump-table-density"};
  NvvmOptions options;
  for (const std::string& word : words) {
    const std::string name = word.substr(0, word.find('='));
    const std::string value = word.substr(std::min(name.size() + 1, word.size()));
    if (name == "-arch" || name == "-isystem")
      options.image_flags.push_back(word);
    else if (name == "-fma")
      options.image_flags.emplace_back(value == "0" ? "-fmad=false" : "-fmad=true");
    else if (name == "-parameters")
      options.import_flags.push_back("-" + word);
    else if (name == "-gen-lto")
      throw UsageError("warpsan makes no LTO IR; leave -gen-lto out");
    else if (std::ranges::count(without_effect, name) == 0)
      throw UsageError(fmt::format("{} is an unsupported option", word));
  }
  read_nvcc_flags(options.image_flags);
  return options;
}

std::string import_modules(std::span<const std::string> modules, const Words& flags) {
  Digest digest = Digest(tools_digest()).add(fs::current_path().native()).add(flags);
  for (const std::string& module : modules) digest.add(module);
  const auto make = [&](const fs::path& joined) {
    const TemporaryFolder work;
    Words words{installation().lower, "-o", joined};
    append(words, flags);
    for (const std::string& module : modules) {
      append(words, {"--import", work / fmt::format("module{}.ll", words.size())});
      write_file(words.back(), module);
    }
    if (execute({words}) != 0) throw BuildFailed();
    return Words{};
  };
  return read_file(Cache().get({digest, {}, make})).value();
}

}  // namespace

int nvvm_compile() {
  const Words request = device_image::unpack(read_all_input());
  const std::size_t count = request.empty() ? 0 : std::strtoul(request[0].c_str(), nullptr, 10);
  if (request.size() < 2 || count > request.size() - 2)
    throw UsageError("'warpsan nvvm-compile' is for warpsan's runtime to call");
  NvvmOptions options;
  try {
    options = read_options(std::span(request).subspan(1, count));
  } catch (const UsageError& error) {
    return print_answer(device_image::pack(
        {std::string(device_image::bad_option), fmt::format("libnvvm: error: {}\n", error.what())}));
  }
  const std::string ir = import_modules(std::span(request).subspan(1 + count), options.import_flags);
  if (ir.find("\n!warpsan.needs_other_units = ") != std::string::npos)
    options.image_flags.emplace_back("-rdc=true");
  return print_answer(
      device_image::pack({std::string(device_image::compiled), "", image_unit(options.image_flags, ir)}));
}

}  // namespace warpsan
