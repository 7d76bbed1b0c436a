#include "api/blas/lt_descriptors.h"

#include <algorithm>
#include <deque>
#include <span>
#include <unordered_set>

#include "runtime/context/context.h"

namespace warpsan::api::blas {
namespace {

struct Attribute {
  int id;
  std::size_t offset, size;
};

#define WARPSAN_ATTRIBUTE(Descriptor, id, member) \
  Attribute { id, offsetof(Descriptor, member), sizeof(Descriptor::member) }

std::span<const Attribute> attributes_of(const Layout&) {
#define A(id, member) WARPSAN_ATTRIBUTE(Layout, CUBLASLT_MATRIX_LAYOUT_##id, member)
  static constexpr std::array all{A(TYPE, type),
                                  A(ORDER, order),
                                  A(ROWS, rows),
                                  A(COLS, columns),
                                  A(LD, stride),
                                  A(BATCH_COUNT, batch_count),
                                  A(STRIDED_BATCH_OFFSET, batch_stride),
                                  A(PLANE_OFFSET, plane_offset),
                                  A(BATCH_MODE, batch_mode)};
#undef A
  return all;
}

std::span<const Attribute> attributes_of(const Matmul&) {
#define A(id, member) WARPSAN_ATTRIBUTE(Matmul, CUBLASLT_MATMUL_DESC_##id, member)
  static constexpr std::array all{A(COMPUTE_TYPE, compute),
                                  A(SCALE_TYPE, scale_type),
                                  A(POINTER_MODE, pointer_mode),
                                  A(TRANSA, op_a),
                                  A(TRANSB, op_b),
                                  A(TRANSC, op_c),
                                  A(FILL_MODE, fill),
                                  A(EPILOGUE, epilogue),
                                  A(BIAS_POINTER, bias),
                                  A(BIAS_BATCH_STRIDE, bias_batch_stride),
                                  A(BIAS_DATA_TYPE, bias_type),
                                  A(EPILOGUE_AUX_POINTER, aux),
                                  A(EPILOGUE_AUX_LD, aux_stride),
                                  A(EPILOGUE_AUX_BATCH_STRIDE, aux_batch_stride),
                                  A(EPILOGUE_AUX_DATA_TYPE, aux_type),
                                  A(EPILOGUE_AUX_SCALE_POINTER, aux_scale),
                                  A(EPILOGUE_AUX_SCALE_MODE, aux_scale_mode),
                                  A(EPILOGUE_AUX_AMAX_POINTER, aux_largest),
                                  A(ALPHA_VECTOR_BATCH_STRIDE, alpha_batch_stride),
                                  A(SM_COUNT_TARGET, multiprocessors),
                                  A(A_SCALE_POINTER, a_scale),
                                  A(B_SCALE_POINTER, b_scale),
                                  A(C_SCALE_POINTER, c_scale),
                                  A(D_SCALE_POINTER, d_scale),
                                  A(A_SCALE_MODE, a_scale_mode),
                                  A(B_SCALE_MODE, b_scale_mode),
                                  A(C_SCALE_MODE, c_scale_mode),
                                  A(D_SCALE_MODE, d_scale_mode),
                                  A(D_OUT_SCALE_POINTER, out_scale),
                                  A(D_OUT_SCALE_MODE, out_scale_mode),
                                  A(AMAX_D_POINTER, d_largest),
                                  A(FAST_ACCUM, sums_fast),
                                  A(EMULATION_DESCRIPTOR, emulation)};
#undef A
  return all;
}

std::span<const Attribute> attributes_of(const Transform&) {
#define A(id, member) WARPSAN_ATTRIBUTE(Transform, CUBLASLT_MATRIX_TRANSFORM_DESC_##id, member)
  static constexpr std::array all{A(SCALE_TYPE, scale_type), A(POINTER_MODE, pointer_mode), A(TRANSA, op_a),
                                  A(TRANSB, op_b)};
#undef A
  return all;
}

std::span<const Attribute> attributes_of(const Preference&) {
#define A(id, member) WARPSAN_ATTRIBUTE(Preference, CUBLASLT_MATMUL_PREF_##id, member)
  static constexpr std::array all{
      A(SEARCH_MODE, search_mode),           A(MAX_WORKSPACE_BYTES, workspace),
      A(REDUCTION_SCHEME_MASK, reductions),  A(MIN_ALIGNMENT_A_BYTES, a_alignment),
      A(MIN_ALIGNMENT_B_BYTES, b_alignment), A(MIN_ALIGNMENT_C_BYTES, c_alignment),
      A(MIN_ALIGNMENT_D_BYTES, d_alignment), A(MAX_WAVES_COUNT, most_waves),
      A(IMPL_MASK, implementations)};
#undef A
  return all;
}

std::span<const Attribute> attributes_of(const Algorithm&) {
#define A(id, member) WARPSAN_ATTRIBUTE(Algorithm, CUBLASLT_ALGO_CONFIG_##id, member)
  static constexpr std::array all{A(ID, id),
                                  A(TILE_ID, tile),
                                  A(SPLITK_NUM, splits),
                                  A(REDUCTION_SCHEME, reduction),
                                  A(CTA_SWIZZLING, swizzling),
                                  A(CUSTOM_OPTION, option),
                                  A(STAGES_ID, stages),
                                  A(INNER_SHAPE_ID, inner_shape),
                                  A(CLUSTER_SHAPE_ID, cluster_shape)};
#undef A
  return all;
}

template <class Descriptor>
std::span<std::byte> bytes_of(Descriptor& contents, int id) {
  const std::span<const Attribute> all = attributes_of(contents);
  const auto found = std::ranges::find(all, id, &Attribute::id);
  require(found != all.end(), "{} is not an attribute of the {}", id, Descriptor::noun);
  return {reinterpret_cast<std::byte*>(&contents) + found->offset, found->size};
}

void require_buffer(std::span<std::byte> attribute, const void* buffer, std::size_t size) {
  require(buffer != nullptr, "the attribute's buffer is null");
  require(size == attribute.size(), "the attribute has {} bytes, not {}", attribute.size(), size);
}

template <class Descriptor, class Opaque>
void set_attribute(Opaque* opaque, int id, const void* buffer, std::size_t size) {
  auto contents = contents_of<Descriptor>(opaque);
  const std::span<std::byte> attribute = bytes_of(contents, id);
  require_buffer(attribute, buffer, size);
  std::memcpy(attribute.data(), buffer, size);
  assign(opaque, contents);
}

// A size of zero asks for the size.
template <class Descriptor, class Opaque>
void get_attribute(const Opaque* opaque, int id, void* buffer, std::size_t size, std::size_t* written) {
  auto contents = contents_of<Descriptor>(opaque);
  const std::span<std::byte> attribute = bytes_of(contents, id);
  if (size != 0) {
    require_buffer(attribute, buffer, size);
    std::memcpy(buffer, attribute.data(), size);
  }
  if (size == 0 || written != nullptr) deref(written, "sizeWritten") = attribute.size();
}

// The memory of the descriptors that the library creates. It is used again only after many others.
template <class Opaque>
class Store {
 public:
  Opaque* take() {
    constexpr std::size_t quarantine = 1024;
    Opaque* memory = nullptr;
    if (destroyed_.size() > quarantine) {
      memory = destroyed_.front();
      destroyed_.pop_front();
    } else {
      memory = &all_.emplace_back();
    }
    return *live_.insert(memory).first;
  }

  void give_back(Opaque* memory, const char* noun) {
    if (memory == nullptr) return;
    require(live_.erase(memory) != 0, "the {} was destroyed or never created", noun);
    *memory = {};
    destroyed_.push_back(memory);
  }

 private:
  std::deque<Opaque> all_;
  std::unordered_set<Opaque*> live_;
  std::deque<Opaque*> destroyed_;
};

template <class Opaque, class Descriptor>
void create(Opaque** result, const Descriptor& contents) {
  Opaque*& opaque = deref(result);
  assign(opaque = context().state_of<Store<Opaque>>().take(), contents);
}

template <class Opaque, class Descriptor>
void initialize(Opaque* opaque, std::size_t size, const Descriptor& contents) {
  require(size >= sizeof(Opaque), cudaErrorMemoryAllocation, "the {} needs {} bytes, and has {}",
          Descriptor::noun, sizeof(Opaque), size);
  assign(opaque, contents);
}

}  // namespace

LaidOut::LaidOut(const Layout& layout, const char* name)
    : name(name),
      type(static_cast<Type>(layout.type)),
      shape{},
      by_rows(layout.order == CUBLASLT_ORDER_ROW),
      is_listed(layout.batch_mode == CUBLASLT_BATCH_MODE_POINTER_ARRAY),
      batch_count(layout.batch_count),
      batch_stride(layout.batch_stride) {
  require_enumerator(layout.type, CUDA_R_4F_E2M1, "cudaDataType");
  require_enumerator(layout.order, CUBLASLT_ORDER_COL32_2R_4R4, "cublasLtOrder_t");
  require_enumerator(layout.batch_mode, CUBLASLT_BATCH_MODE_POINTER_ARRAY, "cublasLtBatchMode_t");
  require(batch_count >= 0, "the size of the batch of {} is negative", name);
  size_of(type);
  if (layout.order > CUBLASLT_ORDER_ROW) unsupported("matrices that are stored in tiles");
  if (layout.plane_offset != 0) unsupported("complex matrices in two planes");
  const int rows = narrowed(static_cast<std::int64_t>(layout.rows)),
            columns = narrowed(static_cast<std::int64_t>(layout.columns));
  require(rows >= 0 && columns >= 0, "{} cannot have {} rows and {} columns", name, rows, columns);
  require(layout.stride >= (by_rows ? columns : rows), "the leading dimension of {} is {}, and it has {} {}",
          name, layout.stride, by_rows ? columns : rows, by_rows ? "columns" : "rows");
  shape =
      matrix(rows, columns, std::max(narrowed(layout.stride), 1), name, by_rows ? CUBLAS_OP_T : CUBLAS_OP_N);
}

std::pair<int, int> LaidOut::size(Op op) const {
  return (op == CUBLAS_OP_N) != by_rows ? std::pair(shape.rows, shape.columns)
                                        : std::pair(shape.columns, shape.rows);
}

Op LaidOut::stored(Op op) const { return !by_rows ? op : op == CUBLAS_OP_N ? CUBLAS_OP_T : CUBLAS_OP_N; }

Matrix LaidOut::touched(Operands& use, const void* first, int index, std::uint32_t flags) const {
  return touch(use, Batch{first, batch_stride, is_listed}.at(use, type, index), type, shape, flags, name);
}

}  // namespace warpsan::api::blas

using namespace warpsan::api::blas;

#define WARPSAN_ATTRIBUTES(Name, Descriptor, Pointer, ConstPointer, Id)                                 \
  cublasStatus_t cublasLt##Name##SetAttribute(Pointer opaque, Id id, const void* buffer, size_t size) { \
    return blas_call([&] { set_attribute<Descriptor>(opaque, id, buffer, size); });                     \
  }                                                                                                     \
  cublasStatus_t cublasLt##Name##GetAttribute(ConstPointer opaque, Id id, void* buffer, size_t size,    \
                                              size_t* written) {                                        \
    return blas_call([&] { get_attribute<Descriptor>(opaque, id, buffer, size, written); });            \
  }

// `fields` are the first contents, from the parameters that follow.
#define WARPSAN_DESCRIPTOR(Name, Descriptor, Id, fields, ...)                                                \
  WARPSAN_ATTRIBUTES(Name, Descriptor, cublasLt##Name##_t, cublasLt##Name##_t, cublasLt##Name##Id)           \
  cublasStatus_t cublasLt##Name##Create(cublasLt##Name##_t* result __VA_OPT__(, ) __VA_ARGS__) {             \
    return blas_call([&] { create(result, Descriptor{WARPSAN_UNWRAP fields}); });                            \
  }                                                                                                          \
  cublasStatus_t cublasLt##Name##Init_internal(cublasLt##Name##_t opaque,                                    \
                                               size_t size __VA_OPT__(, ) __VA_ARGS__) {                     \
    return blas_call([&] { initialize(opaque, size, Descriptor{WARPSAN_UNWRAP fields}); },                   \
                     "cublasLt" #Name "Init");                                                               \
  }                                                                                                          \
  cublasStatus_t cublasLt##Name##Destroy(cublasLt##Name##_t opaque) {                                        \
    return blas_call(                                                                                        \
        [&] { context().state_of<Store<cublasLt##Name##Opaque_t>>().give_back(opaque, Descriptor::noun); }); \
  }
#define WARPSAN_UNWRAP(...) __VA_ARGS__

// clang-format off
WARPSAN_DESCRIPTOR(MatrixLayout, Layout, Attribute_t,
                   (.type = type, .rows = rows, .columns = columns, .stride = ld),
                   cudaDataType type, uint64_t rows, uint64_t columns, int64_t ld)
WARPSAN_DESCRIPTOR(MatmulDesc, Matmul, Attributes_t, (.compute = compute, .scale_type = scale_type),
                   cublasComputeType_t compute, cudaDataType scale_type)
WARPSAN_DESCRIPTOR(MatrixTransformDesc, Transform, Attributes_t, (.scale_type = scale_type),
                   cudaDataType scale_type)
WARPSAN_DESCRIPTOR(MatmulPreference, Preference, Attributes_t, ())
WARPSAN_ATTRIBUTES(MatmulAlgoConfig, Algorithm, cublasLtMatmulAlgo_t*, const cublasLtMatmulAlgo_t*,
                   cublasLtMatmulAlgoConfigAttributes_t)
// clang-format on
