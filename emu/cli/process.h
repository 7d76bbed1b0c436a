// Other programs, run as children or in our place.
//
// Invariant: no child outlives us. Once forward_signals() has been called, a signal that would end us goes to
// the children instead, and the next wait throws Interrupted so that destructors can clean up.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <functional>

#include <vector>
#include "cli/files.h"
#include "model/words.h"

namespace warpsan {

struct Command {
  Words words;
  fs::path program{};   // If empty, words[0], looked up on PATH.
  Words environment{};  // NAME=value, over our own.
  int input = 0;        // The descriptor that becomes its stdin.
  fs::path output{};    // If not empty, the files that take its stdout and stderr.
  fs::path errors{};
  std::vector<int> silenced{};  // Descriptors that lead to /dev/null in it.
};

struct Interrupted {
  int signal;
};

void forward_signals();
void throw_if_interrupted();

// Returns the exit status as a shell reports it. Throws UsageError if the program cannot be started.
int execute(const Command& command);

// Uses only the words, the program and the environment.
[[noreturn]] void replace_process(const Command& command);

// The cores that this process may use.
unsigned available_cores();

// Calls work(0) to work(count - 1) on up to `workers` threads. After an exception no more calls start; the
// one of the lowest index is rethrown.
void run_in_parallel(std::size_t count, unsigned workers, const std::function<void(std::size_t)>& work);

}  // namespace warpsan
