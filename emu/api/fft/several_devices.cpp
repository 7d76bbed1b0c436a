// Complex transforms whose arrays are spread over several devices.
//
// An array is cut along one axis, and each device holds a slab. A batch is cut between its transforms. A
// single transform is cut along its first dimension in natural order, and along its second in *shuffled*
// order; running it turns one order into the other. One with a single dimension has the same layout in both
// here.
#include <algorithm>

#include "api/fft/plans.h"
#include "api/library/device_scope.h"
#include "runtime/context/context.h"
#include "runtime/session/session.h"

namespace warpsan::api::fft {
namespace {

struct SpreadArray {
  cudaLibXtDesc outer{};
  cudaXtDesc inner{};
};

struct SpreadArrays {
  std::map<const void*, std::unique_ptr<SpreadArray>> by_descriptor;
};

auto& arrays() { return context().state_of<SpreadArrays>().by_descriptor; }

SpreadArray& array_of(const void* descriptor) {
  const auto found = arrays().find(descriptor);
  require(found != arrays().end(), "the descriptor was freed, or is not from cufftXtMalloc");
  return *found->second;
}

// As `outer` runs of `inner` elements for each index along the axis that is cut.
struct Cut {
  std::size_t outer, length, inner;
  std::size_t devices;

  Cut(const Transform& transform, bool is_shuffled, std::size_t devices) : devices(devices) {
    const bool is_second = is_shuffled && transform.batch == 1 && transform.sizes.size() > 1;
    outer = is_second ? transform.sizes[0] : 1;
    length = transform.batch > 1 ? transform.batch : transform.sizes[is_second ? 1 : 0];
    inner = transform.batch * product(transform.sizes) / (outer * length);
  }

  // The first devices get what cannot be split evenly.
  [[nodiscard]] std::size_t start(std::size_t device) const {
    return inner * (length / devices * device + std::min(device, length % devices));
  }
  [[nodiscard]] std::size_t width(std::size_t device) const { return start(device + 1) - start(device); }
};

// A descriptor as it stands at a call.
class Slabs {
 public:
  Slabs(const Plan& plan, const SpreadArray& array, const char* name)
      : type_(plan.made().in.type),
        cut_(plan.made(), array.outer.subFormat == CUFFT_XT_FORMAT_INPLACE_SHUFFLED, plan.devices.size()),
        data_(array.inner.data, array.inner.data + plan.devices.size()),
        name_(name) {}

  // To or from the whole array in natural order.
  void transfer(Operands& use, std::uint32_t flags, void* whole) const {
    for (std::size_t device = 0; device < data_.size(); ++device) {
      const std::size_t bytes = cut_.width(device) * type_->size;
      use.touch_all(data_[device], type_->size, cut_.outer * cut_.width(device), flags, name_);
      for (std::size_t run = 0; run < cut_.outer; ++run) {
        std::byte* own = static_cast<std::byte*>(data_[device]) + run * bytes;
        std::byte* natural = static_cast<std::byte*>(whole) +
                             (run * cut_.length * cut_.inner + cut_.start(device)) * type_->size;
        flags == abi::access::reads ? std::copy_n(own, bytes, natural) : std::copy_n(natural, bytes, own);
      }
    }
  }

 private:
  const NumberType* type_;
  Cut cut_;
  std::vector<void*> data_;
  const char* name_;
};

std::size_t elements_of(const Transform& transform) { return transform.batch * product(transform.sizes); }

Plan spread_plan(cufftHandle handle) {
  const Plan& plan = plan_of(handle);
  const Transform& transform = plan.made();
  require_or(CUFFT_INVALID_PLAN, !plan.devices.empty(), "the plan was made without cufftXtSetGPUs");
  if (!transform.is_complex() || transform.in.layout)
    unsupported("real or strided transforms over several devices");
  return plan;
}

// With no stream of its own, the routine is in the default streams of all the plan's devices.
void queue_on_all(const Plan& plan, Routine routine, bool waits) {
  std::vector<Stream*> others;
  for (const int ordinal : plan.stream ? std::vector<int>() : plan.devices)
    others.push_back(&device_at(ordinal).legacy_stream->queue);
  const auto own = stream_of(plan.stream);
  for (const Stream* other : others) own->queue.follow(other->end().clock);
  waits ? run_now(plan.stream, std::move(routine)) : queue(plan.stream, std::move(routine));
  for (Stream* other : others) other->follow(own->queue.end().clock);
}

cufftResult execute(cufftHandle handle, std::optional<cudaDataType> type, cudaLibXtDesc* in,
                    cudaLibXtDesc* out, int direction, const char* name = __builtin_FUNCTION()) {
  const auto body = [&] {
    const Plan plan = spread_plan(handle);
    const Transform& transform = plan.made();
    require(!type || type == transform.in.type->id, "the plan is for {}", transform.in.type->name);
    require_direction(direction);
    require_fftw();
    const Slabs from(plan, array_of(in), "the input");
    SpreadArray& result = array_of(out);
    if (transform.batch == 1) {
      if (transform.sizes.size() == 1)
        note("cuFFT left a 1D transform over several devices in natural order; a GPU permutes it");
      result.outer.subFormat = in->subFormat == CUFFT_XT_FORMAT_INPLACE_SHUFFLED
                                   ? CUFFT_XT_FORMAT_INPLACE
                                   : CUFFT_XT_FORMAT_INPLACE_SHUFFLED;
    }
    const auto routine = [=, to = Slabs(plan, result, "the output")](Operands& use) {
      std::vector<AnyNumber> elements(elements_of(transform)), stored(elements.size());
      from.transfer(use, abi::access::reads, stored.data());
      for (std::size_t i = 0; i < elements.size(); ++i)
        elements[i] = transform.in.type->load(stored.data(), i);
      run_packed(transform, elements, direction);
      for (std::size_t i = 0; i < elements.size(); ++i)
        transform.in.type->store(stored.data(), i, elements[i]);
      to.transfer(use, abi::access::writes, stored.data());
    };
    queue_on_all(plan, routine, false);
  };
  return fft_call(body, name);
}

void copy(const Plan& plan, void* to, void* from, cufftXtCopyType type) {
  require_enumerator(type, CUFFT_COPY_DEVICE_TO_DEVICE, "cufftXtCopyType");
  const std::size_t bytes = elements_of(plan.made()) * plan.made().in.type->size;
  std::vector<std::byte> between;
  void* whole = type == CUFFT_COPY_HOST_TO_DEVICE ? from : to;
  std::optional<Slabs> source, target;
  if (type != CUFFT_COPY_HOST_TO_DEVICE) source.emplace(plan, array_of(from), "the source");
  if (type == CUFFT_COPY_DEVICE_TO_DEVICE) {
    between.resize(bytes);
    whole = between.data();
    array_of(to).outer.subFormat = CUFFT_XT_FORMAT_INPLACE;
  } else {
    require_host_pointer(whole, "the host's array", "the kind of copy says otherwise");
    locate(whole, bytes, "the host's array");
  }
  if (type != CUFFT_COPY_DEVICE_TO_HOST) target.emplace(plan, array_of(to), "the destination");
  const auto routine = [&](Operands& use) {
    if (source) source->transfer(use, abi::access::reads, whole);
    if (target) target->transfer(use, abi::access::writes, whole);
  };
  queue_on_all(plan, routine, true);
}

}  // namespace
}  // namespace warpsan::api::fft

using namespace warpsan::api::fft;

cufftResult cufftXtSetGPUs(cufftHandle handle, int count, int* devices) {
  return fft_call([&] {
    Plan& plan = plan_of(handle);
    require_or(CUFFT_INVALID_PLAN, !plan.transform, "the plan has been made already");
    require(devices != nullptr && count >= 2 && count <= 16, "a plan can have 2 to 16 devices");
    std::for_each_n(devices, count, device_at);
    plan.devices.assign(devices, devices + count);
  });
}

cufftResult cufftXtMalloc(cufftHandle handle, cudaLibXtDesc** descriptor, cufftXtSubFormat format) {
  return fft_call([&] {
    cudaLibXtDesc*& result = deref(descriptor);
    const Plan plan = spread_plan(handle);
    require_enumerator(format, CUFFT_XT_FORMAT_DISTRIBUTED_OUTPUT, "cufftXtSubFormat");
    if (format > CUFFT_XT_FORMAT_INPLACE_SHUFFLED)
      unsupported(fmt::format("cufftXtSubFormat {}", static_cast<int>(format)));
    auto array = std::make_unique<SpreadArray>();
    array->outer = {CUDA_XT_DESCRIPTOR_VERSION, &array->inner, LIB_FORMAT_CUFFT, format, nullptr};
    array->inner.version = CUDA_XT_DESCRIPTOR_VERSION;
    array->inner.nGPUs = static_cast<int>(plan.devices.size());
    const Cut natural(plan.made(), false, plan.devices.size()),
        shuffled(plan.made(), true, plan.devices.size());
    for (std::size_t i = 0; i < plan.devices.size(); ++i) {
      const DeviceScope scope(array->inner.GPUs[i] = plan.devices[i]);
      array->inner.size[i] =
          std::max(natural.width(i), shuffled.outer * shuffled.width(i)) * plan.made().in.type->size;
      allocate_into(&array->inner.data[i], array->inner.size[i], warpsan::MemoryKind::device);
    }
    result = &array->outer;
    arrays()[result] = std::move(array);
  });
}

cufftResult cufftXtFree(cudaLibXtDesc* descriptor) {
  return fft_call([&] {
    const cudaXtDesc slabs = array_of(descriptor).inner;
    arrays().erase(descriptor);
    std::for_each_n(slabs.data, slabs.nGPUs, free_device_memory);
  });
}

cufftResult cufftXtMemcpy(cufftHandle plan, void* to, void* from, cufftXtCopyType type) {
  return fft_call([&] { copy(spread_plan(plan), to, from, type); });
}

cufftResult cufftXtExecDescriptor(cufftHandle plan, cudaLibXtDesc* in, cudaLibXtDesc* out, int direction) {
  return execute(plan, std::nullopt, in, out, direction);
}

cufftResult cufftXtExecDescriptorC2C(cufftHandle plan, cudaLibXtDesc* in, cudaLibXtDesc* out, int direction) {
  return execute(plan, CUDA_C_32F, in, out, direction);
}

cufftResult cufftXtExecDescriptorZ2Z(cufftHandle plan, cudaLibXtDesc* in, cudaLibXtDesc* out, int direction) {
  return execute(plan, CUDA_C_64F, in, out, direction);
}
