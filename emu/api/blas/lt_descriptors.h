// What the opaque descriptors of cuBLASLt hold.
//
// Invariant: a descriptor is a plain value that starts with the tag of its kind, wherever its memory is from.
// Destroying one clears the tag, and its memory stays ours, so a later use is noticed.
#pragma once

#include "api/blas/blas.h"
#include "include/libraries/warpsan/cublasLt_functions.h"

namespace warpsan::api::blas {

// Enumerators are kept as int, because a program may set any bytes.
inline constexpr int unset = -1;

struct Layout {
  static constexpr const char* noun = "matrix layout";
  std::uint32_t tag = 0x7a11a001;
  int type = 0, order = CUBLASLT_ORDER_COL, batch_count = 1, batch_mode = CUBLASLT_BATCH_MODE_STRIDED;
  std::uint64_t rows = 0, columns = 0;
  std::int64_t stride = 0, batch_stride = 0, plane_offset = 0;
};

struct Matmul {
  static constexpr const char* noun = "matmul descriptor";
  std::uint32_t tag = 0x7a11a002;
  int compute = 0, scale_type = 0, pointer_mode = CUBLASLT_POINTER_MODE_HOST;
  int op_a = CUBLAS_OP_N, op_b = CUBLAS_OP_N, op_c = CUBLAS_OP_N, fill = CUBLAS_FILL_MODE_FULL;
  int epilogue = CUBLASLT_EPILOGUE_DEFAULT, bias_type = unset, aux_type = unset, multiprocessors = 0;
  int a_scale_mode = 0, b_scale_mode = 0, c_scale_mode = 0, d_scale_mode = 0, aux_scale_mode = 0,
      out_scale_mode = 0;
  std::int8_t sums_fast = 0;
  std::int64_t bias_batch_stride = 0, aux_stride = 0, aux_batch_stride = 0, alpha_batch_stride = 0;
  void *bias = nullptr, *aux = nullptr, *d_largest = nullptr, *aux_largest = nullptr, *emulation = nullptr;
  void *a_scale = nullptr, *b_scale = nullptr, *c_scale = nullptr, *d_scale = nullptr, *aux_scale = nullptr,
       *out_scale = nullptr;
};

struct Transform {
  static constexpr const char* noun = "transform descriptor";
  std::uint32_t tag = 0x7a11a003;
  int scale_type = 0, pointer_mode = CUBLASLT_POINTER_MODE_HOST, op_a = CUBLAS_OP_N, op_b = CUBLAS_OP_N;
};

// The one algorithm meets every preference.
struct Preference {
  static constexpr const char* noun = "preference";
  std::uint32_t tag = 0x7a11a004;
  std::uint32_t search_mode = CUBLASLT_SEARCH_BEST_FIT, reductions = CUBLASLT_REDUCTION_SCHEME_MASK;
  std::uint32_t a_alignment = 256, b_alignment = 256, c_alignment = 256, d_alignment = 256;
  float most_waves = 0;
  std::uint64_t workspace = 0, implementations = ~std::uint64_t{0};
};

// The settings of an algorithm, none of which changes ours.
struct Algorithm {
  static constexpr const char* noun = "algorithm";
  std::uint32_t tag = 0x7a11a005;
  std::uint32_t id = 0, tile = 0, splits = 1, reduction = 0, swizzling = 0, option = 0, stages = 0;
  std::uint16_t inner_shape = 0, cluster_shape = 0;
};

template <class Descriptor, class Opaque>
Descriptor contents_of(const Opaque* opaque) {
  static_assert(sizeof(Descriptor) <= sizeof(Opaque));
  require(opaque != nullptr, "the {} is null", Descriptor::noun);
  Descriptor contents;
  std::memcpy(static_cast<void*>(&contents), opaque, sizeof contents);
  require(contents.tag == Descriptor().tag, "the {} was destroyed or never created", Descriptor::noun);
  return contents;
}

template <class Opaque, class Descriptor>
void assign(Opaque* opaque, const Descriptor& contents) {
  static_assert(sizeof(Descriptor) <= sizeof(Opaque));
  std::memcpy(&(deref(opaque, Descriptor::noun) = {}), &contents, sizeof contents);
}

// The matrices that a Layout describes, once it has been checked.
struct LaidOut {
  LaidOut(const Layout& layout, const char* name);

  // Of the matrix after `op`.
  [[nodiscard]] std::pair<int, int> size(Op op = CUBLAS_OP_N) const;
  // What `op` becomes for the matrix as it is stored, by columns.
  [[nodiscard]] Op stored(Op op) const;
  Matrix touched(Operands& use, const void* first, int index, std::uint32_t flags) const;

  const char* name;
  Type type;
  Shape shape;  // As it is stored.
  bool by_rows, is_listed;
  int batch_count;
  long long batch_stride;
};

inline Handle& handle_of(cublasLtHandle_t handle) {
  return handle_of(reinterpret_cast<cublasHandle_t>(handle));
}

}  // namespace warpsan::api::blas
