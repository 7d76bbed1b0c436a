// Whether any thread of the program could still end a kernel's wait.
#pragma once

#include <sys/types.h>

#include <vector>

namespace warpsan {

// Leaves the calling thread out of count_active_host_threads().
void mark_as_own_thread();

// The threads of this process that are running or may wake by themselves, the caller included. One that waits
// for another thread with no time limit does not count, and idle workers of TBB and OpenMP are such.
unsigned count_active_host_threads(const std::vector<pid_t>& left_out = {});

}  // namespace warpsan
