// NVRTC's options, read into what matters here.
#pragma once

#include <string>

#include "model/words.h"

namespace warpsan {

struct NvrtcOptions {
  // In nvcc's words: those for the whole compiler, which the image carries, and those for clang alone.
  Words image_flags{};
  Words source_flags{};
  // The lines that -D, -U and -include stand for. They come after our headers, which a -DN=4 must not break.
  std::string directives{};
  std::string products = "PTX";
  bool is_device_by_default = false;
  bool searches_beside_source = true;
  bool is_nvcc = false;
};

// Throws UsageError for one that NVRTC does not have. After a first word `--warpsan-nvcc` they are nvcc's,
// for programs such as PyCUDA that would run `nvcc --cubin`.
NvrtcOptions read_nvrtc_options(const Words& words);

}  // namespace warpsan
