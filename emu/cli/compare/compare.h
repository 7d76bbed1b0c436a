// `warpsan compare`: records what a program shows on a real GPU, and holds the emulator's run against that.
#pragma once

#include "model/words.h"

namespace warpsan {

inline constexpr int differs_status = 1;

// `words` follow the name of the command. Returns the exit status.
int compare(const Words& words);

}  // namespace warpsan
