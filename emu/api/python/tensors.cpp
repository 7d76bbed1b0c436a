// The memory and the operators of a framework such as PyTorch. See abi/scripts.h.
#include <algorithm>
#include <set>
#include <span>

#include "abi/host.h"
#include "abi/poison.h"
#include "abi/scripts.h"
#include "runtime/context/context.h"
#include "runtime/context/graphs/capture.h"
#include "runtime/context/undefined.h"
#include "runtime/session/session.h"

using namespace warpsan;
using namespace warpsan::runtime;

namespace {

struct Names {
  std::set<std::string, std::less<>> all;
};

// The same text, for the rest of the run.
const char* lasting(std::string_view name) {
  auto& names = context().state_of<Names>().all;
  const auto found = names.find(name);
  return (found != names.end() ? found : names.emplace(name).first)->c_str();
}

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

std::uint32_t flags_of(const WarpsanOperand& operand) {
  return (operand.reads ? abi::access::reads : 0) | (operand.writes ? abi::access::writes : 0);
}

struct Place {
  Allocation& allocation;
  std::size_t offset;
};

Place place_of(const void* first, std::size_t size) {
  Allocation* allocation = locate(first, size, "an operand");
  require(allocation != nullptr, "an operand is not in memory that the device can address");
  return {*allocation, address_of(first) - allocation->address()};
}

// A framework would raise an exception for a failed launch at its next call, so that call returns the error.
template <class Body>
cudaError_t operator_call(const char* name, const Body& body) {
  const char* lasting_name = nullptr;
  {
    const std::lock_guard lock(context().scheduler.mutex());
    lasting_name = lasting(name);
  }
  return library_call(body, lasting_name);
}

OriginId origin_of(const Allocation& allocation, std::size_t offset) {
  const ByteShadow shadow = allocation.shadow_at(offset);
  if (!shadow.is_fresh()) return shadow.origin;
  const auto finding = [&](Kind kind) {
    Finding read{kind, fmt::format("{} reads byte {} of {}, which nothing wrote", call_name(), offset,
                                   allocation.describe())};
    return std::move(read.at(call_site(), "read", "read here")
                         .at(allocation.allocated_at, "allocation", "allocated here"));
  };
  findings().report(finding(Kind::uninitialized_load));
  return origin_in_routine(call_site(), finding(Kind::uninitialized_read));
}

}  // namespace

int __warpsan_tensor_allocate(void** pointer, std::size_t size, int is_pinned) {
  return operator_call("the allocation of a tensor", [&] {
    // Tensors that have been freed keep their memory until the work before their frees has run.
    if (size > arena().free_bytes()) context().scheduler.wait(context().scheduler.all_submitted(), {});
    if (size > arena().free_bytes()) throw ApiError{cudaErrorMemoryAllocation, {}};
    *pointer = allocate(size, is_pinned != 0 ? MemoryKind::pinned : MemoryKind::device,
                        {.origin = AllocationNotes::Origin::framework})
                   .data;
  });
}

int __warpsan_tensor_free(void* pointer, void* const* streams, std::size_t count) {
  return call(
      [&] {
        Allocation& allocation = place_of(pointer, 0).allocation;
        if (count == 1)
          return submit_free(allocation, stream_of(static_cast<cudaStream_t>(streams[0]))->queue);
        // In none of them, so that it orders none after another.
        DeviceQueues none;
        Stream own({}, none);
        if (count == 0) own.follow(context().scheduler.all_submitted());
        for (void* stream : std::span(streams, count))
          own.follow(stream_of(static_cast<cudaStream_t>(stream))->queue.end().clock);
        submit_free(allocation, own);
      },
      "the tensor's allocator");
}

void __warpsan_name_allocation(const void* pointer, const char* title) {
  const std::lock_guard lock(context().scheduler.mutex());
  if (Allocation* allocation = find_usable(pointer)) allocation->title = lasting(title);
}

int __warpsan_operator_begin(const char* name, void* stream, const WarpsanOperand* operands,
                             std::size_t count, std::uint32_t* origin) {
  *origin = 0;
  return operator_call(name, [&] {
    const auto state = stream_of(static_cast<cudaStream_t>(stream));
    if (is_capturing(*state)) unsupported("capture into a graph");
    // The script has not waited for that work, so this orders the host after nothing.
    context().scheduler.wait(state->queue.end().clock, {});
    require_working_device();
    const bool looks =
        options().enabled(Kind::uninitialized_read) || options().enabled(Kind::uninitialized_load);
    for (const WarpsanOperand& operand : std::span(operands, count)) {
      const auto [allocation, offset] = place_of(operand.first, operand.size);
      allocation.prepare_to_read();
      if (!operand.reads || !looks || *origin != 0) continue;
      const std::size_t end = offset + operand.size, hole = allocation.next_undefined(offset, end);
      if (hole < end) *origin = static_cast<std::uint32_t>(origin_of(allocation, hole));
    }
  });
}

int __warpsan_operator_end(const char* name, void* stream, const WarpsanOperand* operands,
                           std::size_t count) {
  return operator_call(name, [&] {
    std::vector<Touch> touches;
    for (const WarpsanOperand& operand : std::span(operands, count)) {
      const auto [allocation, offset] = place_of(operand.first, operand.size);
      if (operand.writes) allocation.prepare_to_write(offset, operand.size);
      touches.push_back({address_of(operand.first), operand.size, flags_of(operand), call_site()});
    }
    enqueue(
        *stream_of(static_cast<cudaStream_t>(stream)),
        instant_work(call_actor(), [touches = std::move(touches)](Step& step) { step.touches = touches; }));
  });
}

void __warpsan_host_touches(const WarpsanOperand* operands, std::size_t count) {
  const abi::SourceLocation* site = nullptr;
  call([&] { site = call_site(); });
  for (const WarpsanOperand& operand : std::span(operands, count))
    __warpsan_host_access(operand.first, operand.size, flags_of(operand), site);
}

void __warpsan_get_byte_states(const void* first, std::size_t size, std::uint8_t* states) {
  std::fill_n(states, size, warpsan_defined);
  call([&] {
    const auto [allocation, offset] = place_of(first, size);
    allocation.prepare_to_read();
    for (std::size_t at = offset, end = offset + size; (at = allocation.next_undefined(at, end)) < end; ++at)
      states[at - offset] = allocation.shadow_at(at).is_result ? warpsan_undefined_result : warpsan_unwritten;
  });
}

void __warpsan_set_undefined(void* first, std::size_t size, const std::uint8_t* states,
                             std::uint32_t origin) {
  call([&] {
    const auto [allocation, offset] = place_of(first, size);
    const ByteShadow result{.bits = 0xff, .is_result = true, .origin = OriginId{origin}};
    for (std::size_t at = 0; at < size; ++at) {
      const bool is_fresh =
          states[at] == warpsan_unwritten && allocation.data[offset + at] == std::byte{abi::poison};
      if (states[at] != warpsan_defined)
        allocation.set_undefined(offset + at, is_fresh ? ByteShadow::fresh() : result);
    }
  });
}

void __warpsan_use_undefined(const char* name, std::uint32_t origin) {
  call([&] {
    report_use({.bits = 0xff, .origin = OriginId{origin}}, call_site(),
               fmt::format("{} uses the undefined value", name));
  });
}
