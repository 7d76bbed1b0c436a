// `warpsan cc`: a drop-in for nvcc.
#pragma once

#include "model/words.h"

namespace warpsan {

int cc(const Words& words);

}  // namespace warpsan
