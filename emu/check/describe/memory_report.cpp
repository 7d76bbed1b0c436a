#include "check/describe/memory_report.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "abi/async.h"
#include "abi/poison.h"
#include "check/bounds/object_bounds.h"
#include "check/bounds/private_pointer.h"

namespace warpsan::check {
namespace {

constexpr std::uintptr_t null_page_size = 1 << 16;
constexpr std::uint64_t most_examined_bytes = 4096;

std::string bytes(std::uint64_t count) { return fmt::format("{} byte{}", count, count == 1 ? "" : "s"); }

class BadAccessDescription {
 public:
  BadAccessDescription(const LaunchReport& report, const BadAccess& access)
      : report_(report), access_(access), site_(report.site(access.actor.site)) {
    const std::uintptr_t origin = access.object_begin.value_or(access.address);
    const auto window = reinterpret_cast<std::uintptr_t>(access.shared_memory);
    if (origin - window < report.shared().size) {
      variable_ = report.shared().nearest(origin - window);
      begin_ = window + variable_->offset;
      size_ = variable_->size;
    } else if ((allocation_ = report.arena().find(origin)) != nullptr) {
      begin_ = allocation_->address();
      size_ = allocation_->size;
    } else {
      begin_ = access.object_begin;
      size_ = access.object_size;
    }
  }

  [[nodiscard]] Kind kind() const {
    if (!begin_) return Kind::invalid_pointer;
    if (allocation_ != nullptr && allocation_->freed) return Kind::use_after_free;
    if (!lies_within(access_.address - *begin_, access_.size, size_)) return Kind::out_of_bounds;
    return access_.address % access_.alignment != 0 ? Kind::misaligned : Kind::invalid_pointer;
  }

  void write(Finding& finding) const {
    const std::string access = fmt::format("{}-byte {}", access_.size, access_name(site_));
    finding.at(report_.where(access_.actor.site), role_of(site_),
               "by " + report_.thread_name(access_.actor.thread));
    if (!begin_) return write_invalid_pointer(access, finding);
    if (report_.journal != nullptr) finding.picture = draw();
    switch (kind()) {
      case Kind::use_after_free:
        finding.message = fmt::format("{} of {} after it was freed", access, place());
        finding.at(allocation_->freed_at, "free", "freed here");
        finding.at(report_.launch().site, "launch", "launched here");
        break;
      case Kind::out_of_bounds:
        finding.message = fmt::format("{} of {} is out of bounds", access, place());
        finding.why = distance();
        break;
      case Kind::misaligned:
        finding.message = fmt::format("misaligned {} of {}", access, place());
        finding.why = fmt::format("the address must be a multiple of {}, and is {} past one",
                                  access_.alignment, bytes(access_.address % access_.alignment));
        break;
      default:
        finding.message = fmt::format(
            "{} of {}, which is {}", access, place(),
            allocation_ != nullptr && allocation_->kind == MemoryKind::registered ? "registered as read-only"
            : allocation_ != nullptr && allocation_->mapping != Mapped::no        ? "mapped as read-only"
                                                                                  : "constant");
    }
  }

  // The access must have an object.
  [[nodiscard]] MemoryMap draw() const {
    return {.object = variable_ != nullptr     ? fmt::format("shared `{}`", variable_->name)
                      : allocation_ != nullptr ? allocation_->describe()
                                               : local_name(),
            .size = size_,
            .freed = allocation_ != nullptr && allocation_->freed,
            .operation = access_name(site_),
            .access = {static_cast<std::int64_t>(access_.address - *begin_), access_.size},
            .alignment = access_.alignment};
  }

 private:
  [[nodiscard]] std::string local_name() const {
    return site_.variable != nullptr ? fmt::format("`{}`", site_.variable) : "a local or constant object";
  }

  [[nodiscard]] std::string place() const {
    const auto offset = static_cast<std::int64_t>(access_.address - *begin_);
    if (variable_ != nullptr) return LaunchReport::shared_name(*variable_, offset);
    if (allocation_ != nullptr) return report_.global_name(*allocation_, access_.address, access_.actor.site);
    return fmt::format("byte {} of {}", offset, local_name());
  }

  [[nodiscard]] std::string distance() const {
    if (variable_ != nullptr && size_ == 0)
      return "the launch gives it no dynamic shared memory (the third argument in <<<...>>>)";
    if (static_cast<std::int64_t>(access_.address - *begin_) < 0)
      return fmt::format("it starts {} before the object", bytes(*begin_ - access_.address));
    return fmt::format("it ends {} after the object, which has {}",
                       bytes(access_.address + access_.size - *begin_ - size_), bytes(size_));
  }

  void write_invalid_pointer(const std::string& access, Finding& finding) const {
    const std::string pointer = site_.variable != nullptr ? fmt::format(" `{}`", site_.variable) : "";
    if (access_.address < null_page_size) {
      finding.message = fmt::format("{} through null pointer{}", access, pointer);
      return;
    }
    finding.message =
        fmt::format("{} through pointer{}, which does not point to memory of the device", access, pointer);
    if (access_.address >> 56 == abi::poison) {
      finding.why = "the pointer itself was read from uninitialised memory";
      return;
    }
    if (explain_copied_pointer(finding)) return;
    finding.why =
        "a kernel cannot reach ordinary host memory, another thread's local variables, or another block's "
        "shared memory";
    finding.fix =
        "if it is a host pointer, perhaps inside a struct that was copied, allocate its target with "
        "cudaMalloc or cudaMallocManaged";
  }

  // Looks for the host pointer in an object that has been brought to the device.
  bool explain_copied_pointer(Finding& finding) const {
    std::optional<HeldPointer> best;
    std::string holder;
    const auto search = [&](std::span<const std::byte> memory, const Allocation* allocation) {
      const std::optional<HeldPointer> found = find_pointer_to(memory, access_.address);
      if (!found || (best && found->value <= best->value)) return;
      // A bare pointer among the arguments is no object.
      if (allocation == nullptr && !found->is_in_vector) return;
      best = found;
      holder = allocation != nullptr ? allocation->describe() : "the kernel's arguments";
    };
    search(report_.launch().parameters, nullptr);
    for (const Allocation* allocation : report_.arena().live())
      if (allocation->has_contents) search({allocation->data, allocation->size}, allocation);
    if (!best || report_.arena().find(best->value) != nullptr) return false;
    const std::optional<Mapping> mapping = mapping_in(getpid(), best->value);
    if (!mapping) return false;
    explain_private_pointer(finding, *best, holder, "the host", mapping->name, "a kernel");
    finding.fix =
        "put the data itself in memory from cudaMalloc or cudaMallocManaged, and point the object to that";
    return true;
  }

  const LaunchReport& report_;
  const BadAccess& access_;
  const abi::Site& site_;
  const abi::SharedVariable* variable_ = nullptr;
  const Allocation* allocation_ = nullptr;
  std::optional<std::uintptr_t> begin_;
  std::uint64_t size_ = 0;
};

}  // namespace

Kind report_bad_access(LaunchReport& report, const BadAccess& access) {
  const BadAccessDescription description(report, access);
  report.add(description.kind(), access.actor, access.actor.site,
             [&](Finding& finding) { description.write(finding); });
  return description.kind();
}

MemoryMap draw_uninitialized(LaunchReport& report, const Actor& actor, std::uintptr_t first,
                             std::uint64_t size, SharedMemory& shared) {
  const auto* address = reinterpret_cast<const std::byte*>(first);
  const std::byte* window = address - shared.offset_of(address);
  MemoryMap map = BadAccessDescription(report, {actor, first, size, 1, window}).draw();
  const Allocation* allocation = shared.contains(address) ? nullptr : report.arena().find(first);
  const std::uint64_t length = std::min(map.size, most_examined_bytes);
  const std::int64_t begin =
      std::clamp<std::int64_t>(map.access.offset - static_cast<std::int64_t>(length / 2), 0,
                               static_cast<std::int64_t>(map.size - length));
  map.examined = {begin, length};
  bool in_hole = false;
  for (std::int64_t byte = begin; byte < begin + static_cast<std::int64_t>(length); ++byte) {
    const bool written = allocation != nullptr
                             ? allocation->is_initialized(byte)
                             : shared.is_initialized(shared.offset_of(address) - map.access.offset + byte);
    if (!written && !in_hole) map.unwritten.push_back({byte, 0});
    if (!written) ++map.unwritten.back().size;
    in_hole = !written;
  }
  return map;
}

}  // namespace warpsan::check
