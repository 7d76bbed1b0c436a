#include "cli/fix/edits.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <list>
#include <ranges>

#include "cli/process.h"

namespace warpsan::fix {
namespace {

constexpr std::string_view blanks = " \t\r";

std::size_t start_of_line(std::string_view text, std::size_t offset) {
  return text.substr(0, offset).rfind('\n') + 1;
}

// Above the line at `start`, and above the pragmas that belong to it.
std::size_t above_pragmas(std::string_view text, std::size_t start) {
  while (start > 0) {
    const std::size_t above = start_of_line(text, start - 1);
    if (!text.substr(text.find_first_not_of(blanks, above)).starts_with("#pragma")) break;
    start = above;
  }
  return start;
}

}  // namespace

Edit insertion(const source::Gap& gap, const std::string& statement) {
  const source::Place& place = gap.beside;
  const std::string& file = place.file->name;
  const std::string_view text = place.tokens().text();
  const std::size_t begin = place.tokens().begin(place.statement().all.first),
                    end = place.tokens().end(place.statement().all.last);
  if (place.path.size() < 2 || place.path[place.path.size() - 2]->type != source::Statement::Type::block)
    return {{file, begin, 0, gap.is_after ? "{ " : "{ " + statement + " "},
            {file, end, 0, gap.is_after ? " " + statement + " }" : " }"}};

  const std::size_t line = start_of_line(text, begin), next_line = text.find('\n', end) + 1;
  const std::size_t indent = text.find_first_not_of(blanks, line) - line;
  const std::string_view rest = text.substr(std::min(text.size(), text.find_first_not_of(blanks, end)));
  const bool is_crlf = next_line > 1 && text[next_line - 2] == '\r';
  const std::string whole_line =
      fmt::format("{}{}{}", text.substr(line, indent), statement, is_crlf ? "\r\n" : "\n");
  if (!gap.is_after)
    return {line + indent == begin ? Replacement{file, above_pragmas(text, line), 0, whole_line}
                                   : Replacement{file, begin, 0, statement + " "}};
  const bool ends_line = next_line != 0 && (rest.starts_with('\n') || rest.starts_with("//"));
  return {ends_line ? Replacement{file, next_line, 0, whole_line}
                    : Replacement{file, end, 0, " " + statement}};
}

Replacement replacement(const source::File& file, source::Span span, std::string text) {
  return {file.name, file.tokens.begin(span.first),
          file.tokens.end(span.last) - file.tokens.begin(span.first), std::move(text)};
}

bool clash(const Edit& a, const Edit& b) {
  return std::ranges::any_of(a, [&](const Replacement& x) {
    return std::ranges::any_of(b, [&](const Replacement& y) {
      const bool is_repeat =
          x.offset == y.offset && x.text == y.text && x.text.find(';') != std::string::npos;
      return x.file == y.file &&
             (is_repeat || (x.offset < y.offset + y.length && y.offset < x.offset + x.length));
    });
  });
}

Draft::Draft(const std::vector<Edit>& edits, source::Sources& sources) : sources_(sources) {
  for (const Edit& edit : edits) replacements_.insert(replacements_.end(), edit.begin(), edit.end());
  std::ranges::stable_sort(replacements_, {}, [](const Replacement& each) {
    return std::tie(each.file, each.offset, each.length);
  });
  for (const Replacement& each : std::views::reverse(replacements_))
    texts_.try_emplace(each.file, sources.file(each.file)->tokens.text())
        .first->second.replace(each.offset, each.length, each.text);
}

template <class Frame>
void Draft::map_back(Frame& frame) const {
  const auto changed = texts_.find(frame.file);
  if (changed == texts_.end()) return;
  std::size_t offset = source::offset_of(changed->second, frame.line, frame.column);
  for (const Replacement& each : replacements_) {
    if (each.file != frame.file) continue;
    if (offset < each.offset) break;
    if (offset < each.offset + each.text.size()) {
      offset = each.offset;
      break;
    }
    offset += each.length - each.text.size();
  }
  const std::string_view before =
      std::string_view(sources_.file(frame.file)->tokens.text()).substr(0, offset);
  frame.line = std::ranges::count(before, '\n') + 1;
  frame.column = offset - start_of_line(before, offset) + 1;
}

void Draft::map_back(Finding& finding) const {
  const auto map_all = [&](std::vector<Location>& locations) {
    for (Location& at : locations) {
      map_back(at);
      for (Caller& caller : at.callers) map_back(caller);
    }
  };
  map_all(finding.locations);
  for (Remedy& remedy : finding.remedies) map_all(remedy.at);
}

std::string Draft::diff() const {
  const TemporaryFolder work;
  std::string all;
  for (const auto& [file, text] : texts_) {
    write_file(work / "old", sources_.file(file)->tokens.text());
    write_file(work / "new", text);
    // The tab ends a name that has spaces.
    const std::string name =
        fs::absolute(file).lexically_normal().lexically_relative(fs::current_path()).string() + "\t";
    execute({.words = {"diff", "-a", "-u", "--label", "a/" + name, "--label", "b/" + name, work / "old",
                       work / "new"},
             .output = work / "diff"});
    all += read_file(work / "diff").value_or("");
  }
  return all;
}

void Draft::apply() const {
  // A rename is atomic, so each file is whole whenever this is interrupted.
  std::list<TemporaryFolder> folders;
  for (const auto& [file, text] : texts_) {
    const fs::path target = fs::canonical(file);
    const fs::perms permissions = status(target).permissions();
    if ((permissions & (fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write)) ==
            fs::perms::none ||
        access(target.c_str(), W_OK) != 0 || access(target.parent_path().c_str(), W_OK) != 0)
      throw UsageError(fmt::format("'{}' or its folder is read-only, so no file was changed", file));
    if (read_file(target) != sources_.file(file)->tokens.text())
      throw UsageError(fmt::format("'{}' was edited meanwhile, so no file was changed", file));
    const fs::path copy = folders.emplace_back(target.parent_path()) / "new";
    write_file(copy, text);
    fs::permissions(copy, permissions);
  }
  auto folder = folders.begin();
  for (const auto& [file, text] : texts_) rename(*folder++ / "new", fs::canonical(file));
}

}  // namespace warpsan::fix
