// printf, malloc and free in device code. See abi/hooks.h.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <string>
#include <string_view>

#include "abi/hooks.h"
#include "memory/pages.h"
#include "runtime/debugger/debugger.h"
#include "runtime/launch/child_launches.h"
#include "runtime/launch/launch_state.h"
#include "runtime/modules/modules.h"
#include "runtime/session/session.h"

namespace warpsan {
namespace {

// Formats one call. The arguments lie as the members of a struct would.
class Formatter {
 public:
  Formatter(abi::Thread* thread, const std::byte* arguments, std::uint32_t site)
      : thread_(thread), arguments_(arguments), site_(site) {}

  std::string format(const char* device_format) {
    const std::string format = read_string(device_format, SIZE_MAX);
    for (std::string_view rest = format; !rest.empty();) {
      const std::size_t percent = std::min(rest.find('%'), rest.size());
      text_ += rest.substr(0, percent);
      rest.remove_prefix(percent);
      const std::size_t last = rest.find_first_not_of("0123456789+- #.*hlLjzt", 1);
      convert(rest.substr(0, last == std::string_view::npos ? last : last + 1));
      rest.remove_prefix(last == std::string_view::npos ? rest.size() : last + 1);
    }
    return std::move(text_);
  }

  [[nodiscard]] int arguments_used() const { return used_; }

 private:
  std::string read_string(const char* first, std::size_t most) const {
    const bool checked = BlockRun::of(thread_).launch.load()->config.kernel->module->checked != 0;
    std::string text;
    for (const char* next = first; text.size() < most; text += *next++) {
      if (checked) __warpsan_check_access(thread_, nullptr, const_cast<char*>(next), 1, 1, 0, site_);
      if (*next == '\0') break;
    }
    return text;
  }

  template <class T>
  T next() {
    offset_ = round_up(offset_, sizeof(T)) + sizeof(T);
    ++used_;
    T value{};
    if (arguments_ != nullptr) std::memcpy(&value, arguments_ + offset_ - sizeof(T), sizeof(T));
    return value;
  }

  template <class T>
  void append(const std::string& specification, T value) {
    const int length = std::snprintf(nullptr, 0, specification.c_str(), value);
    if (length <= 0) return;
    text_.resize(text_.size() + length);
    std::snprintf(text_.data() + text_.size() - length, length + 1, specification.c_str(), value);
  }

  void convert(std::string_view conversion) {
    if (conversion.empty()) return;
    std::string specification;  // With numbers for its stars, and without its length and type.
    for (const char c : conversion.substr(0, conversion.size() - 1)) {
      if (c == '*')
        specification += std::to_string(next<int>());
      else if (std::strchr("hlLjzt", c) == nullptr)
        specification += c;
    }
    // A negative precision counts as none.
    specification.resize(std::min(specification.size(), specification.find(".-")));

    const char type = conversion.size() > 1 ? conversion.back() : '?';
    const auto has = [&](std::string_view letters) {
      return conversion.find_first_of(letters) != std::string_view::npos;
    };
    if (std::strchr("diouxX", type) != nullptr && has("ljzt")) {
      append(specification + "ll" + type, next<long long>());
    } else if (std::strchr("diouxXc", type) != nullptr) {
      const auto shorts = type == 'c' ? 0 : std::min<std::size_t>(std::ranges::count(conversion, 'h'), 2);
      append(specification + std::string(shorts, 'h') + type, next<int>());
    } else if (std::strchr("aAeEfFgG", type) != nullptr) {
      append(specification + type, next<double>());
    } else if (type == 'p') {
      append(specification + type, next<const void*>());
    } else if (type == 's') {
      const char* string = next<const char*>();
      const std::size_t dot = specification.find('.');
      const std::size_t most =
          dot == std::string::npos ? SIZE_MAX : std::strtoull(specification.c_str() + dot + 1, nullptr, 10);
      append(specification + type, string != nullptr ? read_string(string, most).c_str() : "(null)");
    } else {
      text_ += type == '%' ? "%" : conversion;
    }
  }

  abi::Thread* thread_;
  const std::byte* arguments_;
  std::uint32_t site_;
  std::size_t offset_ = 0;
  int used_ = 0;
  std::string text_;
};

bool may_print(const abi::Thread& thread) {
  const std::vector<ThreadPattern>& chosen = options().printing_threads;
  return chosen.empty() || std::ranges::any_of(chosen, [&](const ThreadPattern& each) {
           return each.matches(thread.block->index, thread.index);
         });
}

// Kernels that allocate run on one worker.
std::size_t heap_bytes = 0;

}  // namespace

int __warpsan_printf(abi::Thread* thread, const char* format, const std::byte* arguments,
                     std::uint32_t site) {
  if (format == nullptr) return -1;
  Formatter formatter(thread, arguments, site);
  const std::string text = formatter.format(format);
  if (!may_print(*thread)) return formatter.arguments_used();
  if (debugger::attached()) {
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
    return formatter.arguments_used();
  }
  BlockRun& block = BlockRun::of(thread);
  Launch::State& launch = *block.launch.load();
  // Blocks that communicate run on one worker, and their output must keep the order of events.
  const bool interleaved = (launch.config.kernel->traits & abi::trait::communicates) != 0;
  const std::scoped_lock lock(launch.mutex);
  block.worker->output[interleaved ? 0 : block.position] += text;
  return formatter.arguments_used();
}

void* __warpsan_malloc(abi::Thread* thread, std::uint64_t size, std::uint32_t site) {
  const Launch::State& launch = *BlockRun::of(thread).launch.load();
  if (size > launch.config.heap_limit - std::min(heap_bytes, launch.config.heap_limit)) return nullptr;
  const Allocation* allocation = arena().allocate(size, MemoryKind::heap, launch.report.where(SiteId{site}));
  if (allocation == nullptr) return nullptr;
  heap_bytes += size;
  return allocation->data;
}

void __warpsan_free(abi::Thread* thread, void* pointer, std::uint32_t site) {
  if (pointer == nullptr) return;
  BlockRun& block = BlockRun::of(thread);
  check::LaunchReport& report = block.launch.load()->report;
  Allocation* allocation = arena().find(reinterpret_cast<std::uintptr_t>(pointer));
  const bool from_malloc =
      allocation != nullptr && allocation->kind == MemoryKind::heap && allocation->data == pointer;
  if (from_malloc && !allocation->freed) {
    heap_bytes -= allocation->size;
    block.launch.load()->queued.tree->forget(*allocation);
    arena().release(*allocation, report.where(SiteId{site}));
    return;
  }
  report.add(from_malloc ? Kind::use_after_free : Kind::invalid_pointer, block.actor(thread, site),
             SiteId{site}, [&](Finding& finding) {
               finding.message = from_malloc ? "second free of " + allocation->describe()
                                             : "free of a pointer that malloc in device code did not return";
               finding.at(report.where(SiteId{site}), "free",
                          "freed by " + report.thread_name(id_of(*thread)));
               if (from_malloc) finding.at(allocation->freed_at, "free", "first freed here");
             });
  block.fail(thread, Fault::illegal_address);
}

}  // namespace warpsan
