// A private, copy-on-write view of the file system, for a process that must leave the user's files alone.
//
// WARPSAN_SANDBOX names a folder. A file /a/b that the process writes is `written`/a/b in there, and one that
// it removes is marked in `removed`. Without the variable every path stands for itself.
//
// A listing of a folder that really exists does not show what was written to it or removed from it.
#pragma once

#include <cstdint>
#include <string>

namespace warpsan::overlay {

inline constexpr const char* written = "written";
inline constexpr const char* removed = "removed";

enum class Use : std::uint8_t {
  read,
  change,   // It may be written, and keeps its contents.
  replace,  // It may be written, and its contents do not matter.
};

enum class Link : std::uint8_t { follow, keep };

// The path to hand to the kernel in the place of `path`, which starts at the open folder `from`.
class Path {
 public:
  Path(int from, const char* path, Use use, Link link = Link::follow);

  operator const char*() const { return redirected_.empty() ? original_ : redirected_.c_str(); }

  // Given the result of removing or renaming this path, hides the real file too. Returns that result.
  [[nodiscard]] int hide_if_done(int result) const;

 private:
  const char* original_;
  std::string redirected_;
  std::string marker_;
};

}  // namespace warpsan::overlay
