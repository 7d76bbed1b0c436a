#include "runtime/modules/lowering.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <map>
#include <system_error>

#include "model/words.h"
#include "runtime/session/session.h"

namespace warpsan {
namespace {

namespace fs = std::filesystem;

// Found when the runtime is loaded, because the program may change its folder.
const fs::path runtime_library = [] {
  Dl_info own{};
  dladdr(&runtime_library, &own);
  std::error_code ignored;
  return fs::weakly_canonical(own.dli_fname, ignored);
}();

class Descriptor {
 public:
  // It stays clear of the standard streams, which the program may have closed.
  explicit Descriptor(int made) : number_(made < 0 ? made : fcntl(made, F_DUPFD_CLOEXEC, 3)) {
    if (number_ < 0) throw std::system_error(errno, std::generic_category(), "cannot open a file");
    close(made);
  }
  Descriptor(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

void fill(const Descriptor& file, abi::Table<const char> bytes) {
  for (std::size_t done = 0; done < bytes.count;) {
    const ssize_t count =
        pwrite(file.number(), bytes.first + done, bytes.count - done, static_cast<off_t>(done));
    if (count < 0) throw std::system_error(errno, std::generic_category(), "cannot pass on its code");
    done += count;
  }
}

// Returns the line that it prints, or nothing. Its status may be lost to the program's handling of SIGCHLD.
std::string run(const Words& words, abi::Table<const char> input) {
  const Descriptor in(memfd_create("warpsan-input", MFD_CLOEXEC));
  const Descriptor out(memfd_create("warpsan-output", MFD_CLOEXEC));
  fill(in, input);

  std::vector<char*> arguments;
  for (const std::string& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  // What is preloaded is for the program. The sandbox of `explore` would keep the result out of the cache.
  std::string no_preload = "LD_PRELOAD=";
  std::vector<char*> settings{no_preload.data()};
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry)
    if (!std::string_view(*entry).starts_with(no_preload)) settings.push_back(*entry);
  settings.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in.number(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out.number(), STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), settings.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run '" + words[0] + "'");
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;

  std::array<char, PATH_MAX + 1> line{};
  const ssize_t count = pread(out.number(), line.data(), line.size(), 0);
  return count > 0 && line[count - 1] == '\n' ? std::string(line.data(), count - 1) : "";
}

const abi::LoweredKernel& compile_and_open(const abi::DeferredCode& code, const abi::DeferredKernel& kernel) {
  // One object may be linked twice, or loaded again. The loader gives a new copy only for another file.
  static auto* const copies = new std::map<std::string, unsigned>;
  const unsigned copy = (*copies)[fmt::format("{} {}", code.digest, kernel.key)]++;

  Words words{(runtime_library / "../../../../bin/warpsan").lexically_normal(), "lower-kernel",
              fmt::format("{}-{}", code.digest, copy), kernel.key, runtime_library};
  words.insert(words.end(), code.flags.begin(), code.flags.end());
  const std::string library = run(words, code.bitcode);
  if (library.empty()) throw std::runtime_error("the compiler failed");
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  const void* lowered = handle != nullptr ? dlsym(handle, abi::lowered_kernel_symbol) : nullptr;
  if (lowered == nullptr) throw std::runtime_error(dlerror());
  return *static_cast<const abi::LoweredKernel*>(lowered);
}

}  // namespace

const abi::LoweredKernel& lower(const abi::DeferredCode& code, const abi::DeferredKernel& kernel) {
  try {
    const abi::LoweredKernel& lowered = compile_and_open(code, kernel);
    for (const abi::Import& import : lowered.imports) {
      const auto* found =
          std::ranges::find(code.exports, std::string_view(import.symbol), &abi::Export::symbol);
      if (found == code.exports.end())
        throw std::runtime_error(fmt::format("its file has no variable `{}`", import.symbol));
      *import.address = *found->address;
    }
    return lowered;
  } catch (const std::runtime_error& error) {
    refuse_to_run(fmt::format(
        "cannot compile the kernel `{}` for its first launch: {}\n"
        "warpsan: a program that is built with WARPSAN_LOWERING=compile needs no compiler when it runs",
        kernel.symbol, error.what()));
  }
}

}  // namespace warpsan
