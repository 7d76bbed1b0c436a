#include "compiler/ir/readable_names.h"

#include <llvm/Support/Regex.h>

#include <utility>

namespace warpsan::compiler {
namespace {

constexpr std::size_t longest_name = 100;
constexpr int deepest_arguments = 4;

// "float, 128, Pair<int, 2>, true" becomes "..., 128, ..., true": numbers tell instances apart.
std::string numbers_among(const std::string& arguments) {
  static const llvm::Regex number("^ ?(-?[0-9]+|true|false)$");
  std::string kept, argument;
  int depth = 0;
  for (const char c : arguments + ',') {
    depth += c == '<' || c == '(' ? 1 : c == '>' || c == ')' ? -1 : 0;
    if (c != ',' || depth > 0) {
      argument += c;
    } else if (const std::string last = std::exchange(argument, ""); number.match(last)) {
      kept += (kept.empty() ? "" : ",") + last;
    } else if (!kept.ends_with("...")) {
      kept += kept.empty() ? "..." : ", ...";
    }
  }
  return kept;
}

std::string elide_below(const std::string& name, int most) {
  std::string shorter, arguments;
  int depth = 0;
  for (const char c : name) {
    if (c == '>' && depth > 0 && --depth == most) shorter += numbers_among(std::exchange(arguments, ""));
    (depth <= most ? shorter : arguments) += c;
    if (c == '<' && !shorter.ends_with("operator<") && !shorter.ends_with("operator<<")) ++depth;
  }
  return depth == 0 ? shorter : name;
}

}  // namespace

std::string readable_name(std::string demangled) {
  static const std::pair<llvm::Regex, const char*> rewritings[] = {
      {llvm::Regex(R"(\(anonymous namespace\)::|^__main__::|\[abi:[^]]*])"), ""},
      {llvm::Regex("::(__cxx11|__[0-9]+|(CUB|THRUST|_V)_[0-9][0-9A-Za-z_]*)::"), "::"},
      {llvm::Regex(R"((\$_[0-9]+|'lambda[0-9]*'\([^()]*\))(::operator\(\))?)"), "lambda"},
      {llvm::Regex(R"(lambda\([^()]*\)( const)?::)"), "lambda::"},
      {llvm::Regex(R"(([A-Za-z0-9_>])\([^()]*\)( const)?::)"), R"(\1::)"},
      {llvm::Regex("([<, ]-?[0-9]+)[ul]+([,>])"), R"(\1\2)"}};
  for (const auto& [pattern, replacement] : rewritings)
    while (pattern.match(demangled)) demangled = pattern.sub(replacement, demangled);
  for (int most = deepest_arguments; most >= 0 && demangled.size() > longest_name; --most)
    demangled = elide_below(demangled, most);
  return demangled;
}

}  // namespace warpsan::compiler
