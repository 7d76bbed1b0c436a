// Which values can differ among the threads that compute them together, and whether threads can be apart
// where they have to meet. The kernel must be in loop-closed form.
#pragma once

#include "abi/warp.h"
#include "compiler/analysis/nesting.h"
#include "compiler/ir/operations.h"

namespace warpsan::compiler {

class Divergence {
 public:
  enum class Among : std::uint8_t {
    block,
    warp,
    row  // A warp, in a launch whose blockDim.x is a multiple of 32.
  };

  Divergence(const Nesting& nesting, Among among);

  [[nodiscard]] bool varies(const Value* value) const { return varying_.contains(value); }
  // Threads may enter the block by different edges, or leave a loop for it at different times.
  [[nodiscard]] bool is_join(const BasicBlock* block) const { return joins_.contains(block); }
  // Whether the value is the lane's number plus a multiple of 32 that does not vary.
  [[nodiscard]] bool counts_lanes(const Value* value, int depth = 0) const;

  // What the lanes that are not at this warp operation do.
  [[nodiscard]] abi::Others others_at(const Value* meeting) const {
    if (apart_meetings_.contains(meeting)) return abi::Others::unknown;
    if (!beside_barriers_.contains(meeting)) return abi::Others::exit;
    return may_return_before_barrier ? abi::Others::unknown : abi::Others::wait;
  }
  // Whether no thread can be needed at a meeting while it is on its way to another of the same kind.
  [[nodiscard]] bool meets_together() const {
    return !apart_at_barrier && !apart_at_meeting && (beside_barriers_.empty() || !may_return_before_barrier);
  }

  // Some threads may be at a barrier while others are not, or at a warp operation while others may yet come
  // to one.
  bool apart_at_barrier = false;
  bool apart_at_meeting = false;
  bool may_return_before_barrier = false;

 private:
  using Paths = std::map<unsigned, const BasicBlock*>;  // By the next block's position: where each began.

  [[nodiscard]] bool starts_to_vary(const Instruction& instruction) const;
  [[nodiscard]] bool hides_lane(const Instruction& instruction) const;
  [[nodiscard]] bool is_whole_warps(const Value* value, int depth = 0) const;
  void follow_paths_from(BasicBlock* fork);
  void note_apart(const BasicBlock* block, const BasicBlock* origin, const Paths& paths);

  const Nesting& nesting_;

  Among among_;
  DenseSet<const Value*> varying_;
  DenseSet<const BasicBlock*> joins_;
  DenseSet<const Value*> beside_barriers_;
  DenseSet<const Value*> apart_meetings_;
};

}  // namespace warpsan::compiler
