#include "report/source_files.h"

#include <algorithm>
#include <fstream>

#include "report/text.h"

namespace warpsan {

const std::vector<std::string>& SourceFiles::lines_of(const std::string& file) {
  const auto [entry, is_new] = files_.try_emplace(file);
  std::error_code error;
  if (!is_new || !is_regular_file(folder_ / file, error)) return entry->second;
  std::ifstream input(folder_ / file, std::ios::binary);
  for (std::string line; std::getline(input, line);) {
    if (line.ends_with('\r')) line.pop_back();
    entry->second.push_back(printable(line));
  }
  return entry->second;
}

std::string SourceFiles::snippet(const CodeLine& at, std::size_t width) {
  const std::vector<std::string>& lines = lines_of(at.file);
  if (at.line == 0 || at.line > lines.size()) return {};
  std::string_view text = lines[at.line - 1];
  if (text.starts_with(utf8_mark)) text.remove_prefix(utf8_mark.size());
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return shortened(text, width);
}

std::string shortened(std::string_view text, std::size_t width) {
  if (text.size() <= width) return std::string(text);
  std::size_t end = width - 3;
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;
  return std::string(text.substr(0, end)) + "...";
}

}  // namespace warpsan
