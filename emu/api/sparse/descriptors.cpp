// Making, reading and changing the descriptors of vectors and matrices.
#include <type_traits>

#include "api/sparse/handles.h"

namespace warpsan::api::sparse {
namespace {

// Descriptors are kept by their read-only handles.
template <class Descriptor, class Table, class Object>
void add(Descriptor* descriptor, Table& table, const Object& object) {
  Descriptor& result = deref(descriptor);
  result = const_cast<Descriptor>(table.add(std::make_shared<Object>(object)));
}

// Sets each of the program's variables to the value that follows its address.
void tell() {}
template <class T, class Value, class... Rest>
void tell(T* result, Value value, Rest... rest) {
  if constexpr (std::is_pointer_v<T>)
    deref(result) = const_cast<T>(value);
  else
    deref(result) = value;
  tell(rest...);
}

DenseMatrix checked(const DenseMatrix& matrix) {
  require(matrix.rows >= 0 && matrix.columns >= 0, "a size is negative");
  const bool by_rows = matrix.order == CUSPARSE_ORDER_ROW;
  require(by_rows || matrix.order == CUSPARSE_ORDER_COL, "{} is not a cusparseOrder_t",
          static_cast<int>(matrix.order));
  require(matrix.ld >= (by_rows ? matrix.columns : matrix.rows), "ld is {}, and a {} has {} elements",
          matrix.ld, by_rows ? "row" : "column", by_rows ? matrix.columns : matrix.rows);
  return matrix;
}

SparseMatrix& in_format(cusparseConstSpMatDescr_t descriptor, cusparseFormat_t format) {
  SparseMatrix& matrix = described(descriptor);
  require(matrix.format == format, "the matrix has another format");
  return matrix;
}

void set_arrays(SparseMatrix& matrix, const void* outer, const void* inner, const void* values) {
  matrix.outer.first = outer;
  matrix.inner.first = inner;
  matrix.values = values;
}

void require_batch(int count, std::int64_t stride) {
  require(count > 0 && stride >= 0, "a batch cannot have {} matrices that are {} apart", count, stride);
}

void set_batch(SparseMatrix& matrix, int count, std::int64_t outer_stride, std::int64_t stride) {
  require_batch(count, std::min(outer_stride, stride));
  matrix.batch = count;
  matrix.outer_stride = outer_stride;
  matrix.stride = stride;
}

// Both attributes are enums with two values.
void require_attribute(cusparseSpMatAttribute_t attribute, const void* value, std::size_t size) {
  require_enumerator(attribute, CUSPARSE_SPMAT_DIAG_TYPE, "cusparseSpMatAttribute_t");
  require(value != nullptr && size == sizeof(int), "the attribute needs {} bytes", sizeof(int));
}

}  // namespace

SparseMatrix checked(const SparseMatrix& matrix) {
  require(matrix.rows >= 0 && matrix.columns >= 0 && matrix.nnz >= 0, "a size is negative");
  require_enumerator(matrix.base, CUSPARSE_INDEX_BASE_ONE, "cusparseIndexBase_t");
  for (const Indices& indices : {matrix.outer, matrix.inner}) {
    require(indices.type == CUSPARSE_INDEX_32I || indices.type == CUSPARSE_INDEX_64I, cudaErrorNotSupported,
            "indices must have 32 or 64 bits");
  }
  return matrix;
}

Size size_after(cusparseOperation_t op, const SparseMatrix& matrix) {
  require_enumerator(op, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE, "cusparseOperation_t");
  return op == CUSPARSE_OPERATION_NON_TRANSPOSE ? Size(matrix.rows, matrix.columns)
                                                : Size(matrix.columns, matrix.rows);
}

}  // namespace warpsan::api::sparse

using namespace warpsan::api::sparse;

#define WARPSAN_COMPRESSED(Const, Void, Format, format)                                                    \
  cusparseStatus_t cusparseCreate##Const##Format(                                                          \
      cusparse##Const##SpMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t nnz, Void* offsets,    \
      Void* indices, Void* values, cusparseIndexType_t offset_type, cusparseIndexType_t index_type,        \
      cusparseIndexBase_t base, cudaDataType type) {                                                       \
    return sparse_call([&] {                                                                               \
      add(matrix, state().sparse_matrices,                                                                 \
          checked(SparseMatrix{format,                                                                     \
                               rows,                                                                       \
                               columns,                                                                    \
                               nnz,                                                                        \
                               {offsets, offset_type},                                                     \
                               {indices, index_type},                                                      \
                               values,                                                                     \
                               base,                                                                       \
                               &number_type(type)}));                                                      \
    });                                                                                                    \
  }                                                                                                        \
  cusparseStatus_t cusparse##Const##Format##Get(                                                           \
      cusparse##Const##SpMatDescr_t matrix, int64_t* rows, int64_t* columns, int64_t* nnz, Void** offsets, \
      Void** indices, Void** values, cusparseIndexType_t* offset_type, cusparseIndexType_t* index_type,    \
      cusparseIndexBase_t* base, cudaDataType* type) {                                                     \
    return sparse_call([&] {                                                                               \
      const SparseMatrix& m = in_format(matrix, format);                                                   \
      tell(rows, m.rows, columns, m.columns, nnz, m.nnz, offsets, m.outer.first, indices, m.inner.first,   \
           values, m.values, offset_type, m.outer.type, index_type, m.inner.type, base, m.base, type,      \
           m.type->id);                                                                                    \
    });                                                                                                    \
  }

#define WARPSAN_DESCRIPTORS(Const, Void)                                                                    \
  WARPSAN_COMPRESSED(Const, Void, Csr, CUSPARSE_FORMAT_CSR)                                                 \
  WARPSAN_COMPRESSED(Const, Void, Csc, CUSPARSE_FORMAT_CSC)                                                 \
  cusparseStatus_t cusparseCreate##Const##Coo(                                                              \
      cusparse##Const##SpMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t nnz, Void* row_indices, \
      Void* column_indices, Void* values, cusparseIndexType_t index_type, cusparseIndexBase_t base,         \
      cudaDataType type) {                                                                                  \
    return sparse_call([&] {                                                                                \
      add(matrix, state().sparse_matrices,                                                                  \
          checked(SparseMatrix{CUSPARSE_FORMAT_COO,                                                         \
                               rows,                                                                        \
                               columns,                                                                     \
                               nnz,                                                                         \
                               {row_indices, index_type},                                                   \
                               {column_indices, index_type},                                                \
                               values,                                                                      \
                               base,                                                                        \
                               &number_type(type)}));                                                       \
    });                                                                                                     \
  }                                                                                                         \
  cusparseStatus_t cusparse##Const##CooGet(                                                                 \
      cusparse##Const##SpMatDescr_t matrix, int64_t* rows, int64_t* columns, int64_t* nnz,                  \
      Void** row_indices, Void** column_indices, Void** values, cusparseIndexType_t* index_type,            \
      cusparseIndexBase_t* base, cudaDataType* type) {                                                      \
    return sparse_call([&] {                                                                                \
      const SparseMatrix& m = in_format(matrix, CUSPARSE_FORMAT_COO);                                       \
      tell(rows, m.rows, columns, m.columns, nnz, m.nnz, row_indices, m.outer.first, column_indices,        \
           m.inner.first, values, m.values, index_type, m.inner.type, base, m.base, type, m.type->id);      \
    });                                                                                                     \
  }                                                                                                         \
  cusparseStatus_t cusparse##Const##SpMatGetValues(cusparse##Const##SpMatDescr_t matrix, Void** values) {   \
    return sparse_call([&] { tell(values, described(matrix).values); });                                    \
  }                                                                                                         \
  cusparseStatus_t cusparseCreate##Const##DnVec(cusparse##Const##DnVecDescr_t* vector, int64_t size,        \
                                                Void* values, cudaDataType type) {                          \
    return sparse_call([&] {                                                                                \
      add(vector, state().vectors,                                                                          \
          checked(DenseMatrix{size, 1, size, values, &number_type(type), CUSPARSE_ORDER_COL}));             \
    });                                                                                                     \
  }                                                                                                         \
  cusparseStatus_t cusparse##Const##DnVecGet(cusparse##Const##DnVecDescr_t vector, int64_t* size,           \
                                             Void** values, cudaDataType* type) {                           \
    return sparse_call([&] {                                                                                \
      const DenseMatrix& v = described(vector);                                                             \
      tell(size, v.rows, values, v.values, type, v.type->id);                                               \
    });                                                                                                     \
  }                                                                                                         \
  cusparseStatus_t cusparse##Const##DnVecGetValues(cusparse##Const##DnVecDescr_t vector, Void** values) {   \
    return sparse_call([&] { tell(values, described(vector).values); });                                    \
  }                                                                                                         \
  cusparseStatus_t cusparseCreate##Const##DnMat(cusparse##Const##DnMatDescr_t* matrix, int64_t rows,        \
                                                int64_t columns, int64_t ld, Void* values,                  \
                                                cudaDataType type, cusparseOrder_t order) {                 \
    return sparse_call([&] {                                                                                \
      add(matrix, state().dense_matrices,                                                                   \
          checked(DenseMatrix{rows, columns, ld, values, &number_type(type), order}));                      \
    });                                                                                                     \
  }                                                                                                         \
  cusparseStatus_t cusparse##Const##DnMatGet(cusparse##Const##DnMatDescr_t matrix, int64_t* rows,           \
                                             int64_t* columns, int64_t* ld, Void** values,                  \
                                             cudaDataType* type, cusparseOrder_t* order) {                  \
    return sparse_call([&] {                                                                                \
      const DenseMatrix& m = described(matrix);                                                             \
      tell(rows, m.rows, columns, m.columns, ld, m.ld, values, m.values, type, m.type->id, order, m.order); \
    });                                                                                                     \
  }                                                                                                         \
  cusparseStatus_t cusparse##Const##DnMatGetValues(cusparse##Const##DnMatDescr_t matrix, Void** values) {   \
    return sparse_call([&] { tell(values, described(matrix).values); });                                    \
  }

WARPSAN_DESCRIPTORS(, void)
WARPSAN_DESCRIPTORS(Const, const void)

cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t vector) {
  return sparse_call([&] { state().vectors.remove(vector); });
}

cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t matrix) {
  return sparse_call([&] { state().dense_matrices.remove(matrix); });
}

cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t matrix) {
  return sparse_call([&] { state().sparse_matrices.remove(matrix); });
}

cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t vector, void* values) {
  return sparse_call([&] { described(vector).values = values; });
}

cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t matrix, void* values) {
  return sparse_call([&] { described(matrix).values = values; });
}

cusparseStatus_t cusparseSpMatSetValues(cusparseSpMatDescr_t matrix, void* values) {
  return sparse_call([&] { described(matrix).values = values; });
}

cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t matrix, void* offsets, void* indices,
                                        void* values) {
  return sparse_call([&] { set_arrays(in_format(matrix, CUSPARSE_FORMAT_CSR), offsets, indices, values); });
}

cusparseStatus_t cusparseCscSetPointers(cusparseSpMatDescr_t matrix, void* offsets, void* indices,
                                        void* values) {
  return sparse_call([&] { set_arrays(in_format(matrix, CUSPARSE_FORMAT_CSC), offsets, indices, values); });
}

cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t matrix, void* row_indices, void* column_indices,
                                        void* values) {
  return sparse_call(
      [&] { set_arrays(in_format(matrix, CUSPARSE_FORMAT_COO), row_indices, column_indices, values); });
}

cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t matrix, cusparseFormat_t* format) {
  return sparse_call([&] { tell(format, described(matrix).format); });
}

cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t matrix, cusparseIndexBase_t* base) {
  return sparse_call([&] { tell(base, described(matrix).base); });
}

cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t matrix, int64_t* rows, int64_t* columns,
                                      int64_t* nnz) {
  return sparse_call([&] {
    const SparseMatrix& m = described(matrix);
    tell(rows, m.rows, columns, m.columns, nnz, m.nnz);
  });
}

cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t matrix, int count, int64_t stride) {
  return sparse_call([&] {
    DenseMatrix& m = described(matrix);
    require_batch(count, stride);
    m.batch = count;
    m.stride = stride;
  });
}

cusparseStatus_t cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t matrix, int* count, int64_t* stride) {
  return sparse_call([&] { tell(count, described(matrix).batch, stride, described(matrix).stride); });
}

cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t matrix, int count, int64_t stride) {
  return sparse_call([&] { set_batch(in_format(matrix, CUSPARSE_FORMAT_COO), count, stride, stride); });
}

cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t matrix, int count, int64_t offsets_stride,
                                            int64_t stride) {
  return sparse_call(
      [&] { set_batch(in_format(matrix, CUSPARSE_FORMAT_CSR), count, offsets_stride, stride); });
}

cusparseStatus_t cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t matrix, int* count) {
  return sparse_call([&] { tell(count, described(matrix).batch); });
}

cusparseStatus_t cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t matrix,
                                           cusparseSpMatAttribute_t attribute, void* value, size_t size) {
  return sparse_call([&] {
    const SparseMatrix& m = described(matrix);
    require_attribute(attribute, value, size);
    attribute == CUSPARSE_SPMAT_FILL_MODE ? std::memcpy(value, &m.fill, size)
                                          : std::memcpy(value, &m.diagonal, size);
  });
}

cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t matrix, cusparseSpMatAttribute_t attribute,
                                           void* value, size_t size) {
  return sparse_call([&] {
    SparseMatrix& m = described(matrix);
    require_attribute(attribute, value, size);
    require_enumerator(*static_cast<const int*>(value), 1, "value of this attribute");
    attribute == CUSPARSE_SPMAT_FILL_MODE ? std::memcpy(&m.fill, value, size)
                                          : std::memcpy(&m.diagonal, value, size);
  });
}

cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t* traits) {
  return sparse_call([&] { add(traits, state().traits, Traits{}); });
}

cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t traits) {
  return sparse_call([&] {
    if (traits != nullptr) state().traits.remove(traits);
  });
}

// `last` is the enum's highest value.
#define WARPSAN_TRAIT(Name, Type, member, last)                                   \
  cusparseStatus_t cusparseSetMat##Name(cusparseMatDescr_t traits, Type member) { \
    return sparse_call([&] {                                                      \
      require_enumerator(member, last, #Type);                                    \
      described(traits).member = member;                                          \
    });                                                                           \
  }                                                                               \
  Type cusparseGetMat##Name(cusparseMatDescr_t traits) {                          \
    Type member{};                                                                \
    sparse_call([&] { member = described(traits).member; });                      \
    return member;                                                                \
  }

WARPSAN_TRAIT(Type, cusparseMatrixType_t, type, CUSPARSE_MATRIX_TYPE_TRIANGULAR)
WARPSAN_TRAIT(FillMode, cusparseFillMode_t, fill, CUSPARSE_FILL_MODE_UPPER)
WARPSAN_TRAIT(DiagType, cusparseDiagType_t, diagonal, CUSPARSE_DIAG_TYPE_UNIT)
WARPSAN_TRAIT(IndexBase, cusparseIndexBase_t, base, CUSPARSE_INDEX_BASE_ONE)
