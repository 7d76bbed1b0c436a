#include "report/source/uniformity.h"

#include <algorithm>
#include <set>

namespace warpsan::source {
namespace {

using Type = Statement::Type;

class Function {
 public:
  // `varying_arguments` are those of the call, or empty for a kernel.
  Function(const Place& place, const std::vector<bool>& varying_arguments)
      : place_(place), tokens_(place.tokens()) {
    std::size_t close = place.body().all.first;
    while (close > 0 && !tokens_.is(close, {")", "]"})) --close;
    const std::vector<Span> parameters = tokens_.arguments(tokens_.partner(close));
    const bool any_varies = std::ranges::count(varying_arguments, true) > 0;
    for (std::size_t n = 0; n < parameters.size(); ++n)
      if (parameters.size() == varying_arguments.size() ? varying_arguments[n] : any_varies)
        varying_.insert(tokens_[parameters[n].last]);
    for (std::size_t known = 0; known != varying_.size();) {
      known = varying_.size();
      follow_assignments();
    }
  }

  [[nodiscard]] bool reaches_place_together() const {
    for (std::size_t depth = 0; depth + 1 < place_.path.size(); ++depth) {
      const Statement& outer = *place_.path[depth];
      if (has_varying_head(outer) ||
          (outer.type == Type::loop && jumps_apart(outer.parts.front(), false, true)))
        return false;
      for (const Statement* earlier = outer.parts.data(); earlier != place_.path[depth + 1]; ++earlier)
        if (outer.type == Type::block && jumps_apart(*earlier, false, true)) return false;
    }
    return true;
  }

  // Of the call at the place. An operator has no list, so it is taken to get something that varies.
  [[nodiscard]] std::vector<bool> varying_arguments() const {
    std::size_t bracket = place_.token;
    while (bracket < place_.statement().all.last && tokens_[bracket] != "(") ++bracket;
    if (tokens_[bracket] != "(") return {true};
    std::vector<bool> result;
    for (const Span& argument : tokens_.arguments(bracket)) result.push_back(varies(argument));
    return result;
  }

 private:
  [[nodiscard]] bool varies(Span span) const {
    for (std::size_t token = span.first; token <= span.last; ++token)
      if (varying_.contains(tokens_[token]) ||
          (tokens_.is_name(token) && tokens_[token + 1] == "(" &&
           !tokens_.is(token, {"min", "max", "sizeof", "size", "num_threads", "this_thread_block"})))
        return true;
    return false;
  }

  [[nodiscard]] bool has_varying_head(const Statement& statement) const {
    return statement.type >= Type::branch && varies(statement.head);
  }

  // Whether only some threads may leave through a jump in it. `break` and `continue` stay inside a loop.
  [[nodiscard]] bool jumps_apart(const Statement& statement, bool is_guarded, bool counts_break) const {
    if (statement.type == Type::simple)
      return is_guarded && (tokens_.is(statement.all.first, {"return", "goto"}) ||
                            (counts_break && tokens_.is(statement.all.first, {"break", "continue"})));
    return std::ranges::any_of(statement.parts, [&](const Statement& part) {
      return jumps_apart(part, is_guarded || has_varying_head(statement),
                         counts_break && statement.type != Type::loop);
    });
  }

  void follow_assignments() {
    const Span body = place_.body().all;
    for (std::size_t token = body.first + 1; token < body.last; ++token) {
      if (!tokens_.is_assignment(token)) continue;
      std::size_t name = token - 1, end = token + 1;
      while (tokens_[name] == "]" && tokens_.partner(name) < name) name = tokens_.partner(name) - 1;
      while (end < body.last && !tokens_.is(end, {";", ",", ")"})) end = tokens_.after(end);
      if (varies({token + 1, end - 1})) varying_.insert(tokens_[name]);
    }
  }

  const Place& place_;
  const Tokens& tokens_;
  std::set<std::string_view> varying_{"threadIdx"};
};

}  // namespace

bool is_uniform(const Stack& stack) {
  std::vector<bool> arguments;
  for (const Place& place : stack) {
    const Function function(place, arguments);
    if (!function.reaches_place_together()) return false;
    arguments = function.varying_arguments();
  }
  return true;
}

}  // namespace warpsan::source
