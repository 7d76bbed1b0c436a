#include "report/source/gaps.h"

#include <algorithm>

#include "report/source/uniformity.h"

namespace warpsan::source {
namespace {

using Type = Statement::Type;

// Beside `statement`, which is in the function of stack[frame].
Gap gap_at(const Stack& stack, std::size_t frame, const Statement& statement, bool is_after,
           bool closes_loop = false) {
  Stack shorter(stack.begin(), stack.begin() + static_cast<std::ptrdiff_t>(frame));
  shorter.push_back(place_in(stack[frame], statement.all.first));
  return {shorter.back(), is_after, closes_loop, is_uniform(shorter)};
}

// The ends of the loops among the first `depth` statements of its path, from the inside out.
void add_ends_of_loops(const Stack& stack, std::size_t frame, std::size_t depth, std::vector<Gap>& gaps) {
  while (depth-- > 0) {
    const Statement& loop = *stack[frame].path[depth];
    if (loop.type != Type::loop || loop.parts.empty()) continue;
    const Statement& body = loop.parts.front();
    gaps.push_back(gap_at(stack, frame,
                          body.type == Type::block && !body.parts.empty() ? body.parts.back() : body, true,
                          true));
  }
}

bool is_barrier(const Tokens& tokens, const Statement& statement) {
  return tokens[statement.all.first].starts_with("__syncthreads") ||
         tokens.is(statement.all.last - 3, {"sync"});
}

}  // namespace

std::vector<Gap> gaps_between(const Stack& a, const Stack& b) {
  if (a.empty() || b.empty()) return {};
  std::size_t frame = 0;
  while (frame + 1 < std::min(a.size(), b.size()) && a[frame].file == b[frame].file &&
         a[frame].token == b[frame].token)
    ++frame;
  const auto [ours, theirs] = std::ranges::mismatch(a[frame].path, b[frame].path);
  const auto common = static_cast<std::size_t>(ours - a[frame].path.begin());

  std::vector<Gap> gaps;
  add_ends_of_loops(a, frame, common, gaps);
  for (std::size_t outer = frame; outer-- > 0;) add_ends_of_loops(a, outer, a[outer].path.size(), gaps);
  if (common == 0 || ours == a[frame].path.end() || theirs == b[frame].path.end() ||
      ours[-1]->type != Type::block)
    return gaps;

  const Statement *first = std::min(*ours, *theirs), *second = std::max(*ours, *theirs);
  // With a barrier between them already, they meet across the end of a loop.
  if (std::any_of(first, second, [&](const Statement& each) { return is_barrier(a[frame].tokens(), each); }))
    return gaps;
  if (first + 1 != second) gaps.insert(gaps.begin(), gap_at(a, frame, *second, false));
  gaps.insert(gaps.begin(), gap_at(a, frame, *first, true));
  return gaps;
}

std::vector<Gap> gaps_beside(const Stack& stack, bool is_after) {
  std::vector<Gap> gaps;
  for (std::size_t frame = stack.size(); frame-- > 0;) {
    const Statement& own = stack[frame].statement();
    // What a condition guards comes after it.
    if (is_after && own.type == Type::branch && !own.parts.empty()) {
      const Statement& body = own.parts.front();
      gaps.push_back(gap_at(
          stack, frame, body.type == Type::block && !body.parts.empty() ? body.parts.front() : body, false));
    }
    for (std::size_t depth = stack[frame].path.size(); depth-- > 1;)
      if (const Statement& statement = *stack[frame].path[depth]; statement.type != Type::block)
        gaps.push_back(gap_at(stack, frame, statement, is_after));
  }
  return gaps;
}

}  // namespace warpsan::source
