#include "report/html/markup.h"

#include "report/text.h"

namespace warpsan::page {

std::string escaped(std::string_view text) {
  const std::string clean = printable(std::string(text));
  std::string markup;
  for (std::size_t i = 0; i < clean.size(); ++i) {
    if (std::string_view("&<>\"'").find(clean[i]) != std::string_view::npos)
      markup += fmt::format("&#{};", int{clean[i]});
    else
      markup += text[i] == '\n' ? '\n' : clean[i];
  }
  return markup;
}

Html prose(std::string_view text) {
  Html result;
  for (;;) {
    const std::size_t open = text.find('`');
    const std::size_t close = open == std::string_view::npos ? open : text.find('`', open + 1);
    if (close == std::string_view::npos) return result += html("{}", text);
    result += html("{}<code>{}</code>", text.substr(0, open), text.substr(open + 1, close - open - 1));
    text.remove_prefix(close + 1);
  }
}

}  // namespace warpsan::page
