// A thread that sees the process end in the ways that exit() does not cover, and that keeps time meanwhile.
//
// Signal handlers only wake this thread and wait, so its callbacks may lock and allocate. If a crash has left
// a lock held, the handler gives up after a few seconds and the process dies of its signal.
#pragma once

#include <functional>

#include "report/report.h"

namespace warpsan {

struct WatchCallbacks {
  // Called at most once. `signal` is 0 for _exit() and for the timeout. Returns the exit status that is to
  // replace the program's own, or 0.
  std::function<int(Ending ending, int signal)> end;

  // Called a few times a second. May be empty.
  std::function<void()> tick;
};

// A timeout of 0 is none. Signals that are ignored or already handled are left alone, and a child that
// fork() makes is not watched.
void start_watch(double timeout_seconds, WatchCallbacks callbacks);

}  // namespace warpsan
