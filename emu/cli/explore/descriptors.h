// The open descriptors, beyond stdin, stdout and stderr, that the program inherits. `explore` runs it many
// times, and each run must read the same input, while only one may write.
#pragma once

#include <vector>

#include "cli/files.h"
#include "model/words.h"

namespace warpsan {

// For an argument such as /dev/fd/63, which a shell makes of `<(seq 8)`: reads the pipe to its end, and puts
// a file in `folder` in its place. Throws UsageError for a named pipe, which the program might read or write.
void save_pipes_in(const Words& arguments, const fs::path& folder);

// Those through which a run could write to the user's files, as after `3>>log`.
std::vector<int> descriptors_for_output();

}  // namespace warpsan
