// Reads enough of C++ sources to tell which folder uses which. It relies on clang-format's layout.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace layout {

// The text of each file, by its path from the root.
using Sources = std::map<std::filesystem::path, std::string>;

// What each folder may use beside itself. "check/*" stands for that folder and all below it, and "<llvm>" for
// a library.
using Rules = std::map<std::string, std::set<std::string>>;

Sources read_sources(const std::filesystem::path& root);

// One line for each #include and each forward declaration that the rules do not allow, and for each folder
// that has sources but no rule, or a rule but no sources. Libraries that no rule names are free to all.
std::vector<std::string> find_breaches(const Sources& sources, const Rules& rules);

// Those with more than `limit` files of any kind, not counting the files of their sub-folders.
std::vector<std::string> find_crowded_folders(const Sources& sources, std::size_t limit);

}  // namespace layout
