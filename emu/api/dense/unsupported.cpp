// Every function of cuBLAS, cuBLASLt and cuSOLVER, as a weak symbol that reports `unsupported`. A definition
// in another file takes its place. None looks at its arguments, so they are left out.
#include "include/libraries/warpsan/cublasLt_table.h"
#include "include/libraries/warpsan/cublasXt_table.h"
#include "include/libraries/warpsan/cublas_table.h"
#include "include/libraries/warpsan/cusolverDn_table.h"
#include "include/libraries/warpsan/cusolverSp_table.h"
#include "runtime/context/call.h"

namespace {

constexpr int blas_not_supported = 15, solver_not_supported = 9;

int refuse(const char* name, int status) {
  warpsan::runtime::library_call([] { warpsan::runtime::unsupported(); }, name);
  return status;
}

}  // namespace

#define WARPSAN_REFUSE(symbol, name, status) \
  extern "C" [[gnu::weak]] int symbol() { return refuse(name, status); }
#define WARPSAN_IN_BLAS(name, ...) WARPSAN_REFUSE(name, #name, blas_not_supported)
#define WARPSAN_IN_BLAS_V2(name, W, ...) WARPSAN_REFUSE(name##_v2##W, #name #W, blas_not_supported)
#define WARPSAN_IN_SOLVER(name, ...) WARPSAN_REFUSE(name, #name, solver_not_supported)

// clang-format off
WARPSAN_BLAS(WARPSAN_IN_BLAS, WARPSAN_IN_BLAS_V2)
WARPSAN_BLAS_LT(WARPSAN_IN_BLAS)
WARPSAN_BLAS_XT(WARPSAN_IN_BLAS)
WARPSAN_SOLVER_DN(WARPSAN_IN_SOLVER)
WARPSAN_SOLVER_REFINED(WARPSAN_IN_SOLVER)
WARPSAN_SOLVER_SP(WARPSAN_IN_SOLVER)
WARPSAN_SOLVER_PREVIEW(WARPSAN_IN_SOLVER)
WARPSAN_SOLVER_RF(WARPSAN_IN_SOLVER)
// clang-format on
