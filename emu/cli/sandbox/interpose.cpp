// The C library's functions that take a path, redirected to the overlay. `explore` preloads this library.
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include <unistd.h>
#include <filesystem>
#include <string>
#include "cli/sandbox/environment.h"
#include "cli/sandbox/overlay.h"

namespace warpsan::overlay {
namespace {

using Name = const char*;
using Names = char* const*;

Use use_of(int flags) {
  if ((flags & O_TMPFILE) == O_TMPFILE || (flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)) == 0)
    return Use::read;
  return (flags & O_TRUNC) != 0 ? Use::replace : Use::change;
}

Use use_of(const char* mode) {
  if (mode[0] == 'w') return Use::replace;
  return mode[0] == 'a' || std::strchr(mode, '+') != nullptr ? Use::change : Use::read;
}

Path here(Name name, Use use) { return {AT_FDCWD, name, use}; }
Path entry(int from, Name name, Use use) { return {from, name, use, Link::keep}; }
Path inspected(int from, Name name, int flags) {
  return {from, name, Use::read, (flags & AT_SYMLINK_NOFOLLOW) != 0 ? Link::keep : Link::follow};
}

template <class Call>
int removing(int from, Name name, Use use, Call call) {
  const Path path = entry(from, name, use);
  return path.hide_if_done(call(path));
}

// The call fills in six characters before the suffix, with which both patterns end.
template <class Call>
auto filling(char* pattern, Call call, int suffix = 0) {
  const std::size_t filled = 6 + suffix;
  std::string redirected(entry(AT_FDCWD, pattern, Use::replace));
  const auto result = call(redirected.data());
  if (std::strlen(pattern) >= filled && redirected.size() >= filled)
    redirected.copy(pattern + std::strlen(pattern) - filled, filled, redirected.size() - filled);
  return result;
}

// Without a name, freopen() gives the file that is open another mode.
template <class Call>
FILE* reopening(Name name, Name mode, FILE* file, Call call) {
  std::error_code error;
  const std::filesystem::path same =
      name == nullptr ? std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(fileno(file)), error)
                      : "";
  if (use_of(mode) != Use::read && is_regular_file(same, error)) name = same.c_str();
  return call(here(name, use_of(mode)), mode, file);
}

const auto process_start = std::chrono::steady_clock::now();

// Every run starts in the same second, so that srand(time(0)) gives them all the same input.
std::time_t shared_time(std::time_t real, std::time_t* out) {
  static const char* const start = std::getenv("WARPSAN_SANDBOX_TIME");
  const auto elapsed =
      std::chrono::floor<std::chrono::seconds>(std::chrono::steady_clock::now() - process_start);
  const std::time_t now = start != nullptr ? std::atoll(start) + elapsed.count() : real;
  if (out != nullptr) *out = now;
  return now;
}

}  // namespace

// Defines the symbol `name`, in whose body `real` is the function that it stands in front of.
#define INTERPOSE(Result, name, parameters, ...)                                                     \
  [[gnu::visibility("default")]] Result sandboxed_##name parameters asm(#name);                      \
  Result sandboxed_##name parameters {                                                               \
    static const auto real = reinterpret_cast<decltype(&sandboxed_##name)>(dlsym(RTLD_NEXT, #name)); \
    return __VA_ARGS__;                                                                              \
  }

#define INTERPOSE_WITH_64(Result, name, ...) \
  INTERPOSE(Result, name, __VA_ARGS__)       \
  INTERPOSE(Result, name##64, __VA_ARGS__)

// clang-format off
INTERPOSE_WITH_64(int, open, (Name n, int flags, mode_t m), real(here(n, use_of(flags)), flags, m))
INTERPOSE_WITH_64(int, openat, (int d, Name n, int flags, mode_t m), real(d, Path(d, n, use_of(flags)), flags, m))
INTERPOSE(int, __open_2, (Name n, int flags), real(here(n, use_of(flags)), flags))
INTERPOSE(int, __open64_2, (Name n, int flags), real(here(n, use_of(flags)), flags))
INTERPOSE_WITH_64(int, creat, (Name n, mode_t m), real(here(n, Use::replace), m))
INTERPOSE_WITH_64(FILE*, fopen, (Name n, Name mode), real(here(n, use_of(mode)), mode))
INTERPOSE_WITH_64(FILE*, freopen, (Name n, Name mode, FILE* f), reopening(n, mode, f, real))
INTERPOSE_WITH_64(int, truncate, (Name n, off_t size), real(here(n, Use::change), size))
INTERPOSE(int, chmod, (Name n, mode_t m), real(here(n, Use::change), m))
INTERPOSE(int, fchmodat, (int d, Name n, mode_t m, int flags), real(d, Path(d, n, Use::change), m, flags))

INTERPOSE_WITH_64(int, stat, (Name n, void* out), real(here(n, Use::read), out))
INTERPOSE_WITH_64(int, lstat, (Name n, void* out), real(entry(AT_FDCWD, n, Use::read), out))
INTERPOSE_WITH_64(int, fstatat, (int d, Name n, void* out, int flags), real(d, inspected(d, n, flags), out, flags))
INTERPOSE(int, statx, (int d, Name n, int flags, unsigned mask, void* out), real(d, inspected(d, n, flags), flags, mask, out))
INTERPOSE(int, access, (Name n, int how), real(here(n, Use::read), how))
INTERPOSE(int, faccessat, (int d, Name n, int how, int flags), real(d, inspected(d, n, flags), how, flags))
INTERPOSE(DIR*, opendir, (Name n), real(here(n, Use::read)))
INTERPOSE(int, chdir, (Name n), real(here(n, Use::read)))

INTERPOSE(int, mkdir, (Name n, mode_t m), real(here(n, Use::replace), m))
INTERPOSE(int, mkdirat, (int d, Name n, mode_t m), real(d, Path(d, n, Use::replace), m))
INTERPOSE(int, mkfifo, (Name n, mode_t m), real(here(n, Use::replace), m))
INTERPOSE(int, mkfifoat, (int d, Name n, mode_t m), real(d, Path(d, n, Use::replace), m))
INTERPOSE(int, symlink, (Name target, Name n), real(target, entry(AT_FDCWD, n, Use::replace)))
INTERPOSE(int, symlinkat, (Name target, int d, Name n), real(target, d, entry(d, n, Use::replace)))
INTERPOSE(int, link, (Name n, Name to), real(here(n, Use::change), entry(AT_FDCWD, to, Use::change)))
INTERPOSE_WITH_64(int, mkstemp, (char* pattern), filling(pattern, real))
INTERPOSE_WITH_64(int, mkostemp, (char* pattern, int flags), filling(pattern, [&](char* path) { return real(path, flags); }))
INTERPOSE_WITH_64(int, mkstemps, (char* pattern, int suffix),
                  filling(pattern, [&](char* path) { return real(path, suffix); }, suffix))
INTERPOSE_WITH_64(int, mkostemps, (char* pattern, int suffix, int flags),
                  filling(pattern, [&](char* path) { return real(path, suffix, flags); }, suffix))
INTERPOSE(char*, mkdtemp, (char* pattern), filling(pattern, real) != nullptr ? pattern : nullptr)

INTERPOSE(int, unlink, (Name n), removing(AT_FDCWD, n, Use::replace, real))
INTERPOSE(int, remove, (Name n), removing(AT_FDCWD, n, Use::replace, real))
INTERPOSE(int, rmdir, (Name n), removing(AT_FDCWD, n, Use::replace, real))
INTERPOSE(int, unlinkat, (int d, Name n, int flags),
          removing(d, n, Use::replace, [&](Name path) { return real(d, path, flags); }))
INTERPOSE(int, rename, (Name n, Name to),
          removing(AT_FDCWD, n, Use::change, [&](Name path) { return real(path, entry(AT_FDCWD, to, Use::change)); }))
INTERPOSE(int, renameat, (int d, Name n, int e, Name to),
          removing(d, n, Use::change, [&](Name path) { return real(d, path, e, entry(e, to, Use::change)); }))
INTERPOSE(int, renameat2, (int d, Name n, int e, Name to, unsigned flags),
          removing(d, n, Use::change, [&](Name path) { return real(d, path, e, entry(e, to, Use::change), flags); }))

INTERPOSE(int, execve, (Name n, Names words, Names all), real(n, words, Environment(all)))
INTERPOSE(int, execvpe, (Name n, Names words, Names all), real(n, words, Environment(all)))
INTERPOSE(int, execv, (Name n, Names words), (static_cast<void>(real), sandboxed_execve(n, words, environ)))
INTERPOSE(int, execvp, (Name n, Names words), (static_cast<void>(real), sandboxed_execvpe(n, words, environ)))
INTERPOSE(int, posix_spawn, (pid_t* child, Name n, void* actions, void* how, Names words, Names all),
          real(child, n, actions, how, words, Environment(all)))
INTERPOSE(int, posix_spawnp, (pid_t* child, Name n, void* actions, void* how, Names words, Names all),
          real(child, n, actions, how, words, Environment(all)))

INTERPOSE(std::time_t, time, (std::time_t* out), shared_time(real(nullptr), out))
// clang-format on

}  // namespace warpsan::overlay
