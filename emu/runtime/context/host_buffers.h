// Ordinary host memory that a graph will copy from or to. The graph keeps only its address, so the program
// may free it before the graph is launched.
//
// Any thread may call any member, with any other lock held.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <set>

#include "streams/work.h"

namespace warpsan::runtime {

class HostBuffers {
 public:
  struct Buffer {
    std::uintptr_t address;
    const abi::SourceLocation* freed_at = nullptr;
    std::atomic<bool> freed = false;

    // If it is freed, reports that `user` touches it, and fails the step.
    bool check_live(const Actor& user, Step& step) const;
  };

  // It is watched for as long as the result lives.
  std::shared_ptr<const Buffer> watch(const void* first);

  void note_free(std::uintptr_t address, std::size_t size, const abi::SourceLocation* where);

 private:
  std::recursive_mutex
      mutex_;  // The set allocates, and the program's own operator delete may call note_free().
  std::set<std::pair<std::uintptr_t, Buffer*>> buffers_;
};

}  // namespace warpsan::runtime
