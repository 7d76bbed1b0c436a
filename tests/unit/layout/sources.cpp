#include "layout/sources.h"

#include <algorithm>
#include <fstream>
#include <regex>
#include <sstream>

namespace layout {
namespace {

namespace fs = std::filesystem;

struct Mention {
  std::string name;  // A header as it is written, with its opening quote or bracket, or a qualified type.
  std::string line;
};

struct Contents {
  std::vector<Mention> includes;
  std::vector<Mention> declared;  // Types that are only declared.
  std::vector<std::string> defined;
};

bool is_cpp(const fs::path& file) {
  return file.extension() == ".h" || file.extension() == ".cpp" || file.extension() == ".hpp" ||
         file.extension() == ".inc";
}

// clang-format indents neither namespaces nor what is directly in them, so only unindented lines matter.
Contents parse(const std::string& text) {
  static const std::regex include(R"re(#include (["<][^">]+).*)re");
  static const std::regex space(R"((?:inline )?namespace ?([\w:]*) \{.*)");
  static const std::regex type(
      R"((?:class|struct|union|enum class|enum) (?:alignas\(\w+\) )?(\w+)(?: [^{;]*)?([{;]?).*)");
  Contents contents;
  std::vector<std::string> scopes{""};
  // clang-format leaves the end of a very short namespace without its comment.
  bool has_seen_body = false;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::smatch match;
    if (line.empty() || line.starts_with("//")) continue;
    if (line.starts_with(' ')) {
      has_seen_body = true;
    } else if (std::regex_match(line, match, include)) {
      contents.includes.push_back({match[1], line});
    } else if (std::regex_match(line, match, space)) {
      scopes.push_back(scopes.back() + match.str(1) + "::");
      has_seen_body = false;
    } else if (line.starts_with("}  // namespace") || (line == "}" && !has_seen_body)) {
      if (scopes.size() > 1) scopes.pop_back();
    } else if (std::regex_match(line, match, type)) {
      if (match[2] == ";")
        contents.declared.push_back({scopes.back() + match.str(1), line});
      else
        contents.defined.push_back(scopes.back() + match.str(1));
    }
  }
  return contents;
}

std::string library_of(const std::string& name) {
  return "<" + name.substr(0, name.find_first_of("/:")) + ">";
}

class Judge {
 public:
  explicit Judge(const Rules& rules) : rules_(rules) {}

  void add_definition(const std::string& type, const std::string& folder) { homes_.emplace(type, folder); }

  [[nodiscard]] bool may_include(const std::string& folder, const std::string& header) const {
    const fs::path path = header.substr(1);
    if (header.starts_with('<')) return may_use_library(folder, library_of(path));
    // Other paths are written from the root.
    const bool is_relative = !path.has_parent_path() || !rules_.contains(path.parent_path());
    const std::string used = (is_relative ? (folder / path).lexically_normal() : path).parent_path();
    return may_use(folder, used);
  }

  [[nodiscard]] bool may_declare(const std::string& folder, const std::string& type) const {
    const auto [first, end] = homes_.equal_range(type);
    // What no file defines is a library's, or a tag or an opaque handle.
    if (first == end) return may_use_library(folder, library_of(type));
    return std::any_of(first, end, [&](const auto& home) { return may_use(folder, home.second); });
  }

 private:
  [[nodiscard]] bool may_use_library(const std::string& folder, const std::string& library) const {
    return may_use(folder, library) ||
           std::ranges::none_of(rules_, [&](const auto& rule) { return rule.second.contains(library); });
  }

  [[nodiscard]] bool may_use(const std::string& folder, const std::string& used) const {
    return used == folder || std::ranges::any_of(rules_.at(folder), [&](const std::string& allowed) {
             return allowed.ends_with("/*") ? (used + "/").starts_with(allowed.substr(0, allowed.size() - 1))
                                            : used == allowed;
           });
  }

  const Rules& rules_;
  std::multimap<std::string, std::string> homes_;  // The folders that define each type.
};

}  // namespace

Sources read_sources(const fs::path& root) {
  Sources sources;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    if (!entry.is_regular_file()) continue;
    std::ostringstream text;
    text << std::ifstream(entry.path()).rdbuf();
    sources[entry.path().lexically_relative(root)] = text.str();
  }
  return sources;
}

std::vector<std::string> find_breaches(const Sources& sources, const Rules& rules) {
  Judge judge(rules);
  std::map<fs::path, Contents> files;
  std::set<std::string> folders;
  for (const auto& [file, text] : sources) {
    if (!is_cpp(file)) continue;
    folders.insert(file.parent_path());
    files[file] = parse(text);
    for (const std::string& type : files[file].defined) judge.add_definition(type, file.parent_path());
  }

  std::vector<std::string> breaches;
  for (const std::string& folder : folders)
    if (!rules.contains(folder)) breaches.push_back(folder + " has no rule");
  for (const auto& [folder, allowed] : rules)
    if (!folders.contains(folder)) breaches.push_back(folder + " has a rule but no sources");
  for (const auto& [file, contents] : files) {
    const std::string folder = file.parent_path();
    if (!rules.contains(folder)) continue;
    for (const auto& [header, line] : contents.includes)
      if (!judge.may_include(folder, header)) breaches.push_back(file.string() + ": " + line);
    for (const auto& [type, line] : contents.declared)
      if (!judge.may_declare(folder, type)) breaches.push_back(file.string() + ": " + line);
  }
  return breaches;
}

std::vector<std::string> find_crowded_folders(const Sources& sources, std::size_t limit) {
  std::map<std::string, std::size_t> counts;
  std::vector<std::string> crowded;
  for (const auto& [file, text] : sources)
    if (++counts[file.parent_path()] == limit + 1) crowded.push_back(file.parent_path());
  return crowded;
}

}  // namespace layout
