// The map is a big-endian Patricia tree (Okasaki and Gill, "Fast Mergeable Integer Maps").
#include "check/order/clock.h"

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

// These return `a`, `b`, or a new tree that they leave in `made`. So an unchanged part costs no reference.
const Tree& join(const Tree& a, const Tree& b, Tree& made);

const Tree& join_leaves(const Tree& a, const Tree& b, Tree& made) {
  Clock::Ticks ticks;
  std::ranges::transform(ticks_of(*a), ticks_of(*b), ticks.begin(),
                         [](std::uint32_t x, std::uint32_t y) { return std::max(x, y); });
  if (ticks == ticks_of(*b)) return b;
  if (ticks == ticks_of(*a)) return a;
  return made = leaf(a->prefix, ticks);
}

const Tree& join_branches(const Tree& a, const Tree& b, Tree& made) {
  Tree made_low;
  Tree made_high;
  const Tree& low = join(children_of(*a)[0], children_of(*b)[0], made_low);
  const Tree& high = join(children_of(*a)[1], children_of(*b)[1], made_high);
  for (const Tree* old : {&b, &a})
    if (low == children_of(**old)[0] && high == children_of(**old)[1]) return *old;
  return made = branch(*a, {low, high});
}

const Tree& join_below(const Tree& parent, const Tree& tree, Tree& made) {
  const auto& [low, high] = children_of(*parent);
  const bool goes_low = side_of(tree->prefix, parent->branch_bit) == 0;
  const Tree& child = join(goes_low ? low : high, tree, made);
  if (child == (goes_low ? low : high)) return parent;
  return made = branch(*parent, {goes_low ? child : low, goes_low ? high : child});
}

const Tree& join(const Tree& a, const Tree& b, Tree& made) {
  if (a == b) return a;
  if (a->branch_bit == b->branch_bit && a->prefix == b->prefix)
    return a->branch_bit == 0 ? join_leaves(a, b, made) : join_branches(a, b, made);
  if (a->branch_bit > b->branch_bit && above(b->prefix, a->branch_bit) == a->prefix)
    return join_below(a, b, made);
  if (b->branch_bit > a->branch_bit && above(a->prefix, b->branch_bit) == b->prefix)
    return join_below(b, a, made);

  const std::uint64_t bit = std::bit_floor(a->prefix ^ b->prefix);
  return made = branch({above(a->prefix, bit), bit},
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
  Tree made;
  root_ = root_ == nullptr ? other.root_ : check::join(root_, other.root_, made);
}

void Clock::join_parts(const Clock& other) {
  if (parts_ == nullptr) return void(parts_ = other.parts_);
  Parts joined = *parts_;
  for (std::size_t n = 0; n < joined.size(); ++n) joined[n].join((*other.parts_)[n]);
  if (std::ranges::equal(joined, *other.parts_, &Clock::is_same))
    parts_ = other.parts_;
  else if (!std::ranges::equal(joined, *parts_, &Clock::is_same))
    parts_ = std::make_shared<Parts>(std::move(joined));
}

const Clock& Clock::part(Part which) const {
  static constinit const Clock none;
  return parts_ != nullptr ? (*parts_)[static_cast<std::size_t>(which)] : none;
}

void Clock::add_to(Part which, const Clock& other) {
  if (other.root_ == nullptr) return;
  auto parts = parts_ != nullptr ? std::make_shared<Parts>(*parts_) : std::make_shared<Parts>();
  (*parts)[static_cast<std::size_t>(which)].join_different(other);
  parts_ = std::move(parts);
}

Clock Clock::only_parts() const {
  Clock rest;
  rest.parts_ = parts_;
  return rest;
}

}  // namespace warpsan::check
