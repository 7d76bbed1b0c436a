// Traces a pointer back to the objects that it may have been derived from.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

struct Origin {
  enum class Kind : std::uint8_t {
    local,
    literal,
    shared,         // A variable, static or dynamic.
    shared_window,  // An address in the shared space, from PTX.
    variable,       // In global memory.
    parameter,      // A pointer among the kernel's parameters.
    unknown
  };
  Kind kind;
  Value* base;
  std::uint64_t parameter_offset = 0;
};

class Origins {
 public:
  // `parameters` is a kernel's parameter buffer, or null in other functions.
  Origins(const Value* pointer, const Value* parameters);

  [[nodiscard]] auto begin() const { return origins_.begin(); }
  [[nodiscard]] auto end() const { return origins_.end(); }
  [[nodiscard]] const Origin* only() const { return origins_.size() == 1 ? &origins_.front() : nullptr; }

  [[nodiscard]] bool may_be_global() const {
    return any_is({Origin::Kind::variable, Origin::Kind::parameter, Origin::Kind::unknown});
  }
  [[nodiscard]] bool may_be_shared() const {
    return any_is({Origin::Kind::shared, Origin::Kind::shared_window, Origin::Kind::unknown});
  }
  // No other thread can write it.
  [[nodiscard]] bool is_private() const { return !may_be_global() && !may_be_shared(); }

 private:
  [[nodiscard]] bool any_is(std::initializer_list<Origin::Kind> kinds) const {
    return any_of(origins_, [&](const Origin& origin) { return is_contained(kinds, origin.kind); });
  }

  SmallVector<Origin, 2> origins_;
};

// For a value that is not itself derived from another pointer.
Origin origin_of(Value* base, const Value* parameters);

}  // namespace warpsan::compiler
