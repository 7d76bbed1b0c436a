#include "ptx/syntax.h"

#include <charconv>

namespace warpsan::ptx {

bool Declaration::declares(std::string_view candidate) const {
  if (!count) return candidate == name;
  if (!candidate.starts_with(name)) return false;
  const std::string_view digits = candidate.substr(name.size());
  std::uint64_t index = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), index);
  return error == std::errc{} && end == digits.end() && index < *count;
}

}  // namespace warpsan::ptx
