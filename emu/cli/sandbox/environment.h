// The environment of a new program, with the variables that keep it in the sandbox even after `env -i`.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

namespace warpsan::overlay {

class Environment {
 public:
  explicit Environment(char* const* given) {
    for (; given != nullptr && *given != nullptr; ++given) entries_.push_back(*given);
    for (std::string& entry : inherited()) {
      const std::string_view name(entry.data(), entry.find('=') + 1);
      if (std::ranges::none_of(entries_, [&](std::string_view other) { return other.starts_with(name); }))
        entries_.push_back(entry.data());
    }
    entries_.push_back(nullptr);
  }

  operator char* const*() const { return entries_.data(); }

 private:
  // Kept until the process is gone. Another library's constructor may ask before this library's have run.
  static std::vector<std::string>& inherited() {
    static auto* const entries = [] {
      auto* found = new std::vector<std::string>;
      for (const char* name : {"LD_PRELOAD", "WARPSAN_SANDBOX", "WARPSAN_SANDBOX_TIME"})
        if (const char* value = std::getenv(name)) found->push_back(name + std::string("=") + value);
      return found;
    }();
    return *entries;
  }
  // Before the program can clear them.
  [[gnu::constructor]] static void read_early() { inherited(); }

  std::vector<char*> entries_;
};

}  // namespace warpsan::overlay
