// The map is a big-endian Patricia tree (Okasaki and Gill, "Fast Mergeable Integer Maps").
#include "check/clock.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace warpsan::check {

struct ClockNode {
  std::uint64_t prefix;      // The key of a leaf; in a branch, the bits above `branch_bit`.
  std::uint64_t branch_bit;  // 0 in a leaf.
};

namespace {

using Tree = std::shared_ptr<const ClockNode>;

struct Leaf : ClockNode {
  Clock::Ticks ticks;
};

struct Branch : ClockNode {
  std::array<Tree, 2> children;
};

Tree leaf(std::uint64_t key, const Clock::Ticks& ticks) {
  return std::make_shared<Leaf>(Leaf{{key, 0}, ticks});
}
Tree branch(ClockNode node, std::array<Tree, 2> children) {
  return std::make_shared<Branch>(Branch{node, std::move(children)});
}

const Clock::Ticks& ticks_of(const ClockNode& node) { return static_cast<const Leaf&>(node).ticks; }
const std::array<Tree, 2>& children_of(const ClockNode& node) {
  return static_cast<const Branch&>(node).children;
}

std::uint64_t above(std::uint64_t key, std::uint64_t bit) { return key & ~(bit | (bit - 1)); }
unsigned side_of(std::uint64_t key, std::uint64_t bit) { return (key & bit) != 0 ? 1 : 0; }

Tree join(const Tree& a, const Tree& b);

Tree join_leaves(const Tree& a, const Tree& b) {
  Clock::Ticks ticks;
  std::ranges::transform(ticks_of(*a), ticks_of(*b), ticks.begin(),
                         [](std::uint32_t x, std::uint32_t y) { return std::max(x, y); });
  if (ticks == ticks_of(*b)) return b;
  if (ticks == ticks_of(*a)) return a;
  return leaf(a->prefix, ticks);
}

Tree join_below(const Tree& parent, const Tree& tree) {
  std::array<Tree, 2> children = children_of(*parent);
  Tree& child = children[side_of(tree->prefix, parent->branch_bit)];
  child = join(child, tree);
  if (children == children_of(*parent)) return parent;
  return branch(*parent, std::move(children));
}

Tree join(const Tree& a, const Tree& b) {
  if (a == b) return a;
  if (a->branch_bit == b->branch_bit && a->prefix == b->prefix) {
    if (a->branch_bit == 0) return join_leaves(a, b);
    std::array children{join(children_of(*a)[0], children_of(*b)[0]),
                        join(children_of(*a)[1], children_of(*b)[1])};
    if (children == children_of(*b)) return b;
    if (children == children_of(*a)) return a;
    return branch(*a, std::move(children));
  }
  if (a->branch_bit > b->branch_bit && above(b->prefix, a->branch_bit) == a->prefix) return join_below(a, b);
  if (b->branch_bit > a->branch_bit && above(a->prefix, b->branch_bit) == b->prefix) return join_below(b, a);

  const std::uint64_t bit = std::bit_floor(a->prefix ^ b->prefix);
  return branch({above(a->prefix, bit), bit},
                side_of(a->prefix, bit) == 0 ? std::array{a, b} : std::array{b, a});
}

}  // namespace

Clock::Clock(std::uint64_t key, const Ticks& ticks) : root_(leaf(key, ticks)) {}

std::uint32_t Clock::at(std::uint64_t key, unsigned index) const {
  const ClockNode* node = root_.get();
  if (node == nullptr) return 0;
  while (node->branch_bit != 0) node = children_of(*node)[side_of(key, node->branch_bit)].get();
  return node->prefix == key ? ticks_of(*node)[index] : 0;
}

void Clock::join_different(const Clock& other) {
  root_ = empty() ? other.root_ : check::join(root_, other.root_);
}

}  // namespace warpsan::check
