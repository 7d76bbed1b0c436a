#include "runtime/modules/own_command.h"
#include "abi/processor.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace warpsan {
namespace {

namespace fs = std::filesystem;

// Found when the runtime is loaded, because the program may change its folder.
const fs::path* const own_file = [] {
  Dl_info own{};
  dladdr(static_cast<const void*>(&own_file), &own);
  std::error_code ignored;
  return new fs::path(fs::weakly_canonical(own.dli_fname, ignored));
}();

}  // namespace

MemoryFile::MemoryFile(std::string_view contents) {
  const int made = memfd_create("warpsan", MFD_CLOEXEC);
  descriptor_ = made < 0 ? made : fcntl(made, F_DUPFD_CLOEXEC, 3);
  if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), "cannot open a file");
  close(made);
  for (std::size_t done = 0; done < contents.size();) {
    const ssize_t count =
        pwrite(descriptor_, contents.data() + done, contents.size() - done, static_cast<off_t>(done));
    if (count < 0) throw std::system_error(errno, std::generic_category(), "cannot pass on its code");
    done += count;
  }
}

MemoryFile::~MemoryFile() { close(descriptor_); }

std::string MemoryFile::contents() const {
  std::string text;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0;
       (count = pread(descriptor_, buffer.data(), buffer.size(), static_cast<off_t>(text.size()))) > 0;)
    text.append(buffer.data(), count);
  return text;
}

const fs::path& runtime_library() { return *own_file; }

std::string run_own_command(const Words& arguments, std::string_view input, const MemoryFile* errors) {
  const MemoryFile in(input), out;
  std::string command = (runtime_library() / "../../../../bin/warpsan").lexically_normal();
  std::vector<char*> words{command.data()};
  for (const std::string& word : arguments) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  // What is preloaded is for the program. The sandbox of `explore` would keep the result out of the cache.
  std::string no_preload = "LD_PRELOAD=";
  // An emulator or valgrind may give this process a lesser processor than the compiler sees.
  std::string level = abi::level_variable + ('=' + std::to_string(abi::processor_level()));
  std::vector<char*> settings{no_preload.data(), level.data()};
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry)
    if (const std::string_view text = *entry;
        !text.starts_with(no_preload) && !text.starts_with(abi::level_variable))
      settings.push_back(*entry);
  settings.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out.descriptor(), STDOUT_FILENO);
  if (errors != nullptr) posix_spawn_file_actions_adddup2(&actions, errors->descriptor(), STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, words[0], &actions, nullptr, words.data(), settings.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run '" + command + "'");
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  return out.contents();
}

}  // namespace warpsan
