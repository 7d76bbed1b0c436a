#include "report/source/statements.h"

#include <algorithm>
#include <fstream>
#include <ranges>
#include <sstream>

namespace warpsan::source {
namespace {

using Type = Statement::Type;

// Ends before `end`, which is past `first`.
Statement parse(const Tokens& tokens, std::size_t first, std::size_t end) {
  Statement statement{.all = {first, first}};
  const auto add_part = [&](std::size_t at) {
    if (at < end) statement.all.last = statement.parts.emplace_back(parse(tokens, at, end)).all.last;
  };
  // A macro that stands for a pragma may come first.
  const std::size_t word =
      first +
      (tokens.is_name(first) && !tokens.is(first, {"do"}) && tokens.is(first + 1, {"for", "while"}) ? 1 : 0);
  const std::size_t head = word + (tokens.is(word + 1, {"constexpr"}) ? 2 : 1);
  if (tokens.is(word, {"{"})) {
    statement.type = Type::block;
    end = tokens.partner(word);
    while (statement.all.last + 1 < end) add_part(statement.all.last + 1);
    statement.all.last = end;
  } else if (tokens.is(word, {"if", "switch", "for", "while"}) && tokens.is(head, {"("})) {
    statement.type = tokens.is(word, {"if", "switch"}) ? Type::branch : Type::loop;
    statement.head = {head, tokens.partner(head)};
    add_part(tokens.after(head));
    if (tokens.is(word, {"if"}) && tokens.is(statement.all.last + 1, {"else"}))
      add_part(statement.all.last + 2);
  } else if (tokens.is(word, {"do"})) {
    statement.type = Type::loop;
    add_part(word + 1);
    statement.head = {statement.all.last + 2, tokens.partner(statement.all.last + 2)};
    statement.all.last = std::min(statement.head.last + 1, end - 1);
  } else {
    std::size_t token = first;
    while (token < end && tokens[token] != (tokens.is(first, {"case", "default"}) ? ":" : ";"))
      token = tokens.after(token);
    statement.all.last = std::min(token, end - 1);
  }
  return statement;
}

bool opens_function(const Tokens& tokens, std::size_t brace) {
  std::size_t token = brace - 1;
  while (token < brace && !tokens.is(token, {")", "]", ";", "{", "}", "=", "("})) --token;
  if (token + 1 != brace &&
      !tokens.is(token + 1, {"const", "noexcept", "mutable", "override", "->", "__device__"}))
    return false;
  const std::size_t before = tokens.partner(token) - 1;
  if (tokens.is(token, {"]"})) return !tokens.is_name(before);
  return tokens.is(token, {")"}) &&
         !tokens.is(before, {"if", "constexpr", "switch", "for", "while", "catch"});
}

Place descend(const File& file, const Statement& body, std::size_t token) {
  Place place{&file, token, {&body}};
  for (;;) {
    const auto& parts = place.statement().parts;
    const auto part =
        std::ranges::find_if(parts, [&](const Statement& each) { return each.all.contains(token); });
    if (part == parts.end()) return place;
    place.path.push_back(&*part);
  }
}

std::optional<Place> find_place(File* file, std::size_t line, std::size_t column) {
  if (file == nullptr) return std::nullopt;
  const Tokens& tokens = file->tokens;
  const std::optional<std::size_t> token = tokens.at(offset_of(tokens.text(), line, column));
  if (!token) return std::nullopt;
  for (std::size_t brace = *token; brace-- > 0;) {
    if (tokens[brace] != "{" || tokens.partner(brace) < *token || !opens_function(tokens, brace)) continue;
    if (!file->bodies.contains(brace)) file->bodies[brace] = parse(tokens, brace, tokens.after(brace));
    return descend(*file, file->bodies[brace], *token);
  }
  return std::nullopt;
}

}  // namespace

File* Sources::file(const std::string& name) {
  const auto [entry, is_new] = files_.try_emplace(name);
  if (name.ends_with(".py")) return nullptr;  // Its statements are not C++.
  if (std::error_code error; is_new && is_regular_file(folder_ / name, error)) {
    std::ostringstream text;
    text << std::ifstream(folder_ / name, std::ios::binary).rdbuf();
    entry->second = std::make_unique<File>(File{name, Tokens(text.str())});
  }
  return entry->second.get();
}

Stack Sources::stack_of(const Location& location) {
  std::vector<Caller> frames{{location.file, location.line, location.column, {}}};
  frames.insert(frames.begin(), location.callers.rbegin(), location.callers.rend());
  Stack stack;
  for (const Caller& frame : frames) {
    const std::optional<Place> place = find_place(file(frame.file), frame.line, frame.column);
    if (!place) return {};
    stack.push_back(*place);
  }
  return stack;
}

Place place_in(const Place& other, std::size_t token) { return descend(*other.file, other.body(), token); }

}  // namespace warpsan::source
