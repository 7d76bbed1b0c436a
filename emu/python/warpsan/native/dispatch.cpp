// Says what each operator does for the device. Those that only allocate or copy are CUDA's own calls.
#include <ATen/EmptyTensor.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like.h>
#include <c10/core/Event.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/library.h>

#include <algorithm>
#include <set>

#include "cpu_call.h"

namespace warpsan::pytorch {
namespace {

const c10::DispatchKeySet on_device(c10::DispatchKey::CUDA);

Tensor named(Tensor tensor) {
  name_storage_of(tensor);
  return tensor;
}

Tensor empty(c10::IntArrayRef sizes, std::optional<c10::ScalarType> type, std::optional<c10::Layout>,
             std::optional<c10::Device> device, std::optional<bool> pins,
             std::optional<c10::MemoryFormat> format) {
  TORCH_CHECK(!pins.value_or(false), "Only dense CPU tensors can be pinned");
  const c10::cuda::OptionalCUDAGuard guard(device);
  return named(
      at::detail::empty_generic(sizes, device_allocator(), on_device, c10::dtype_or_default(type), format));
}

Tensor empty_strided(c10::IntArrayRef sizes, c10::IntArrayRef strides, std::optional<c10::ScalarType> type,
                     std::optional<c10::Layout>, std::optional<c10::Device> device, std::optional<bool>) {
  const c10::cuda::OptionalCUDAGuard guard(device);
  return named(at::detail::empty_strided_generic(sizes, strides, device_allocator(), on_device,
                                                 c10::dtype_or_default(type)));
}

const Tensor& resize(const Tensor& tensor, c10::IntArrayRef sizes, std::optional<c10::MemoryFormat> format) {
  if (tensor.sizes() == sizes && !format) return tensor;
  const c10::cuda::CUDAGuard guard(tensor.device());
  const c10::Storage& storage = tensor.storage();
  const std::size_t size =
      at::detail::computeStorageNbytesContiguous(sizes, tensor.itemsize(), tensor.storage_offset());
  const bool grows = size > storage.nbytes();
  if (grows) {
    TORCH_CHECK(storage.resizable(), "Trying to resize storage that is not resizable");
    c10::DataPtr larger = device_allocator()->allocate(size);
    if (storage.nbytes() > 0)
      check(cudaMemcpyAsync(larger.get(), storage.data(), storage.nbytes(), cudaMemcpyDeviceToDevice,
                            c10::cuda::getCurrentCUDAStream()));
    storage.set_data_ptr_noswap(std::move(larger));
    storage.set_nbytes(size);
  }
  tensor.unsafeGetTensorImpl()->set_sizes_contiguous(sizes);
  if (format) tensor.unsafeGetTensorImpl()->empty_tensor_restride(*format);
  if (grows) name_storage_of(tensor);
  return tensor;
}

void record_stream(Tensor& tensor, c10::Stream stream) {
  c10::cuda::CUDACachingAllocator::recordStream(tensor.storage().data_ptr(), c10::cuda::CUDAStream(stream));
}

bool have_same_bytes(const Tensor& a, const Tensor& b) {
  return a.scalar_type() == b.scalar_type() && a.is_conj() == b.is_conj() && a.is_neg() == b.is_neg() &&
         a.sizes() == b.sizes() && a.is_non_overlapping_and_dense() &&
         (a.strides() == b.strides() || (a.is_contiguous() && b.is_contiguous()));
}

void make_wait(c10::Stream waiting, c10::Stream awaited) {
  if (waiting == awaited) return;
  c10::Event event(c10::kCUDA);
  event.record(awaited);
  event.block(waiting);
}

// As in PyTorch, a copy between devices is work of the source's stream, and ordered with the target's.
void copy_bytes(const Tensor& to, const Tensor& from, bool may_return_early) {
  const c10::cuda::CUDAGuard guard(from.is_cuda() ? from.device() : to.device());
  const c10::cuda::CUDAStream stream = c10::cuda::getCurrentCUDAStream();
  const c10::Stream of_target = to.is_cuda() ? c10::cuda::getCurrentCUDAStream(to.device().index()) : stream;
  make_wait(stream, of_target);
  check(
      cudaMemcpyAsync(to.mutable_data_ptr(), from.const_data_ptr(), to.nbytes(), cudaMemcpyDefault, stream));
  make_wait(of_target, stream);
  if (!may_return_early && to.is_cuda() != from.is_cuda()) stream.synchronize();
}

Tensor& copy(Tensor& to, const Tensor& from, bool non_blocking) {
  static const c10::OperatorHandle op = c10::Dispatcher::singleton().findSchemaOrThrow("aten::copy_", "");
  TORCH_CHECK_NOT_IMPLEMENTED(!from.is_meta(), "Cannot copy out of meta tensor; no data!");
  const Tensor source = from.expand(to.sizes());
  if (to.numel() == 0 || to.is_same(from) || to.is_meta()) return to;
  if (have_same_bytes(to, source) && !to.is_alias_of(from)) {
    copy_bytes(to, source, non_blocking);
  } else if (to.device() == from.device()) {
    Values stack{to, from, false};
    run_on_cpu(op, &stack);
  } else {
    // Each side changes the layout and the type among its own tensors.
    const bool is_dense = to.is_non_overlapping_and_dense() && !to.is_conj() && !to.is_neg();
    const Tensor arriving = is_dense ? to : at::empty(to.sizes(), to.options());
    copy_bytes(arriving, at::empty_like(arriving, from.device()).copy_(source), non_blocking);
    if (!is_dense) to.copy_(arriving);
  }
  return to;
}

// A view touches no element, so the CPU's kernel serves tensors on any device.
void make_view(const c10::OperatorHandle& op, Values* stack) {
  op.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), stack);
}

// Each by name: as a fallback, ours would lose to PyTorch's composite kernels, and would also run the user's
// own operators that have no kernel for a GPU.
void route_operators(torch::Library& library) {
  // These choose a kernel by the type of the device.
  const std::set<std::string_view> choosing{"aten::convolution", "aten::_convolution",
                                            "aten::convolution_backward"};
  for (const c10::OperatorName& name : c10::Dispatcher::singleton().getAllOpNames()) {
    const auto op = c10::Dispatcher::singleton().findSchema(name);
    if (!op || !name.name.starts_with("aten::") || op->hasKernelForDispatchKey(c10::DispatchKey::CUDA) ||
        !(op->hasKernelForDispatchKey(c10::DispatchKey::CPU) || choosing.contains(name.name)))
      continue;
    library.impl(c10::toString(name).c_str(), touches_elements(op->schema())
                                                  ? torch::CppFunction::makeFromBoxedFunction<run_on_cpu>()
                                                  : torch::CppFunction::makeFromBoxedFunction<make_view>());
  }
}

}  // namespace

bool touches_elements(const c10::FunctionSchema& schema) {
  return schema.name() != "aten::set_" && schema.name() != "aten::is_set_to" &&
         std::ranges::none_of(schema.returns(), [](const c10::Argument& result) {
           return result.alias_info() != nullptr && !result.alias_info()->isWrite();
         });
}

}  // namespace warpsan::pytorch

extern "C" void warpsan_torch_start() {
  using namespace warpsan::pytorch;
  c10::SetAllocator(c10::kCUDA, device_allocator());
  static auto& library =
      *new torch::Library(torch::Library::IMPL, "aten", c10::DispatchKey::CUDA, __FILE__, __LINE__);
  library.impl("empty.memory_format", empty);
  library.impl("empty_strided", empty_strided);
  library.impl("resize_", resize);
  library.impl("record_stream", record_stream);
  library.impl("copy_", copy);
  route_operators(library);
}
