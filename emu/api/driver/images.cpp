#include "api/driver/images.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>
#include <tuple>
#include <utility>

#include "model/device_image.h"
#include "runtime/debugger/debugger.h"
#include "runtime/modules/modules.h"
#include "runtime/session/session.h"

namespace warpsan::driver {
namespace {

using runtime::require;

// Null if it is none of these. `start` ends before the image's first zero byte.
const char* foreign_format_of(std::string_view start) {
  if (start.starts_with("\177ELF")) return "a cubin";
  if (start.starts_with("\x50\xed\x55\xba") || start.starts_with("\xb1\x43\x62\x46")) return "a fatbin";
  if (start.starts_with("!<arch>")) return "a library of device code";
  return start.find(".version") != std::string_view::npos && start.find(".target") != std::string_view::npos
             ? "a PTX module"
             : nullptr;
}

[[noreturn]] void refuse(const char* format) {
  Finding finding{Kind::unsupported,
                  fmt::format("warpsan cannot load {}, as {} asks", format, runtime::call_name())};
  finding.why =
      "warpsan compiles kernels from their source, and does not translate the output of NVIDIA's compilers";
  finding.fix =
      "give the kernels' source to NVRTC in this program, or compile it in with `warpsan cc` and get the "
      "function from cudaGetFuncBySymbol";
  findings().report(std::move(finding.at(runtime::call_site(), "call")));
  throw runtime::ApiError{cudaErrorNotSupported, {}};
}

std::string contents_of(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  require(file.good(), cudaErrorFileNotFound, "'{}' cannot be read", path);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

std::string path_of(const MemoryFile& file) {
  return fmt::format("/proc/{}/fd/{}", getpid(), file.descriptor());
}

}  // namespace

JitOptions::JitOptions(unsigned count, const CUjit_option* names, void** values) {
  require(count == 0 || (names && values), "the list of options is null");
  const auto value_of = [&](CUjit_option name) {
    const CUjit_option* found = std::find(names, names + count, name);
    return found != names + count ? values + (found - names) : nullptr;
  };
  for (unsigned i = 0; i < count; ++i)
    runtime::require_enumerator(names[i], CU_JIT_NUM_OPTIONS - 1, "CUjit_option");
  if (value_of(CU_JIT_GLOBAL_SYMBOL_NAMES)) runtime::unsupported("CU_JIT_GLOBAL_SYMBOL_NAMES");
  if (void** time = value_of(CU_JIT_WALL_TIME)) *time = nullptr;
  // Each log starts empty. The value of its size then says how much has been written.
  for (const auto& [buffer, size] :
       {std::pair{value_of(CU_JIT_INFO_LOG_BUFFER), value_of(CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES)},
        {value_of(CU_JIT_ERROR_LOG_BUFFER), value_of(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)}}) {
    if (!buffer || !size || !*buffer) continue;
    const auto room = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(std::exchange(*size, nullptr)));
    if (room == 0) continue;
    *static_cast<char*>(*buffer) = '\0';
    if (buffer == value_of(CU_JIT_ERROR_LOG_BUFFER))
      std::tie(error_log_, error_log_size_, error_log_length_) =
          std::tuple(static_cast<char*>(*buffer), room, size);
  }
}

void JitOptions::log_error(const std::string& text) const {
  if (!error_log_) return;
  const std::size_t length = text.copy(error_log_, error_log_size_ - 1);
  error_log_[length] = '\0';
  *error_log_length_ = reinterpret_cast<void*>(length);
}

std::string own_image(const void* image, std::size_t size) {
  require(image != nullptr, "the image is null");
  const auto* first = static_cast<const char*>(image);
  const std::string_view text(first, size == SIZE_MAX ? std::strlen(first) : strnlen(first, size));
  if (text.starts_with(device_image::first_line)) return std::string(text);
  // What Numba's compile_ptx gives: PTX, with the image in a comment at its end.
  if (const std::size_t at = text.find(device_image::first_line);
      at != std::string_view::npos && text.ends_with("*/\n"))
    return std::string(text.substr(at, text.rfind("*/") - at));
  if (const char* format = foreign_format_of(text)) refuse(format);
  runtime::fail(cudaErrorInvalidKernelImage, "the image is not a result of NVRTC");
}

std::string own_image_in_file(const char* path) {
  require(path != nullptr, "the path is null");
  const std::string contents = contents_of(path);
  return own_image(contents.data(), contents.size());
}

std::string build_library(const std::string& image, const JitOptions& jit) {
  Words words{"nvrtc-link"};
  if (debugger::attached()) words.emplace_back("-G");
  if (options().profile) words.emplace_back("--warpsan-profile");
  if (!options().checks.any()) words.emplace_back("--warpsan-no-checks");
  const MemoryFile errors;
  std::string library = run_own_command(words, image, &errors);
  if (!library.empty()) return library;
  std::string log = errors.contents();
  jit.log_error(log);
  while (log.ends_with('\n')) log.pop_back();
  runtime::fail(cudaErrorInvalidPtx, "the image does not compile or link:\n{}", log);
}

LoadedImage::LoadedImage(const std::string& image, const JitOptions& options)
    : file_(std::make_unique<MemoryFile>(build_library(image, options))) {
  modules().require_arch(modules().compiled_arch());
  library_ = dlopen(path_of(*file_).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library_) runtime::fail(cudaErrorSharedObjectInitFailed, "{}", dlerror());
  const link_map* loaded = nullptr;
  dlinfo(library_, RTLD_DI_LINKMAP, static_cast<void*>(&loaded));
  for (const Module* module : modules().in_library(loaded->l_ld)) {
    for (const abi::Kernel& kernel : module->kernels()) kernels_.push_back(&kernel);
    variables_.insert(variables_.end(), module->tables()->variables.begin(),
                      module->tables()->variables.end());
  }
}

LoadedImage::~LoadedImage() {
  // At exit the runtime keeps every module, and so needs its tables.
  if (!is_process_exiting()) dlclose(library_);
  // The loader keeps a library that is closed from inside another dlclose(), too.
  if (void* kept = dlopen(path_of(*file_).c_str(), RTLD_LAZY | RTLD_NOLOAD)) {
    dlclose(kept);
    std::ignore = file_.release();
  }
}

const abi::Kernel& LoadedImage::kernel(const char* symbol) const {
  require(symbol != nullptr, "the name is null");
  const auto found = std::ranges::find(kernels_, std::string_view(symbol), &abi::Kernel::symbol);
  if (found != kernels_.end()) return **found;
  const auto plain = std::ranges::find(kernels_, std::string_view(symbol), &abi::Kernel::name);
  if (plain != kernels_.end())
    runtime::fail(cudaErrorSymbolNotFound,
                  R"(the symbol of `{}` is {}; declare it extern "C", or ask nvrtcGetLoweredName)", symbol,
                  (*plain)->symbol);
  runtime::fail(cudaErrorSymbolNotFound, "the image has no kernel `{}`", symbol);
}

const abi::Variable& LoadedImage::variable(const char* symbol) const {
  require(symbol != nullptr, "the name is null");
  auto found = std::ranges::find(variables_, std::string_view(symbol), &abi::Variable::symbol);
  // Clang mangles the name of a static variable, and NVRTC does not.
  if (found == variables_.end())
    found = std::ranges::find(variables_, fmt::format("_ZL{}{}", std::strlen(symbol), symbol),
                              &abi::Variable::symbol);
  require(found != variables_.end(), cudaErrorSymbolNotFound, "the image has no variable `{}`", symbol);
  return **found;
}

}  // namespace warpsan::driver
