#include "memory/pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <string>
#include <system_error>
#include <utility>

namespace warpsan {

Pages::Pages(std::size_t size, std::uintptr_t preferred_address) : size_(size) {
  void* mapped = mmap(reinterpret_cast<void*>(preferred_address), size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapped == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(),
                            "warpsan cannot reserve " + std::to_string(size >> 20) +
                                " MiB of address space (see `ulimit -v` and vm.overcommit_memory)");
  data_ = static_cast<std::byte*>(mapped);
  madvise(data_, size_, MADV_DONTDUMP);
}

Pages::Pages(Pages&& other) noexcept { *this = std::move(other); }

Pages& Pages::operator=(Pages&& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  return *this;
}

Pages::~Pages() {
  if (data_ != nullptr) munmap(data_, size_);
}

void discard(void* first, std::size_t size) {
  static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  auto* bytes = static_cast<std::byte*>(first);
  const auto address = reinterpret_cast<std::uintptr_t>(first);
  const std::size_t head = round_up(address, page) - address;
  if (size < head + 16 * page) {
    std::memset(bytes, 0, size);
    return;
  }
  const std::size_t middle = (size - head) / page * page;
  std::memset(bytes, 0, head);
  madvise(bytes + head, middle, MADV_DONTNEED);
  std::memset(bytes + head + middle, 0, size - head - middle);
}

}  // namespace warpsan
