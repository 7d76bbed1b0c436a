#include "check/streams/launch_tree.h"

#include "check/order/happens_before.h"

namespace warpsan {
namespace {

const LaunchNode* ancestor_at(const LaunchNode* node, std::uint64_t depth) {
  while (node->depth > depth) node = node->shortcut->depth >= depth ? node->shortcut : node->parent;
  return node;
}

}  // namespace

// The shortcuts have the lengths of skew binary numbers, as in Myers's applicative stack.
void LaunchNode::set_parent(const LaunchNode& grid) {
  parent = &grid;
  depth = grid.depth + 1;
  const LaunchNode* far = grid.shortcut != nullptr ? grid.shortcut->shortcut : nullptr;
  const bool merges =
      far != nullptr && grid.depth - grid.shortcut->depth == grid.shortcut->depth - far->depth;
  shortcut = merges ? far : &grid;
}

Branches branches_of(const LaunchNode& first, const LaunchNode& second) {
  const LaunchNode* a = ancestor_at(&first, second.depth);
  const LaunchNode* b = ancestor_at(&second, first.depth);
  if (a == b)
    return {a == &first ? nullptr : ancestor_at(&first, a->depth + 1),
            b == &second ? nullptr : ancestor_at(&second, b->depth + 1)};
  while (a->parent != b->parent) {
    const bool jumps = a->shortcut != b->shortcut;
    a = jumps ? a->shortcut : a->parent;
    b = jumps ? b->shortcut : b->parent;
  }
  return {a, b};
}

bool finishes_before(const LaunchNode& first, const LaunchNode& second) {
  if (first.is_tail != second.is_tail) return second.is_tail;
  const auto end = second.after.find(first.stream);
  return (end != second.after.end() && end->second >= first.number) ||
         check::covers(second.past, first.completion);
}

}  // namespace warpsan
