// What our NVRTC returns in the place of PTX or a cubin, and what the runtime and the `warpsan` command say
// to each other about it.
//
// An image is text, because programs treat PTX as such. It is one unit, or after cuLinkComplete several in a
// row:
//
//   // warpsan device code: only warpsan's driver loads this
//   // 0.9.0 -arch=sm_80 -rdc=true
//   ...clang's IR for NVPTX...
//
// The second line has warpsan's version and the flags for the rest of the compiler, which runs when it is
// loaded.
#pragma once

#include <string>
#include <string_view>

#include "model/words.h"

namespace warpsan::device_image {

inline constexpr std::string_view first_line = "// warpsan device code: only warpsan's driver loads this\n";

// The first field of the answer of `warpsan nvrtc-compile`.
inline constexpr std::string_view compiled = "compiled", bad_option = "bad option", failed = "failed";

// Requests and answers are lists of C strings, each with its terminating zero.
inline std::string pack(const Words& fields) {
  std::string bytes;
  for (const std::string& field : fields) bytes.append(field.c_str(), field.size() + 1);
  return bytes;
}

inline Words unpack(std::string_view bytes) {
  Words fields;
  for (std::size_t end = 0; (end = bytes.find('\0')) != std::string_view::npos; bytes.remove_prefix(end + 1))
    fields.emplace_back(bytes.substr(0, end));
  return fields;
}

}  // namespace warpsan::device_image
