#include "cli/sandbox/overlay.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace warpsan::overlay {
namespace {

namespace fs = std::filesystem;

// While it lives, the calls that this file makes reach the real file system.
class Bypass {
 public:
  Bypass() { active = true; }
  ~Bypass() {
    active = false;
    errno = saved_errno_;
  }

  static inline thread_local bool active = false;

 private:
  int saved_errno_ = errno;
};

const std::string& root() {
  static const char* const named = std::getenv("WARPSAN_SANDBOX");
  static const std::string* const folder = new std::string(named != nullptr ? named : "");
  return *folder;
}

// A folder that is used as it is: the cache, in which a Python program compiles its kernels.
const std::string& spared() {
  static const char* const named = std::getenv("WARPSAN_SANDBOX_SPARES");
  static const std::string* const folder = new std::string(named != nullptr ? named : root());
  return *folder;
}

std::string written_copy(const fs::path& real) { return root() + '/' + written + real.native(); }
std::string removal_marker(const fs::path& real) { return root() + '/' + removed + real.native() + ".gone"; }

bool is_under(const fs::path& path, const std::string& folder) {
  return path.native().starts_with(folder + '/');
}
bool is_the_kernels(const fs::path& path) {
  return is_under(path, "/dev") || is_under(path, "/proc") || is_under(path, "/sys");
}

// The absolute path that the process means. It may have entered a folder that exists only as a copy.
fs::path real_path(int from, fs::path path, Link link) {
  if (path.is_relative())
    path =
        (from == AT_FDCWD ? fs::current_path() : fs::read_symlink("/proc/self/fd/" + std::to_string(from))) /
        path;
  if (is_under(path, written_copy(""))) path = path.native().substr(written_copy("").size());
  if (is_the_kernels(path)) return path;
  path =
      link == Link::follow ? weakly_canonical(path) : weakly_canonical(path.parent_path()) / path.filename();
  return path.has_filename() ? path : path.parent_path();
}

bool is_there(const fs::path& path) { return exists(symlink_status(path)); }

fs::path as_seen(const fs::path& real) {
  fs::path copy = written_copy(real);
  const bool only_holds_copies = is_directory(copy) && is_directory(real);
  return is_there(removal_marker(real)) || (is_there(copy) && !only_holds_copies) ? copy : real;
}

// Where writing has to fail, or goes to a device, this is a path on which it does.
fs::path for_writing(const fs::path& real, Use use) {
  fs::path seen = as_seen(real), copy = written_copy(real);
  const fs::path folder = as_seen(real.parent_path());
  const fs::file_status status = symlink_status(seen);
  if (is_other(status) || access((is_regular_file(status) ? seen : folder).c_str(), W_OK) != 0) return seen;

  create_directories(copy.parent_path());
  if (seen == copy || !exists(status)) return copy;
  if (is_directory(status))
    create_directory(copy);
  else if (use == Use::replace)
    std::ofstream(copy).close();
  else
    fs::copy(real, copy, fs::copy_options::copy_symlinks | fs::copy_options::skip_existing);
  return copy;
}

}  // namespace

Path::Path(int from, const char* path, Use use, Link link) : original_(path) {
  if (Bypass::active || root().empty() || path == nullptr || *path == '\0') return;
  const Bypass bypass;
  try {
    const fs::path real = real_path(from, path, link);
    if (is_the_kernels(real) || is_under(real, root()) || is_under(real, spared())) return;
    redirected_ = use == Use::read ? as_seen(real) : for_writing(real, use);
    marker_ = removal_marker(real);
  } catch (const fs::filesystem_error&) {
    // A read meets the same trouble, and gets the kernel's own error. A write must not reach the real file.
    if (use != Use::read) redirected_ = "/dev/null/unwritable";
  }
}

int Path::hide_if_done(int result) const {
  if (result != 0 || marker_.empty()) return result;
  const Bypass bypass;
  std::error_code ignored;
  create_directories(fs::path(marker_).parent_path(), ignored);
  const std::ofstream marker(marker_);
  return result;
}

}  // namespace warpsan::overlay
