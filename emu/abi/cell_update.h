// The one rule for what a new access does to a shadow cell, where it is plain to see that the two do not
// race.
//
// update_for() is the rule. Each fast path (shared and global words, vectors of words, 64-byte lines, and the
// detector's own short cuts) only finds out what its cell holds, and stores the result. For example, for one
// word of shared memory:
//
//   the cell holds                 new access          update
//   a write, before the barrier    thread 0 reads      replace: the write can race with nothing any more
//   thread 0's read                thread 1 reads      pair: both are remembered
//   both reads                     thread 2 reads      keep: any later write races with one of the two
//   both reads                     thread 0 writes     none: the race detector must look
//
// Invariant: an access is dropped only if one that stays races with every later access that it would.
#pragma once

#include <cstdint>

#include "abi/cell.h"
#include "abi/module.h"

namespace warpsan::abi {

// The state of a cell that holds only an access with these flags.
constexpr CellState state_for(std::uint32_t flags) {
  if ((flags & access::strong) != 0) return CellState::other;
  return (flags & access::writes) != 0 ? CellState::write : CellState::read;
}

struct NewAccess {
  CellState state;  // `other` is a strong access: an atomic or a volatile one.
  // Of two reads by one thread in one tick the later is remembered, unless it yields to the earlier.
  bool yields;
  bool non_coherent = false;  // A read that no write of the launch may precede, not even its own thread's.

  // Races of a read in WARPSAN_DELIBERATE_RACE are not reported, so it must not displace one whose races are.
  static constexpr NewAccess with(std::uint32_t flags) {
    return {state_for(flags), (flags & access::deliberate) != 0, (flags & access::non_coherent) != 0};
  }
  static constexpr NewAccess plain(bool writes, std::uint32_t flags) {
    return with((writes ? access::writes : access::reads) |
                (writes ? flags & access::deliberate : flags & (access::deliberate | access::non_coherent)));
  }
};

// What a cell holds, seen from the new access.
enum class Held : std::uint8_t {
  expired,        // Nothing that can still race with any access.
  identical,      // This very access: the same thread, tick and site.
  own_read,       // One plain read, by the same thread in the same tick.
  own_write,      // One plain write, likewise.
  ordered_reads,  // Only plain reads, which happen before the new access.
  ordered_write,  // One plain write, which does.
  one_peer,       // Another thread's access of the same kind, where two such can stand for all further ones.
  two_peers       // Two such.
};

enum class Update : std::uint8_t {
  none,     // The race detector must look at the access.
  keep,     // Leave the cell as it is, and forget the new access.
  replace,  // Remember only the new access.
  pair      // Remember both, as two peers.
};

[[gnu::always_inline]] constexpr Update update_for(Held held, NewAccess access) {
  const bool reads = access.state == CellState::read;
  const bool writes = access.state == CellState::write;
  // Strong accesses need not race with each other, so one never stands for a plain access, nor the reverse.
  const bool plain = reads || writes;
  switch (held) {
    case Held::expired:
      return Update::replace;
    case Held::identical:
      return Update::keep;
    case Held::own_read:
      if (reads && access.yields) return Update::keep;
      return plain ? Update::replace : Update::none;
    case Held::own_write:
      return plain && !access.non_coherent ? Update::keep : Update::none;
    case Held::ordered_reads:
      return plain ? Update::replace : Update::none;
    case Held::ordered_write:  // Another thread's read could still race with it, and would not with a read.
      return writes ? Update::replace : Update::none;
    case Held::one_peer:
      return writes ? Update::none : Update::pair;
    case Held::two_peers:
      return writes ? Update::none : Update::keep;
  }
  return Update::none;
}

// How a fast path tells that its cell holds `held`: by a function for one cell, by a mask for a vector of
// them.
template <class Test>
struct Case {
  Held held;
  Test test;
};
template <class Test>
Case(Held, Test) -> Case<Test>;

// The rule for one cell: the update for the first case that applies. A path lists only the cases that it can
// tell cheaply, the most common first. No test is run whose case could not pass this kind of access.
template <class Test, class... Tests>
[[gnu::always_inline, gnu::flatten]] constexpr Update choose_update(NewAccess access, const Case<Test>& first,
                                                                    const Case<Tests>&... rest) {
  const Update update = update_for(first.held, access);
  if (update != Update::none && first.test()) return update;
  if constexpr (sizeof...(rest) > 0) return choose_update(access, rest...);
  return Update::none;
}

// The rule for a vector of cells, without branches. Each mask has all bits set in the elements that it
// selects. No cell may be in two of the cases.
template <class Mask>
struct UpdateMasks {
  template <class... Masks>
  [[gnu::always_inline]] explicit UpdateMasks(NewAccess access, const Case<Masks>&... cases) {
    (add(update_for(cases.held, access), cases.test), ...);
  }

  Mask keep{};
  Mask replace{};
  Mask pair{};

 private:
  [[gnu::always_inline]] void add(Update update, const Mask& cells) {
    if (update == Update::keep) keep |= cells;
    if (update == Update::replace) replace |= cells;
    if (update == Update::pair) pair |= cells;
  }
};

}  // namespace warpsan::abi
