// What a run prints to stderr. A progress line stays at the bottom until anything else is printed.
//
// No locks: its owner holds one.
#pragma once

#include <string>

namespace warpsan {

class Terminal {
 public:
  // Not through stdio: a crashed thread may hold its lock.
  void print(const std::string& text);
  // An empty line only removes the one before.
  void show_progress(const std::string& line);

 private:
  bool shows_progress_ = false;
};

}  // namespace warpsan
