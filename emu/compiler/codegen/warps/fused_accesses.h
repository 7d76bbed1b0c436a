// Joins each op::Check with the load or store that it is for, so that a warp can do both for all lanes at
// once.
#pragma once

#include "abi/warp.h"
#include "compiler/ir/operations.h"

namespace warpsan::compiler {

// Whether values of this type can be the elements of a vector.
inline bool has_lanes(const Type* type) {
  return type->isPointerTy() || type->isFloatTy() || type->isDoubleTy() || type->isIntegerTy(1) ||
         (type->isIntegerTy() && is_contained({8U, 16U, 32U, 64U}, type->getIntegerBitWidth()));
}

// Makes an op::FusedAccess of each plain access, and of each volatile one to a shared variable, that has a
// short and fixed size. Returns their sites, by their numbers.
std::vector<std::uint64_t> fuse_accesses(Function& kernel);

// One load or store of a warp, in plain values.
struct Movement {
  struct Piece {
    std::uint64_t offset;
    Type* type;
  };

  static Movement of(const Call<op::FusedAccess>& fused);
  [[nodiscard]] bool writes() const { return (flags & abi::access::writes) != 0; }

  abi::Place place = abi::Place::unchecked;
  std::uint32_t flags = 0;
  std::uint32_t size = 0;
  std::uint32_t alignment = 1;
  std::uint32_t limit = 0;
  std::uint32_t site = 0;
  std::uint32_t number = 0;
  SmallVector<Piece, 1> pieces{};
};

}  // namespace warpsan::compiler
