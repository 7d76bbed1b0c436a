// The statements around a place in the user's source.
//
// This reads tokens, and knows no types. Whatever it gets wrong in unusual code gives an edit that fails its
// trial, or no advice.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>

#include "model/finding.h"
#include "report/source/tokens.h"

namespace warpsan::source {

struct Statement {
  enum class Type : std::uint8_t { simple, block, branch, loop };

  Type type = Type::simple;
  Span all{};
  Span head{};  // The brackets of an `if`, a `switch` or a loop.
  std::vector<Statement> parts{};
};

struct File {
  std::string name;
  Tokens tokens;
  std::map<std::size_t, Statement> bodies{};  // Of the functions that have been asked for.
};

// A token, and the statements that hold it, from the body of its function or lambda inwards.
struct Place {
  const File* file;
  std::size_t token;
  std::vector<const Statement*> path;

  [[nodiscard]] const Tokens& tokens() const { return file->tokens; }
  [[nodiscard]] const Statement& body() const { return *path.front(); }
  [[nodiscard]] const Statement& statement() const { return *path.back(); }
};

// The calls that lead to a place, outermost first, and then the place.
using Stack = std::vector<Place>;

class Sources {
 public:
  // Relative names start at `folder`.
  explicit Sources(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Null if it cannot be read.
  File* file(const std::string& name);
  // Empty unless every frame is found in a function.
  Stack stack_of(const Location& location);

 private:
  std::filesystem::path folder_;
  std::map<std::string, std::unique_ptr<File>> files_;
};

// The same function at another token.
Place place_in(const Place& other, std::size_t token);

}  // namespace warpsan::source
