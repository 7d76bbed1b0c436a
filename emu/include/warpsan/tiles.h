// Part of cooperative_groups.h: coalesced groups, tiles and the partitions that make them.
#pragma once

#include <type_traits>

#include "groups.h"

namespace cooperative_groups {
namespace details {

template <class Value>
using Plain = typename std::decay<Value>::type;

// A trivially copyable value, as the words that shuffles move.
template <class Value>
struct Words {
  static constexpr unsigned count = (sizeof(Value) + 3) / 4;
  alignas(Value) alignas(unsigned) unsigned word[count];

  WARPSAN_DEVICE void set(const Value& value) { __builtin_memcpy(word, &value, sizeof value); }
  WARPSAN_DEVICE Value get() const {
    union Storage {  // `Value` may have no default constructor.
      WARPSAN_DEVICE Storage() {}
      Value value;
    } storage;
    __builtin_memcpy(static_cast<void*>(&storage.value), word, sizeof(Value));
    return storage.value;
  }
};

// Without a loop the words stay out of memory, so that one from an absent lane is a finding only if it is
// used.
template <WarpOp Op, class Value, unsigned Count = Words<Value>::count>
struct WordShuffle {
  static WARPSAN_DEVICE void run(unsigned lanes, const Words<Value>& from, Words<Value>& to, unsigned operand,
                                 unsigned width) {
    WordShuffle<Op, Value, Count - 1>::run(lanes, from, to, operand, width);
    to.word[Count - 1] = warpsan::shuffle_word<Op>(lanes, from.word[Count - 1], operand, width);
  }
};
template <WarpOp Op, class Value>
struct WordShuffle<Op, Value, 0> {
  static WARPSAN_DEVICE void run(unsigned, const Words<Value>&, Words<Value>&, unsigned, unsigned) {}
};

template <WarpOp Op, class Value>
WARPSAN_DEVICE Value shuffle(unsigned lanes, const Value& value, unsigned operand, unsigned width = 32) {
  Words<Value> words = {};
  words.set(value);
  Words<Value> result = {};
  WordShuffle<Op, Value>::run(lanes, words, result, operand, width);
  return result.get();
}

// One value from each warp of a tile to all its threads. It moves by relaxed atomics, and so orders nothing.
template <class Value, unsigned Threads>
struct WarpValues {
  static constexpr unsigned warps = Threads / 32;
  Words<Value> of_warp[warps];

  WARPSAN_DEVICE WarpValues(const Value& value, unsigned from_lane) {
    __shared__ unsigned tile_exchange[32];
    const unsigned warp = rank_in_block() / 32;
    Words<Value> mine = {};
    mine.set(value);
    for (unsigned index = 0; index < mine.count; ++index) {
      if (lane() == from_lane)
        warpsan::atomic<AtomicOp::store, Scope::block>(&tile_exchange[warp], mine.word[index]);
      TileBarrier::meet<false>(Threads);
      for (unsigned other = 0; other < warps; ++other) {
        of_warp[other].word[index] =
            warpsan::atomic_load<Scope::block>(&tile_exchange[warp - warp % warps + other]);
      }
      TileBarrier::meet<false>(Threads);
    }
  }

  WARPSAN_DEVICE Value operator[](unsigned warp) const { return of_warp[warp].get(); }
};

// A group that knows its place among the parts of its parent.
class Partition : public thread_group {
 public:
  WARPSAN_DEVICE unsigned meta_group_rank() const { return meta_rank_; }
  WARPSAN_DEVICE unsigned meta_group_size() const { return meta_size_; }

 protected:
  WARPSAN_DEVICE Partition(Kind kind, unsigned members, unsigned meta_rank, unsigned meta_size)
      : thread_group(kind, members), meta_rank_(meta_rank), meta_size_(meta_size) {}

 private:
  unsigned meta_rank_, meta_size_;
};

// Some lanes of one warp. The masks that its votes and matches return have one bit for each rank.
class Lanes : public Partition {
 public:
  WARPSAN_DEVICE void sync() const { __syncwarp(members_); }

  WARPSAN_DEVICE int any(int predicate) const { return __any_sync(members_, predicate); }
  WARPSAN_DEVICE int all(int predicate) const { return __all_sync(members_, predicate); }
  WARPSAN_DEVICE unsigned ballot(int predicate) const { return ranks_of(__ballot_sync(members_, predicate)); }

  template <class Value>
  WARPSAN_DEVICE unsigned match_any(Value value) const {
    return ranks_of(__match_any_sync(members_, value));
  }
  template <class Value>
  WARPSAN_DEVICE unsigned match_all(Value value, int& all_same) const {
    return ranks_of(__match_all_sync(members_, value, &all_same));
  }

 protected:
  WARPSAN_DEVICE Lanes(unsigned lanes, unsigned meta_rank, unsigned meta_size)
      : Partition(Kind::lanes, lanes, meta_rank, meta_size) {}

 private:
  WARPSAN_DEVICE unsigned ranks_of(unsigned lanes) const {
    if (members_ == ~0U) return lanes;
    unsigned ranks = 0;
    for (unsigned rest = members_, rank = 0; rest != 0; rest &= rest - 1, ++rank) {
      if ((lanes & rest & -rest) != 0) ranks |= 1U << rank;
    }
    return ranks;
  }
};

// A tile of at most one warp.
template <unsigned Size>
class NarrowTile : public Lanes {
 public:
  template <class Value>
  WARPSAN_DEVICE Value shfl(Value value, int rank) const {
    return shuffle<WarpOp::shuffle_index>(members_, value, rank, Size);
  }
  template <class Value>
  WARPSAN_DEVICE Value shfl_up(Value value, unsigned distance) const {
    return shuffle<WarpOp::shuffle_up>(members_, value, distance, Size);
  }
  template <class Value>
  WARPSAN_DEVICE Value shfl_down(Value value, unsigned distance) const {
    return shuffle<WarpOp::shuffle_down>(members_, value, distance, Size);
  }
  template <class Value>
  WARPSAN_DEVICE Value shfl_xor(Value value, unsigned rank_bits) const {
    return shuffle<WarpOp::shuffle_xor>(members_, value, rank_bits, Size);
  }

 protected:
  WARPSAN_DEVICE NarrowTile(unsigned meta_rank, unsigned meta_size)
      : Lanes(Size == 32 ? ~0U : ~0U >> (32 - Size) << (lane() & ~(Size - 1)), meta_rank, meta_size) {}
};

// A tile of several warps.
template <unsigned Size>
class WideTile : public Partition {
 public:
  WARPSAN_DEVICE void sync() const { TileBarrier::meet<true>(Size); }

  // All threads must name the same rank.
  template <class Value>
  WARPSAN_DEVICE Value shfl(Value value, unsigned rank) const {
    return WarpValues<Value, Size>(value, rank % 32)[rank % Size / 32];
  }

  WARPSAN_DEVICE int any(int predicate) const {
    const WarpValues<int, Size> votes(__any_sync(~0U, predicate), 0);
    int result = 0;
    for (unsigned warp = 0; warp < votes.warps; ++warp) result |= votes[warp];
    return result;
  }
  WARPSAN_DEVICE int all(int predicate) const { return !any(!predicate); }

 protected:
  WARPSAN_DEVICE WideTile(unsigned meta_rank, unsigned meta_size)
      : Partition(Kind::warps, Size, meta_rank, meta_size) {}
};

template <unsigned Size>
using TileBase = typename std::conditional<(Size > 32), WideTile<Size>, NarrowTile<Size>>::type;

// What the free functions may do with groups, and users may not.
struct Access {
  template <class Group, class... Arguments>
  static WARPSAN_DEVICE Group make(Arguments... arguments) {
    return Group(arguments...);
  }

  // The members of a group that are in the caller's warp.
  static WARPSAN_DEVICE unsigned lanes(const thread_group& group) {
    if (group.kind_ == thread_group::Kind::lanes) return group.members_;
    return ~0U >> (32 - warpsan::lesser(threads_in_block() - rank_in_block() / 32 * 32, 32U));
  }
};

}  // namespace details

class coalesced_group : public details::Lanes {
 public:
  WARPSAN_DEVICE unsigned thread_rank() const { return details::rank_among(members_); }
  WARPSAN_DEVICE unsigned num_threads() const { return __popc(members_); }
  WARPSAN_DEVICE unsigned size() const { return num_threads(); }

  template <class Value>
  WARPSAN_DEVICE Value shfl(Value value, unsigned rank) const {
    const unsigned lane = members_ == ~0U ? rank : __fns(members_, 0, rank % size() + 1);
    return details::shuffle<warpsan::WarpOp::shuffle_index>(members_, value, lane);
  }
  template <class Value>
  WARPSAN_DEVICE Value shfl_up(Value value, unsigned distance) const {
    return shfl(value, thread_rank() - (distance <= thread_rank() ? distance : 0));
  }
  template <class Value>
  WARPSAN_DEVICE Value shfl_down(Value value, unsigned distance) const {
    return shfl(value, thread_rank() + (distance < size() - thread_rank() ? distance : 0));
  }

 private:
  friend struct details::Access;
  WARPSAN_DEVICE coalesced_group(unsigned lanes, unsigned meta_rank, unsigned meta_size)
      : Lanes(lanes, meta_rank, meta_size) {}
};

template <unsigned Size, class Parent = void>
class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> : public details::TileBase<Size> {
  static_assert(Size != 0 && Size <= 1024 && (Size & (Size - 1)) == 0,
                "a tile's size is a power of two, at most 1024");

 public:
  static WARPSAN_DEVICE unsigned thread_rank() { return details::rank_in_block() % Size; }
  static WARPSAN_HOST_DEVICE constexpr unsigned num_threads() { return Size; }
  static WARPSAN_HOST_DEVICE constexpr unsigned size() { return Size; }

 protected:
  friend struct details::Access;
  WARPSAN_DEVICE thread_block_tile(unsigned meta_rank, unsigned meta_size)
      : details::TileBase<Size>(meta_rank, meta_size) {}
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size, void> {
  friend struct details::Access;
  WARPSAN_DEVICE thread_block_tile(unsigned meta_rank, unsigned meta_size)
      : thread_block_tile<Size, void>(meta_rank, meta_size) {}
};

WARPSAN_DEVICE coalesced_group coalesced_threads() {
  return details::Access::make<coalesced_group>(__activemask(), 0U, 1U);
}

WARPSAN_DEVICE thread_block_tile<1> this_thread() {
  return details::Access::make<thread_block_tile<1>>(0U, 1U);
}

// As on a GPU, a block synchronises when it splits into tiles of several warps.
template <unsigned Size>
WARPSAN_DEVICE thread_block_tile<Size, thread_block> tiled_partition(const thread_block& parent) {
  if (Size > 32) details::TileBarrier::prepare();
  return details::Access::make<thread_block_tile<Size, thread_block>>(parent.thread_rank() / Size,
                                                                      (parent.size() + Size - 1) / Size);
}

template <unsigned Size, unsigned ParentSize, class Grandparent>
WARPSAN_DEVICE thread_block_tile<Size, thread_block_tile<ParentSize, Grandparent>> tiled_partition(
    const thread_block_tile<ParentSize, Grandparent>& parent) {
  static_assert(Size <= ParentSize, "a tile cannot be larger than its parent");
  return details::Access::make<thread_block_tile<Size, thread_block_tile<ParentSize, Grandparent>>>(
      parent.thread_rank() / Size, ParentSize / Size);
}

WARPSAN_DEVICE coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  if (size == 0 || size > 32 || (size & (size - 1)) != 0) {
    __assertfail("a tile whose size is given at run time has 1, 2, 4, 8, 16 or 32 threads",
                 "cooperative_groups.h", __LINE__, "tiled_partition", sizeof(char));
  }
  unsigned rest = details::Access::lanes(parent);
  for (unsigned skip = details::rank_among(rest) / size * size; skip != 0; --skip) rest &= rest - 1;
  unsigned lanes = 0;
  for (unsigned take = size; take != 0; --take, rest &= rest - 1) lanes |= rest & -rest;
  return details::Access::make<coalesced_group>(lanes, static_cast<unsigned>(parent.thread_rank() / size),
                                                static_cast<unsigned>((parent.size() + size - 1) / size));
}

// The parts are numbered by their first lanes.
template <class Label>
WARPSAN_DEVICE coalesced_group labeled_partition(const details::Lanes& parent, Label label) {
  const unsigned all = details::Access::lanes(parent);
  const unsigned lanes = warpsan::warp_operation<warpsan::WarpOp::match_any>(all, warpsan::to_bits(label));
  const unsigned first = lanes & -lanes;
  const unsigned firsts = __ballot_sync(all, first == 1U << details::lane());
  return details::Access::make<coalesced_group>(lanes, __popc(firsts & (first - 1)), __popc(firsts));
}

WARPSAN_DEVICE coalesced_group binary_partition(const details::Lanes& parent, bool predicate) {
  const unsigned all = details::Access::lanes(parent);
  const unsigned chosen = __ballot_sync(all, predicate);
  const bool is_split = chosen != 0 && chosen != all;
  return details::Access::make<coalesced_group>(predicate ? chosen : all & ~chosen, is_split && predicate,
                                                is_split ? 2U : 1U);
}

// For callers that spell out the tile's template arguments.
template <unsigned Size, class Parent>
WARPSAN_DEVICE coalesced_group binary_partition(const thread_block_tile<Size, Parent>& parent,
                                                bool predicate) {
  return binary_partition(static_cast<const details::Lanes&>(parent), predicate);
}
template <class Label, unsigned Size, class Parent>
WARPSAN_DEVICE coalesced_group labeled_partition(const thread_block_tile<Size, Parent>& parent, Label label) {
  return labeled_partition(static_cast<const details::Lanes&>(parent), label);
}

namespace experimental {
using cooperative_groups::block_tile_memory;
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
}  // namespace experimental

}  // namespace cooperative_groups
