#include "runtime/session/terminal.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

namespace warpsan {

void Terminal::print(const std::string& text) {
  const std::string whole = std::exchange(shows_progress_, false) ? "\033[K" + text : text;
  for (std::string_view rest = whole; !rest.empty();) {
    const ssize_t written = write(STDERR_FILENO, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) return;
    rest.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

void Terminal::show_progress(const std::string& line) {
  // No wrapping, and the cursor goes back to the margin, where the program's own output overwrites it.
  print(line.empty() ? "" : fmt::format("\033[?7lwarpsan: {}\033[K\033[?7h\r", line));
  shows_progress_ = !line.empty();
}

}  // namespace warpsan
