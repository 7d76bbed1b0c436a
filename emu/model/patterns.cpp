#include "model/patterns.h"

#include <fnmatch.h>

#include <algorithm>
#include <charconv>

#include "model/words.h"

namespace warpsan {
namespace {

// Names and paths may hold brackets of their own, so they also match as they are.
bool matches_end(const std::string& pattern, const std::string& text, const std::string& separator) {
  const std::string whole = separator + text;
  return whole.ends_with(separator + pattern) ||
         fnmatch(("*" + separator + pattern).c_str(), whole.c_str(), 0) == 0;
}

std::optional<std::uint32_t> coordinate(std::string_view text) {
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace

bool matches_name(const std::string& pattern, const std::string& name) {
  return !name.empty() &&
         (matches_end(pattern, name, "::") || matches_end(pattern, without_template_arguments(name), "::"));
}

bool matches_path(const std::string& pattern, const std::string& path) {
  return matches_end(pattern.starts_with("./") ? pattern.substr(2) : pattern, path, "/");
}

std::string without_template_arguments(std::string_view name) {
  std::string plain;
  int depth = 0;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool in_operator =
        i > 0 && name.substr(0, name.find_last_not_of("<>-=", i) + 1).ends_with("operator");
    if (name[i] == '<' && !in_operator) ++depth;
    if (depth == 0) plain += name[i];
    if (name[i] == '>' && !in_operator && depth > 0) --depth;
  }
  return plain;
}

std::optional<ThreadPattern::Box> ThreadPattern::read_box(std::string_view text) {
  constexpr Range any{0, UINT32_MAX};
  if (text == "*") return Box{any, any, any};
  const Words axes = split_at(text, ',');
  if (axes.size() > 3 || std::ssize(axes) != std::ranges::count(text, ',') + 1) return std::nullopt;
  Box box{};
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const std::string_view range = axes[axis];
    const std::size_t dash = range.find('-');
    const std::optional<std::uint32_t> first = coordinate(range.substr(0, dash));
    const std::optional<std::uint32_t> last =
        dash == std::string_view::npos ? first : coordinate(range.substr(dash + 1));
    if (range != "*" && (!first || !last || *first > *last)) return std::nullopt;
    box[axis] = range == "*" ? any : Range{*first, *last};
  }
  return box;
}

std::optional<ThreadPattern> ThreadPattern::read(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const std::optional<Box> block = read_box(text.substr(0, colon));
  const std::optional<Box> thread = read_box(text.substr(colon + 1));
  if (!block || !thread) return std::nullopt;
  ThreadPattern pattern;
  pattern.text_ = text;
  pattern.block_ = *block;
  pattern.thread_ = *thread;
  return pattern;
}

bool ThreadPattern::matches(const std::uint32_t (&block)[3], const std::uint32_t (&thread)[3]) const {
  const auto within = [](std::uint32_t value, Range range) { return range[0] <= value && value <= range[1]; };
  return std::ranges::equal(block, block_, within) && std::ranges::equal(thread, thread_, within);
}

}  // namespace warpsan
