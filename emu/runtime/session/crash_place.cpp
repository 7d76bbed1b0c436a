#include "runtime/session/crash_place.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/core.h>
#include <link.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <filesystem>

#include "model/words.h"

namespace warpsan {
namespace {

// This function, the handler and the kernel's trampoline lie above the instruction that faulted.
constexpr std::size_t frames_of_handler = 3;

std::array<void*, 32> frames;
std::size_t frame_count = 0;

// The line at an address, and those that it was inlined into.
Words lines_at(const std::byte* address) {
  Dl_info symbol;
  link_map* object = nullptr;
  if (dladdr1(address, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) == 0) return {};
  const std::string file = *object->l_name != 0 ? object->l_name : fmt::format("/proc/{}/exe", getpid());
  const std::string offset = fmt::format("{:#x}", reinterpret_cast<std::uintptr_t>(address) - object->l_addr);
  std::FILE* answer =
      popen((join_words({"addr2line", "-i", "-e", file, offset}) + " 2>/dev/null").c_str(), "r");
  if (answer == nullptr) return {};
  std::string text(4096, 0);
  text.resize(std::fread(text.data(), 1, text.size(), answer));
  pclose(answer);
  return split_at(text, '\n');
}

}  // namespace

[[gnu::noinline]] void remember_crash_stack() { frame_count = backtrace(frames.data(), frames.size()); }

std::string crash_place() {
  for (std::size_t n = frames_of_handler; n < frame_count; ++n)
    // All but the first are return addresses, which lie after their calls.
    for (const std::string& line :
         lines_at(static_cast<std::byte*>(frames[n]) - (n > frames_of_handler ? 1 : 0))) {
      if (!line.starts_with('/') || line.starts_with("/usr/") || line.find("/warpsan/include/") != line.npos)
        continue;
      std::error_code ignored;
      return std::filesystem::path(line.substr(0, line.find(" (discriminator")))
          .lexically_proximate(std::filesystem::current_path(ignored));
    }
  return {};
}

}  // namespace warpsan
