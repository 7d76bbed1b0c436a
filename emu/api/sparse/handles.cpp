// The library's handle, its statuses, and the functions that are not modelled.
#include "api/sparse/handles.h"

#include "runtime/context/context.h"

namespace warpsan::api::sparse {
namespace {

struct StatusWords {
  const char* name;
  const char* text;
};

StatusWords words_for(cusparseStatus_t status) {
  constexpr StatusWords known[] = {
      {"CUSPARSE_STATUS_SUCCESS", "success"},
      {"CUSPARSE_STATUS_NOT_INITIALIZED", "the handle is not valid"},
      {"CUSPARSE_STATUS_ALLOC_FAILED", "out of memory"},
      {"CUSPARSE_STATUS_INVALID_VALUE", "invalid argument"},
      {"CUSPARSE_STATUS_ARCH_MISMATCH", "the device lacks a feature"},
      {"CUSPARSE_STATUS_MAPPING_ERROR", "memory could not be mapped"},
      {"CUSPARSE_STATUS_EXECUTION_FAILED", "the device has failed"},
      {"CUSPARSE_STATUS_INTERNAL_ERROR", "internal error"},
      {"CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED", "this type of matrix is not supported"},
      {"CUSPARSE_STATUS_ZERO_PIVOT", "a pivot is zero"},
      {"CUSPARSE_STATUS_NOT_SUPPORTED", "not supported"},
      {"CUSPARSE_STATUS_INSUFFICIENT_RESOURCES", "not enough resources"}};
  return static_cast<std::size_t>(status) < std::size(known) ? known[status]
                                                             : StatusWords{"<unknown>", "<unknown>"};
}

}  // namespace

AnyNumber Factor::read(Operands& use) const {
  if (scalar.on_device == nullptr) return type->load(scalar.value.data(), 0);
  use.touch_all(scalar.on_device, type->size, 1, abi::access::reads, "a scalar");
  return type->load(scalar.on_device, 0);
}

Factor Handle::factor(const void* pointer, const NumberType& type) const {
  require(pointer != nullptr, "the pointer to a scalar is null");
  if (pointer_mode == CUSPARSE_POINTER_MODE_DEVICE) return {{pointer}, &type};
  return {host_scalar(pointer, type.size, "the handle's pointer mode is CUSPARSE_POINTER_MODE_HOST"), &type};
}

void Handle::queue(void* buffer, Routine routine) const {
  library::queue(stream, [buffer, routine = std::move(routine)](Operands& use) {
    if (buffer != nullptr) use.touch_all(buffer, 1, buffer_size, abi::access::writes, "the buffer");
    routine(use);
  });
}

LibraryState& state() { return context().state_of<LibraryState>(); }

cusparseStatus_t status_of(cudaError_t error) {
  switch (error) {
    case cudaSuccess:
      return CUSPARSE_STATUS_SUCCESS;

    case cudaErrorMemoryAllocation:
      return CUSPARSE_STATUS_ALLOC_FAILED;
    case cudaErrorInvalidValue:
      return CUSPARSE_STATUS_INVALID_VALUE;
    case cudaErrorNotSupported:
      return CUSPARSE_STATUS_NOT_SUPPORTED;
    default:
      return CUSPARSE_STATUS_EXECUTION_FAILED;
  }
}

}  // namespace warpsan::api::sparse

using namespace warpsan::api::sparse;

cusparseStatus_t cusparseCreate(cusparseHandle_t* handle) {
  return sparse_call([&] {
    cusparseHandle_t& result = deref(handle);
    result = state().handles.add(std::make_shared<Handle>());
  });
}

cusparseStatus_t cusparseDestroy(cusparseHandle_t handle) {
  return sparse_call([&] { state().handles.remove(handle); });
}

cusparseStatus_t cusparseGetVersion(cusparseHandle_t handle, int* version) {
  return with_handle(handle, [&](Handle&) { deref(version) = CUSPARSE_VERSION; });
}

cusparseStatus_t cusparseGetProperty(libraryPropertyType type, int* value) {
  return sparse_call(
      [&] { deref(value) = version_part(type, CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH); });
}

cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream) {
  return with_handle(handle, [&](Handle& h) { h.stream = stream; });
}

cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t* stream) {
  return with_handle(handle, [&](Handle& h) { deref(stream) = h.stream; });
}

cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode) {
  return with_handle(handle, [&](Handle& h) {
    require_enumerator(mode, CUSPARSE_POINTER_MODE_DEVICE, "cusparsePointerMode_t");
    h.pointer_mode = mode;
  });
}

cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t* mode) {
  return with_handle(handle, [&](Handle& h) { deref(mode) = h.pointer_mode; });
}

const char* cusparseGetErrorName(cusparseStatus_t status) { return words_for(status).name; }

const char* cusparseGetErrorString(cusparseStatus_t status) { return words_for(status).text; }

#define WARPSAN_UNSUPPORTED(name, ...)           \
  cusparseStatus_t cusparse##name(__VA_ARGS__) { \
    return sparse_call([] { unsupported(); });   \
  }
#include "include/warpsan/cusparse_unsupported.inc"
