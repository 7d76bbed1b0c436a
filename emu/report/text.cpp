#include "report/text.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <string_view>

#include "model/patterns.h"
#include "model/words.h"

namespace warpsan {
namespace {

constexpr std::string_view bold = "1", red = "1;31", green = "1;32", magenta = "1;35", cyan = "36";
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::size_t widest_line = 160;

std::string paint(const TextStyle& style, std::string_view colour, std::string_view text) {
  return style.colour ? fmt::format("\033[{}m{}\033[0m", colour, text) : std::string(text);
}

bool continues_character(char c) { return (c & 0xC0) == 0x80; }

template <class Frame>
std::string place(const Frame& at) {
  if (at.line == 0) return at.file;
  return at.column == 0 ? fmt::format("{}:{}", at.file, at.line)
                        : fmt::format("{}:{}:{}", at.file, at.line, at.column);
}

struct Excerpt {
  std::string text;
  std::string indent;  // As wide as the text before the location's column.
};

std::optional<Excerpt> excerpt(const Location& at, const TextStyle& style) {
  const std::filesystem::path path = style.source_folder / at.file;
  std::error_code error;
  if (at.line == 0 || !is_regular_file(path, error)) return std::nullopt;
  std::ifstream file(path, std::ios::binary);
  std::string line;
  for (std::uint32_t number = 0; number < at.line; ++number)
    if (!std::getline(file, line)) return std::nullopt;
  if (line.ends_with('\r')) line.pop_back();

  std::size_t caret =
      std::min<std::size_t>(at.column > 0 ? at.column - 1 : line.find_first_not_of(" \t"), line.size());
  const auto drop = [&](std::size_t bytes, std::string_view mark) {
    line.replace(0, bytes, mark);
    caret = caret - std::min(caret, bytes) + mark.size();
  };
  if (line.starts_with(byte_order_mark)) drop(byte_order_mark.size(), "");
  if (line.size() > widest_line && caret > widest_line / 2) drop(caret - widest_line / 2, "...");
  if (line.size() > widest_line) line.replace(widest_line, std::string::npos, "...");

  Excerpt result{printable(line), ""};
  for (const char c : result.text.substr(0, caret))
    if (!continues_character(c)) result.indent += c == '\t' ? '\t' : ' ';
  return result;
}

Words call_stack(const Location& at) {
  Words lines;
  if (!at.inside.empty())
    lines.push_back(fmt::format("inside {}, at {}", without_template_arguments(at.inside.back().function),
                                place(at.inside.front())));
  if (!at.callers.empty()) lines.push_back("in " + at.function);
  for (const Caller& caller : at.callers)
    lines.push_back(fmt::format("called from {} at {}", caller.function, place(caller)));
  return lines;
}

std::string render_locations(const std::vector<Location>& locations, const TextStyle& style) {
  std::size_t width = 0;
  for (const Location& at : locations) width = std::max(width, std::to_string(at.line).size());
  const auto gutter = [&](const std::string& label) {
    return paint(style, cyan, fmt::format("  {:>{}} |", label, width));
  };

  std::string text;
  const Location* shown = nullptr;  // The location whose source line is the last one printed.
  std::string_view file = locations.empty() ? std::string_view() : locations.front().file;
  for (const Location& at : locations) {
    const std::string& note = at.note.empty() ? at.role : at.note;
    const std::optional<Excerpt> source = excerpt(at, style);
    if (!source) {
      text += fmt::format("  {}: {}\n", place(at), note);
      for (const std::string& line : call_stack(at)) text += fmt::format("    {}\n", line);
      continue;
    }
    if (at.file != file) text += fmt::format("  {}:\n", place(at));
    if (shown == nullptr || at.file != file || at.line != shown->line || source->text.size() > widest_line)
      text += fmt::format("{} {}\n", gutter(std::to_string(at.line)), source->text);
    text += fmt::format("{} {}{}\n", gutter(""), source->indent, paint(style, green, "^ " + note));
    const Location* next = &at + 1;
    const bool shares_stack = &at != &locations.back() && next->file == at.file && next->line == at.line &&
                              call_stack(*next) == call_stack(at);
    if (!shares_stack)
      for (const std::string& line : call_stack(at)) text += fmt::format("{}   {}\n", gutter(""), line);
    shown = call_stack(at).empty() || shares_stack ? &at : nullptr;
    file = at.file;
  }
  return text;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

bool stderr_is_terminal() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

TextStyle TextStyle::for_stderr() {
  const char* no_colour = std::getenv("NO_COLOR");
  std::error_code error;
  return {stderr_is_terminal() && (no_colour == nullptr || *no_colour == '\0'),
          std::filesystem::current_path(error)};
}

std::string printable(std::string text) {
  for (std::size_t i = 0; i < text.size();) {
    const auto lead = static_cast<unsigned char>(text[i]);
    const std::size_t length = lead < 0x80 ? 1 : std::countl_one(lead);
    const std::string_view rest = std::string_view(text).substr(i + 1, length - 1);
    const bool valid = lead < 0x80 ? lead == '\t' || (lead >= ' ' && lead != 0x7F)
                                   : lead >= 0xC2 && lead <= 0xF4 && rest.size() == length - 1 &&
                                         std::ranges::all_of(rest, continues_character);
    if (!valid) text[i] = '?';
    i += valid ? length : 1;
  }
  return text;
}

std::string render_text(const Entry& entry, Severity severity, const TextStyle& style) {
  const Finding& finding = entry.finding;
  const std::string where = finding.locations.empty() ? "warpsan" : place(finding.locations.front());
  std::string text = fmt::format(
      "{} {} {} [{}]\n", paint(style, bold, where + ":"),
      severity == Severity::error ? paint(style, red, "error:") : paint(style, magenta, "warning:"),
      paint(style, bold, finding.message), name_of(finding.kind));
  text += render_locations(finding.locations, style);

  const auto field = [&](std::string_view label, std::string_view value) {
    while (!value.empty()) {
      const std::string_view line = value.substr(0, value.find('\n'));
      text += fmt::format("  {}{}\n", paint(style, cyan, fmt::format("{:<8}", label)), line);
      value.remove_prefix(std::min(value.size(), line.size() + 1));
      label = "";
    }
  };
  field("in:", finding.context);
  field("why:", finding.why);
  field("fix:", finding.fix);
  if (finding.count > 1) field("seen:", counted(finding.count, "time"));
  for (const std::string& replay : entry.replays) field("replay:", replay);
  return text;
}

std::string render_summary(const Report& report, const TextStyle& style, const std::string& scope) {
  const std::size_t errors = report.count(Severity::error), warnings = report.count(Severity::warning);
  const bool whole = report.ending == Ending::exited;
  std::string counts;
  if (errors > 0) counts += paint(style, red, counted(errors, "error"));
  if (warnings > 0) counts += (errors > 0 ? ", " : "") + paint(style, magenta, counted(warnings, "warning"));
  if (counts.empty()) counts = paint(style, whole ? green : bold, "no findings");
  if (!report.suppressed().empty()) counts += fmt::format(", {} suppressed", report.suppressed().size());
  std::string notes;
  for (const std::string& note : report.notes) notes += fmt::format("warpsan: note: {}\n", printable(note));
  return fmt::format("{}warpsan: {}{}{}\n", notes, counts, scope,
                     whole ? "" : " so far; the program did not finish");
}

}  // namespace warpsan
