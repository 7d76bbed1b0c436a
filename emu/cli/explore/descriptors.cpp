#include "cli/explore/descriptors.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

namespace warpsan {
namespace {

int access_mode(int descriptor) { return fcntl(descriptor, F_GETFL) & O_ACCMODE; }

}  // namespace

void save_pipes_in(const Words& arguments, const fs::path& folder) {
  for (const std::string& argument : arguments) {
    const fs::path path = argument.substr(argument.find('=') + 1);
    if (std::error_code error; !is_fifo(path, error) || path.native().starts_with("/dev/std")) continue;
    if (path.parent_path() != "/dev/fd" && path.parent_path() != "/proc/self/fd")
      throw UsageError(
          fmt::format("'{}' is a named pipe, and 'warpsan explore' runs the program many times; use a file",
                      path.string()));
    const int descriptor = std::stoi(path.filename());
    if (descriptor <= STDERR_FILENO || access_mode(descriptor) != O_RDONLY) continue;
    const fs::path copy = folder / fmt::format("pipe-{}", descriptor);
    write_file(copy, read_file(path).value_or(""));
    const int file = open(copy.c_str(), O_RDONLY | O_CLOEXEC);
    dup2(file, descriptor);
    close(file);
  }
}

std::vector<int> descriptors_for_output() {
  std::vector<int> found;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc/self/fd")) {
    const int descriptor = std::stoi(entry.path().filename());
    if (descriptor > STDERR_FILENO && (fcntl(descriptor, F_GETFD) & FD_CLOEXEC) == 0 &&
        access_mode(descriptor) == O_WRONLY)
      found.push_back(descriptor);
  }
  return found;
}

}  // namespace warpsan
