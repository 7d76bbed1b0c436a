// Follows undefined values through a wgmma: a sum is undefined if its row of A or its column of B holds one.
// Rows of padding are often computed and then dropped.
#pragma once

#include <span>

#include "abi/thread.h"
#include "exec/async/matrix_product.h"

namespace warpsan {

// The operands are those of exec::multiply. This may call the launch off.
void follow_product(abi::Thread* thread, abi::ProductForm form, std::span<std::uint32_t* const> threads,
                    const exec::SharedOperand* a, const exec::SharedOperand& b, bool accumulates,
                    std::uint32_t site);

}  // namespace warpsan
