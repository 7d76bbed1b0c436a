// The two subcommands that the runtime calls for NVRTC and for loading its results. See model/device_image.h.
#pragma once

#include "model/words.h"

namespace warpsan {

// `warpsan nvrtc-compile`.
//   Reads:  the counts of options and of name expressions; those; then the name and text of the source and of
//   each header. Prints: the outcome and the log; after a success also the products, the image, and each
//   expression's symbol.
int nvrtc_compile();

// `warpsan nvrtc-link NVCC-FLAGS`. Reads an image, and prints a shared library.
int nvrtc_link(const Words& flags);

// What these share with nvvm.h. The second returns the exit status.
std::string read_all_input();
int print_answer(const std::string& bytes);
std::string image_unit(const Words& flags, const std::string& ir);

}  // namespace warpsan
