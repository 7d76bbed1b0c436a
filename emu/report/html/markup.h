// Text on its way into the page.
//
// Invariant: an Html holds only markup that we wrote and text that was escaped, because `html` escapes every
// argument that is neither a number nor an Html.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <type_traits>

namespace warpsan::page {

struct Html {
  std::string markup;

  Html& operator+=(const Html& more) {
    markup += more.markup;
    return *this;
  }
  [[nodiscard]] bool empty() const { return markup.empty(); }
};

// Safe in an element and in a quoted attribute. Line ends stay; other control characters become '?'.
std::string escaped(std::string_view text);

inline std::string_view as_markup(const Html& part) { return part.markup; }
inline std::string as_markup(std::string_view text) { return escaped(text); }
template <class Number>
  requires std::is_arithmetic_v<Number>
Number as_markup(Number number) {
  return number;
}

template <class... Parts>
Html html(fmt::format_string<decltype(as_markup(std::declval<const Parts&>()))...> format,
          const Parts&... parts) {
  return {fmt::format(format, as_markup(parts)...)};
}

// A finding's words, with `this` set as code.
Html prose(std::string_view text);

}  // namespace warpsan::page
