#include "runtime/context/transfer.h"

#include <cstring>
#include <utility>

#include "runtime/context/context.h"
#include "runtime/context/graphs/capture.h"
#include "runtime/context/graphs/nodes.h"
#include "runtime/context/undefined.h"
#include "runtime/session/session.h"

namespace warpsan::runtime {
namespace {

// An asynchronous copy from pageable memory is put aside up to this size. A larger one waits for its stream.
constexpr std::size_t largest_staged_copy = std::size_t{1} << 20;
constexpr std::size_t largest_word = 8;

bool is_empty(const cudaExtent& extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

std::size_t volume(const cudaExtent& extent) { return extent.width * extent.height * extent.depth; }

// One side of a transfer, once it has been checked.
class Side {
 public:
  Side(const Rows& rows, const cudaExtent& extent, const char* role) : rows_(rows), extent_(extent) {
    if (is_empty(extent)) return;
    const __uint128_t span = __uint128_t{rows.slice_pitch} * (extent.depth - 1) +
                             __uint128_t{rows.pitch} * (extent.height - 1) + extent.width;
    require(span <= PTRDIFF_MAX, "{} spans more bytes than there are addresses; is a size negative?", role);
    held_ = Held(locate(rows.first, static_cast<std::size_t>(span), role));
  }

  [[nodiscard]] const Held& held() const { return held_; }
  [[nodiscard]] Allocation* allocation() const { return held_.get(); }
  [[nodiscard]] bool is_pageable() const { return !allocation(); }
  [[nodiscard]] bool is_device_only() const { return allocation() && !allocation()->host_visible(); }
  [[nodiscard]] bool is_managed() const { return allocation() && allocation()->kind == MemoryKind::managed; }
  [[nodiscard]] bool is_host() const { return !is_device_only() && !is_managed(); }

  // Rows are counted through all slices.
  [[nodiscard]] std::size_t row_count() const {
    return is_empty(extent_) ? 0 : extent_.height * extent_.depth;
  }
  [[nodiscard]] std::size_t width() const { return extent_.width; }
  [[nodiscard]] std::byte* row(std::size_t index) const {
    auto* first = static_cast<std::byte*>(const_cast<void*>(rows_.first));
    return first + index / extent_.height * rows_.slice_pitch + index % extent_.height * rows_.pitch;
  }
  [[nodiscard]] std::size_t offset_of(std::size_t index) const { return row(index) - allocation()->data; }

  void add_touches(std::vector<Touch>& touches, std::uint32_t flags, const abi::SourceLocation* where) const {
    if (is_pageable()) return;
    if (volume(extent_) <= largest_word) flags |= word_transfer;
    for (std::size_t index = 0; index < row_count(); ++index) {
      const auto address = reinterpret_cast<std::uintptr_t>(row(index));
      if (index > 0 && touches.back().address + touches.back().size == address) {
        touches.back().size += width();
      } else {
        touches.push_back({address, width(), flags, where});
      }
    }
  }

  // A copy is done with ordinary host memory when the call returns, so only a buffer in use by MPI can race
  // with it there.
  void check_buffers_in_use(std::uint32_t flags) const {
    for (std::size_t index = 0; is_pageable() && index < row_count(); ++index)
      context().watched_host_memory.check(
          call_actor(), {reinterpret_cast<std::uintptr_t>(row(index)), width(), flags, call_site()});
  }

 private:
  Rows rows_;
  cudaExtent extent_;
  Held held_;
};

void copy_rows(const Side& to, const Side& from) {
  for (std::size_t row = 0; row < to.row_count(); ++row) {
    if (to.allocation() && from.allocation()) {
      to.allocation()->copy_from(to.offset_of(row), *from.allocation(), from.offset_of(row), to.width());
      continue;
    }
    if (from.allocation()) from.allocation()->prepare_to_read();
    if (to.allocation()) to.allocation()->prepare_to_write(to.offset_of(row), to.width());
    std::memmove(to.row(row), from.row(row), to.width());
  }
}

// Bytes that no kernel touched are no finding, since programs often fetch more than they look at. But they
// may explain a failure.
void check_fetched_bytes(const Side& from, const Actor& actor) {
  const Allocation& source = *from.allocation();
  bool has_note = !from.is_device_only();
  for (std::size_t row = 0; row < from.row_count() && !source.wholly_written; ++row) {
    const std::size_t first = from.offset_of(row), end = first + from.width();
    if (source.holds_undefined)
      check_arrival(source, first, from.width(), actor.site, fmt::format("{} gives the host", actor.name));
    for (std::size_t offset = first; !has_note && (offset = source.next_undefined(offset, end)) < end;
         ++offset) {
      has_note = source.shadow_at(offset).is_fresh();
      if (!has_note) continue;
      const bool has_place = actor.site != nullptr && actor.site->file != nullptr;
      note_if_program_fails(
          fmt::format("{}{} gave the host bytes that nothing had written, from byte {} of {}", actor.name,
                      has_place ? fmt::format(" at {}:{}", actor.site->file, actor.site->line) : "", offset,
                      source.describe()));
    }
  }
}

// CUDA finds out for itself that a pointer is the device's, but rejects pageable memory that is said to be.
void check_direction(const Side& side, bool is_said_to_be_device, const char* role) {
  require(!is_said_to_be_device || !side.is_pageable(),
          "{} is ordinary host memory, but the direction says that it is on the device", role);
  if (is_said_to_be_device || !side.is_device_only()) return;
  Finding finding{Kind::api_error, fmt::format("{} has a wrong direction: {} is {}, not host memory",
                                               call_name(), role, side.allocation()->describe())};
  finding.why =
      "a direction that does not match the pointers is undefined; with unified addressing the copy is made";
  findings().report(std::move(finding.at(call_site(), "call")));
}

struct CopySides {
  Side to;
  Side from;
};

// A copy onto itself gives the same bytes in any order, and so does not count.
bool overlap(const Side& to, const Side& from) {
  if (to.allocation() != from.allocation()) return false;
  for (std::size_t written = 0, read = 0; written < to.row_count() && read < from.row_count();) {
    const std::less<const std::byte*> before;
    const bool write_is_first = before(to.row(written), from.row(read));
    const std::byte* first = write_is_first ? to.row(written) : from.row(read);
    const std::byte* second = write_is_first ? from.row(read) : to.row(written);
    if (before(second, first + to.width()) && (first != second || written != read)) return true;
    ++(write_is_first ? written : read);
  }
  return false;
}

void report_overlap() {
  Finding finding{Kind::api_error, fmt::format("the source and the destination of {} overlap", call_name())};
  finding.why = "a GPU copies the bytes in no fixed order, so the result is undefined";
  finding.fix = "copy through a temporary buffer";
  findings().report(std::move(finding.at(call_site(), "call")));
}

void require_writable(const Side& to) {
  const Allocation* allocation = to.allocation();
  require(!allocation || allocation->kind != MemoryKind::registered || !allocation->read_only,
          "the destination was registered with cudaHostRegisterReadOnly");
  require(!allocation || allocation->mapping == Mapped::no || !allocation->read_only,
          "the destination is mapped as read-only");
}

CopySides check(const Copy& copy) {
  const cudaMemcpyKind kind = copy.kind;
  require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection,
          "{} is not a cudaMemcpyKind", static_cast<int>(kind));
  for (const Rows* rows : {&copy.to, &copy.from}) {
    require(is_empty(copy.extent) || copy.extent.width <= rows->pitch ||
                (copy.extent.height == 1 && copy.extent.depth == 1),
            cudaErrorInvalidPitchValue, "rows of {} bytes do not fit in a pitch of {}", copy.extent.width,
            rows->pitch);
  }
  const CopySides sides{{copy.to, copy.extent, "the destination"}, {copy.from, copy.extent, "the source"}};
  if (kind != cudaMemcpyDefault && !is_empty(copy.extent)) {
    const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
    const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
    // The side that fails the call comes first, so that swapped arguments give one finding.
    if (from_device) check_direction(sides.from, true, "the source");
    check_direction(sides.to, to_device, "the destination");
    if (!from_device) check_direction(sides.from, false, "the source");
  }
  require_writable(sides.to);
  for (const Side* side : {&sides.to, &sides.from})
    require(!side->allocation() || side->allocation()->kind != MemoryKind::heap || is_called_by_kernel(),
            "the host cannot copy memory that a kernel got from malloc");
  if (overlap(sides.to, sides.from)) report_overlap();
  return sides;
}

// `staged` owns the source, if that was put aside.
Work copy_work(const CopySides& sides, std::shared_ptr<std::vector<std::byte>> staged = nullptr) {
  const Actor actor = call_actor();
  auto copy = [actor, sides, staged = std::move(staged)](Step& step) {
    if (step.error == 0 && sides.to.held().check_live(actor, step) &&
        sides.from.held().check_live(actor, step)) {
      copy_rows(sides.to, sides.from);
      if (!sides.from.is_host() &&
          (sides.to.is_host() || (sides.to.is_managed() && !sides.from.allocation()->holds_undefined)))
        check_fetched_bytes(sides.from, actor);
      if (step.keep_footprint) {
        sides.to.add_touches(step.touches, abi::access::writes, actor.site);
        sides.from.add_touches(step.touches, abi::access::reads, actor.site);
      }
    }
    return Progress::finished;
  };
  return {actor, Urgency::normal, false, std::move(copy)};
}

Work staged_copy_work(const CopySides& sides, const cudaExtent& extent) {
  auto staged = std::make_shared<std::vector<std::byte>>(volume(extent));
  const Side buffer({staged->data(), extent.width, extent.width * extent.height}, extent, "the source");
  copy_rows(buffer, sides.from);
  return copy_work({sides.to, buffer}, std::move(staged));
}

// A plain copy also takes its place in the default stream of each device whose memory it touches.
std::vector<Stream*> other_default_streams(const CopySides& sides) {
  std::vector<Stream*> streams;
  for (const Side* side : {&sides.to, &sides.from}) {
    if (!side->is_device_only() || side->allocation()->variable ||
        side->allocation()->device == current_device())
      continue;
    streams.push_back(&device_at(side->allocation()->device).legacy_stream->queue);
  }
  return streams;
}

Side check(const Fill& fill) {
  require(fill.extent.height <= 1 || fill.extent.width <= fill.to.pitch,
          "rows of {} bytes do not fit in a pitch of {}", fill.extent.width, fill.to.pitch);
  const Side to(fill.to, fill.extent, "the destination");
  require(is_empty(fill.extent) || !to.is_pageable(), "the destination is ordinary host memory");
  require_writable(to);
  return to;
}

Work fill_work(const Side& to, const Fill& fill) {
  const Actor actor = call_actor();
  auto run = [actor, to, value = fill.value, value_size = fill.value_size](Step& step) {
    if (step.error != 0 || !to.held().check_live(actor, step)) return Progress::finished;
    for (std::size_t row = 0; row < to.row_count(); ++row) {
      to.allocation()->prepare_to_write(to.offset_of(row), to.width());
      std::byte* bytes = to.row(row);
      if (value_size == 1) {
        std::memset(bytes, static_cast<int>(value), to.width());
      } else {
        for (std::size_t at = 0; at < to.width(); at += value_size)
          std::memcpy(bytes + at, &value, value_size);
      }
    }
    if (step.keep_footprint) to.add_touches(step.touches, abi::access::writes, actor.site);
    return Progress::finished;
  };
  return {actor, Urgency::normal, false, std::move(run)};
}

std::shared_ptr<StreamState> stream_for(AsyncIn handle) {
  auto stream = stream_of(handle.value_or(nullptr));
  if (!handle) require_not_capturing(*stream);
  return stream;
}

}  // namespace

void issue(const Copy& copy, AsyncIn handle) {
  const auto stream = stream_for(handle);
  if (!is_empty(copy.extent) && is_capturing(*stream)) return capture_node(*stream, copy_action(copy));
  const CopySides sides = check(copy);
  if (is_empty(copy.extent)) return;
  const auto& [to, from] = sides;
  to.check_buffers_in_use(abi::access::writes);
  from.check_buffers_in_use(abi::access::reads);

  const bool uploads_pageable = from.is_pageable() && (handle ? !to.is_host() : to.is_device_only());
  if (handle && uploads_pageable && volume(copy.extent) <= largest_staged_copy) {
    return enqueue(*stream, staged_copy_work(sides, copy.extent));
  }

  const std::vector<Stream*> others = handle ? std::vector<Stream*>{} : other_default_streams(sides);
  for (const Stream* other : others) stream->queue.follow(other->end().clock);
  const StreamClock before = stream->queue.end().clock;
  stream->queue.submit(context().scheduler, copy_work(sides));
  const StreamClock after = stream->queue.end().clock;
  for (Stream* other : others) other->follow(after);

  const bool is_complete_on_return = handle ? to.is_pageable() || (to.is_host() && from.is_host())
                                            : !to.is_device_only() || !from.is_device_only();
  // After an upload from pageable memory the source is free again, but the data may not have arrived.
  if (uploads_pageable) return context().scheduler.wait(after, before);
  is_complete_on_return ? context().scheduler.wait(after) : context().scheduler.limit_backlog();
}

void issue(const Fill& fill, AsyncIn handle) {
  const Side to = check(fill);
  const auto stream = stream_for(handle);
  if (is_empty(fill.extent)) return;
  if (is_capturing(*stream)) return capture_node(*stream, fill_action(fill));
  enqueue(*stream, fill_work(to, fill));
  if (!handle && !to.is_device_only()) context().scheduler.wait(stream->queue.end().clock);
}

Work work_for(const Copy& copy) {
  const CopySides sides = check(copy);
  Work work = copy_work(sides);
  for (const Side* side : {&sides.to, &sides.from}) {
    if (!side->is_pageable() || side->row_count() == 0) continue;
    work.step = [actor = work.actor, buffer = context().host_buffers.watch(side->row(0)),
                 run = std::move(work.step)](Step& step) {
      return step.error != 0 || buffer->check_live(actor, step) ? run(step) : Progress::finished;
    };
  }
  return work;
}

Work work_for(const Fill& fill) { return fill_work(check(fill), fill); }

}  // namespace warpsan::runtime
