// What the hooks of abi/async.h share.
#pragma once

#include "abi/async.h"
#include "check/describe/async_report.h"
#include "runtime/hooks/failure.h"

namespace warpsan {

inline check::AsyncShadow::Sink async_sink(BlockRun& block) {
  return [&block](const check::AsyncRace& race) {
    check::report_async_race(block.launch.load()->report, race, block.engine->state().shared);
  };
}

// Ends the launch if it was not prepared for clusters or asynchronous work.
void require_async_checks(abi::Thread* thread, std::uint32_t site);

// Ends the launch unless the bytes are aligned, and lie in one shared variable of the cluster. Returns its
// block.
BlockRun& require_shared(abi::Thread* thread, const void* address, std::uint64_t size,
                         std::uint64_t alignment, std::uint32_t site);

// The thread accesses the shared memory of another block, which must have started and must not exit
// meanwhile.
void note_visit(abi::Thread* thread, BlockRun& owner, const void* address, std::uint32_t flags,
                std::uint32_t site);

// Ends the launch unless an mbarrier has been initialised there.
Mbarrier& mbarrier_at(abi::Thread* thread, const void* address, std::uint32_t site);

// Compares an access to shared memory with all earlier ones, and remembers it.
void check_async_shared(BlockRun& block, BlockRun& owner, const std::shared_ptr<check::AsyncAccess>& access,
                        const check::ByteSet& bytes, const check::Issuers& issuers);

}  // namespace warpsan
