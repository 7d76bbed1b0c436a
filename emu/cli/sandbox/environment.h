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
    for (std::string& entry : *inherited) {
      const std::string_view name(entry.data(), entry.find('=') + 1);
      if (std::ranges::none_of(entries_, [&](std::string_view other) { return other.starts_with(name); }))
        entries_.push_back(entry.data());
    }
    entries_.push_back(nullptr);
  }

  operator char* const*() const { return entries_.data(); }

 private:
  // Read before the program can clear them, and kept until the process is gone.
  static inline std::vector<std::string>* const inherited = [] {
    auto* entries = new std::vector<std::string>;
    for (const char* name : {"LD_PRELOAD", "WARPSAN_SANDBOX", "WARPSAN_SANDBOX_TIME"})
      if (const char* value = std::getenv(name)) entries->push_back(name + std::string("=") + value);
    return entries;
  }();

  std::vector<char*> entries_;
};

}  // namespace warpsan::overlay
