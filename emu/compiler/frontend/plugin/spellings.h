// Spellings that nvcc accepts and clang does not, rewritten on the tokens of one file.
//
// Invariant: every token stays on its line. It also keeps its column, unless an earlier repair on that line
// had no space to grow into.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clang {
class LangOptions;
}

namespace warpsan::dialect {

// Empty if nothing needs to change. `source` is followed by a null byte.
std::optional<std::string> respell(std::string_view source, const clang::LangOptions& language);

}  // namespace warpsan::dialect
