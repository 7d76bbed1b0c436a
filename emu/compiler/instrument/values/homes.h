// Where the shadow of the memory behind a pointer is kept. See abi/values.h.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

enum class Home : std::uint8_t {
  twin,     // A local variable that only its function's own loads and stores reach. A second one holds its
            // shadow.
  stack,    // Any other local variable. The runtime keeps its shadow, and compiled code must tell it of each
            // access.
  memory,   // The runtime keeps the shadow, and learns of accesses from their checks.
  printed,  // The arguments of printf. Storing to them is a use.
  foreign,  // A local variable that a hook or the math library reads or writes. Likewise.
  none      // Parameters and constants, which are always defined.
};

class Homes {
 public:
  // `parameters` is that argument of a kernel, or null.
  Homes(Function& function, const Value* parameters);

  [[nodiscard]] Home of(const Value* pointer) const;
  // For Home::twin.
  [[nodiscard]] static AllocaInst* local_at(const Value* pointer);

 private:
  const Value* parameters_;
  DenseMap<const AllocaInst*, Home> locals_;
};

// Whether it calls the math library with a place for a result, or with an array.
bool is_math_on_memory(const Instruction& instruction);

}  // namespace warpsan::compiler
