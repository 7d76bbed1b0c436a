#include "runtime/context/host_buffers.h"

#include <malloc.h>

#include "abi/host.h"
#include "runtime/context/context.h"
#include "runtime/session/session.h"

namespace warpsan::runtime {

namespace {

// The program's own operator delete may run while the Context is being made, so a free must not ask for that.
constinit std::atomic<HostBuffers*> watched_buffers = nullptr;

}  // namespace

bool HostBuffers::Buffer::check_live(const Actor& user, Step& step) const {
  if (!freed) return true;
  Finding finding{Kind::use_after_free,
                  fmt::format("a graph's {} touches host memory after it was freed", user.name)};
  finding.at(user.site, "call", "added to the graph here").at(freed_at, "free", "freed here");
  finding.why = "a graph keeps the address of host memory, and copies only when it is launched";
  finding.fix = "keep the memory until the graph's last launch has finished";
  findings().report(std::move(finding));
  step.error = cudaErrorIllegalAddress;
  return false;
}

std::shared_ptr<const HostBuffers::Buffer> HostBuffers::watch(const void* first) {
  const auto forget = [this](Buffer* buffer) {
    const std::unique_ptr<Buffer> owned(buffer);
    const std::lock_guard lock(mutex_);
    buffers_.erase({buffer->address, buffer});
    if (buffers_.empty()) watched_buffers = nullptr;
  };
  std::shared_ptr<Buffer> buffer(new Buffer{reinterpret_cast<std::uintptr_t>(first)}, forget);
  const std::lock_guard lock(mutex_);
  buffers_.emplace(buffer->address, buffer.get());
  watched_buffers = this;
  return buffer;
}

void HostBuffers::note_free(std::uintptr_t address, std::size_t size, const abi::SourceLocation* where) {
  const std::lock_guard lock(mutex_);
  for (auto each = buffers_.lower_bound({address, nullptr});
       each != buffers_.end() && each->first - address < size; ++each) {
    Buffer& buffer = *each->second;
    if (buffer.freed) continue;
    buffer.freed_at = modules().lasting(where);
    buffer.freed = true;
  }
}

}  // namespace warpsan::runtime

void __warpsan_host_free(void* address, std::uint64_t size, const warpsan::abi::SourceLocation* where) {
  warpsan::runtime::HostBuffers* buffers = warpsan::runtime::watched_buffers.load(std::memory_order_acquire);
  if (buffers == nullptr) return;
  buffers->note_free(reinterpret_cast<std::uintptr_t>(address),
                     size != 0 ? size : malloc_usable_size(address), where);
}
