// cuBLASXt's GEMM. The call waits for its result, and any matrix may be in the host's own memory.
#include "api/blas/gemm.h"
#include "include/libraries/warpsan/cublasXt_functions.h"
#include "runtime/context/context.h"
#include "runtime/session/session.h"

namespace warpsan::api::blas {
namespace {

// Which devices take part, and in what tiles, does not change the result.
struct XtHandle {
  bool has_devices = false;
  int tile = 1024;
};

struct XtState {
  Handles<cublasXtHandle_t, XtHandle> handles{"cuBLASXt handle"};
};

Handles<cublasXtHandle_t, XtHandle>& xt_handles() { return context().state_of<XtState>().handles; }

XtHandle& handle_of(cublasXtHandle_t handle) { return *xt_handles()[handle]; }

void select_devices(XtHandle& h, int count, const int* devices) {
  require(count > 0 && devices != nullptr, "the list of devices is empty");
  for (int i = 0; i < count; ++i)
    require(devices[i] >= 0 && std::cmp_less(devices[i], options().devices), "there is no device {}",
            devices[i]);
  h.has_devices = true;
}

void set_tile(XtHandle& h, int tile) {
  require(tile > 0, "the size of the blocks is {}", tile);
  h.tile = tile;
}

void get_tile(const XtHandle& h, int* tile) { deref(tile) = h.tile; }

void gemm(const XtHandle& h, Type type, Op op_a, Op op_b, std::int64_t m, std::int64_t n, std::int64_t k,
          const void* alpha, const void* a, std::int64_t lda, const void* b, std::int64_t ldb,
          const void* beta, void* c, std::int64_t ldc) {
  require(h.has_devices, cudaErrorInvalidResourceHandle, "cublasXtDeviceSelect has not been called");
  const Shape as = matrix(narrowed(m), narrowed(k), narrowed(lda), "lda", op_a),
              bs = matrix(narrowed(k), narrowed(n), narrowed(ldb), "ldb", op_b),
              cs = matrix(narrowed(m), narrowed(n), narrowed(ldc), "ldc");
  const auto value_at = [&](const void* scalar) {
    return load(type,
                host_scalar(scalar, size_of(type), "cuBLASXt takes its scalars from the host").value.data());
  };
  const Number factor = value_at(alpha), kept = value_at(beta);
  if (m == 0 || n == 0) return;
  require_blas();
  run_now(nullptr, [=](Operands& use) {
    const auto operand = [&](const void* first, const Shape& shape, std::uint32_t flags, const char* name) {
      const bool is_pageable =
          first != nullptr && arena().find(reinterpret_cast<std::uintptr_t>(first)) == nullptr;
      return is_pageable ? Matrix{const_cast<void*>(first), type, shape}
                         : touch(use, first, type, shape, flags, name);
    };
    const Matrix left = operand(a, factor == 0.0 ? Shape{} : as, reads, "A"),
                 right = operand(b, factor == 0.0 ? Shape{} : bs, reads, "B");
    multiply(factor, op_a, left, op_b, right, kept, operand(c, cs, scaled_by(kept == 0.0), "C"));
  });
}

}  // namespace
}  // namespace warpsan::api::blas

using namespace warpsan::api::blas;

cublasStatus_t cublasXtCreate(cublasXtHandle_t* handle) {
  return blas_call([&] {
    cublasXtHandle_t& result = deref(handle);
    result = xt_handles().add(std::make_shared<XtHandle>());
  });
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle) {
  return blas_call([&] { xt_handles().remove(handle); });
}

// clang-format off
#define WARPSAN_XT(name, ...) WARPSAN_EXPORT(cublasXt##name, "cublasXt" #name, __VA_ARGS__)
WARPSAN_XT(DeviceSelect, 3, select_devices)
WARPSAN_XT(SetBlockDim, 2, set_tile)
WARPSAN_XT(GetBlockDim, 2, get_tile)
WARPSAN_XT(Sgemm, 14, gemm, type_S)
WARPSAN_XT(Dgemm, 14, gemm, type_D)
WARPSAN_XT(Cgemm, 14, gemm, type_C)
WARPSAN_XT(Zgemm, 14, gemm, type_Z)
// clang-format on
