// The patterns by which users choose kernels, functions, files and threads.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warpsan {

// A shell pattern against a C++ name, with or without its namespaces and its template arguments.
bool matches_name(const std::string& pattern, const std::string& name);

// A shell pattern against a path, or against its end from any folder on. `*` crosses folders.
bool matches_path(const std::string& pattern, const std::string& path);

std::string without_template_arguments(std::string_view name);

// "BLOCK:THREAD". Each is `*`, or X[,Y[,Z]] of numbers, ranges and stars; a coordinate that is left out is 0.
class ThreadPattern {
 public:
  static std::optional<ThreadPattern> read(std::string_view text);

  [[nodiscard]] bool matches(const std::uint32_t (&block)[3], const std::uint32_t (&thread)[3]) const;
  [[nodiscard]] const std::string& text() const { return text_; }
  bool operator==(const ThreadPattern&) const = default;

 private:
  using Range = std::array<std::uint32_t, 2>;  // First and last.
  using Box = std::array<Range, 3>;

  static std::optional<Box> read_box(std::string_view text);

  std::string text_;
  Box block_{};
  Box thread_{};
};

}  // namespace warpsan
