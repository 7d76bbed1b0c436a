// Rewrites the hooks of an instrumented kernel as the operations that a warp does at once.
#pragma once

#include "abi/warp.h"
#include "compiler/llvm.h"

namespace warpsan::compiler {

// Functions that stand for these operations until code is emitted. Each but `lane` takes a site first, and
// then the arguments of the hook that it replaces.
namespace operation {
inline constexpr StringRef barrier = "warpsan.barrier";
inline constexpr StringRef meet = "warpsan.meet";
inline constexpr StringRef note_return = "warpsan.return";
inline constexpr StringRef lane = "warpsan.lane";

enum BarrierOperand : std::uint8_t { barrier_predicate = 3, barrier_op, barrier_alignment };
enum MeetOperand : std::uint8_t { meet_members = 1, meet_value, meet_b, meet_c, meet_op, meet_taint };
}  // namespace operation

inline bool is_meeting(const Value& value) {
  return callee_name(&value) == operation::barrier || callee_name(&value) == operation::meet;
}

// Whether values of this type can be the elements of a vector.
inline bool has_lanes(const Type* type) {
  return type->isPointerTy() || type->isFloatTy() || type->isDoubleTy() || type->isIntegerTy(1) ||
         (type->isIntegerTy() && is_contained({8U, 16U, 32U, 64U}, type->getIntegerBitWidth()));
}

// The offset in abi::Thread that this loads from, if it does.
std::optional<std::uint64_t> thread_field_of(const Value& value);

// The call of __warpsan_inline_bounds that belongs to one of __warpsan_inline_shared.
CallInst& bounds_check_of(CallInst& shared_check);

// A plain access, or a volatile one to a shared variable, together with its checks. It is a call with the
// address, the object as in abi::Place, and the pieces that it stores. A load returns its pieces as a struct.
struct FusedAccess {
  struct Piece {
    std::uint64_t offset;
    Type* type;
  };

  [[nodiscard]] bool writes() const { return (flags & abi::access::writes) != 0; }

  abi::Place place = abi::Place::unchecked;
  std::uint32_t flags = 0;
  std::uint32_t size = 0;
  std::uint32_t alignment = 1;
  std::uint32_t limit = 0;
  std::uint32_t site = 0;
  std::uint32_t number = 0;  // Among the kernel's fused accesses.
  SmallVector<Piece, 1> pieces{};
};

class Operations {
 public:
  explicit Operations(Function& kernel);

  [[nodiscard]] FusedAccess* access_of(const Value* value);
  [[nodiscard]] std::vector<std::uint64_t> sites() const;

 private:
  void fuse(CallInst& check);

  MapVector<const Function*, FusedAccess> accesses_;
};

}  // namespace warpsan::compiler
