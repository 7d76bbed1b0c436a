// The buffers of MPI calls, as accesses that the runtime checks.
#pragma once

#include <memory>
#include <vector>

#include "mpi/calls/call.h"
#include "mpi/protocol/datatype.h"
#include "mpi/runtime/buffers_in_use.h"

namespace warpsan::mpi {

// If the program frees it while an operation holds it, the library keeps it until that is over.
struct Datatype {
  Handle handle;
  Layout layout;
  bool is_freed = false;

  ~Datatype();
};

struct Buffer {
  // Rejects the call if the count or the type is wrong.
  Buffer(const Call& call, const void* address, Aint count, Handle type);

  [[nodiscard]] Aint bytes() const { return count * type->layout.size; }
  [[nodiscard]] Signature signature() const { return type->layout.signature.times(count); }
  // The same, moved by this many elements or bytes.
  [[nodiscard]] Buffer after(Aint elements) const { return after_bytes(elements * type->layout.extent); }
  [[nodiscard]] Buffer after_bytes(Aint offset) const;

  Word address;
  Aint count;
  std::shared_ptr<Datatype> type;
};

inline bool is_in_place(const void* address) { return reinterpret_cast<Word>(address) == abi().in_place; }

// Checks the buffers, and counts them as in use while the result lives.
std::unique_ptr<BuffersInUse> start_using(const Call& call, const std::vector<Buffer>& read,
                                          const std::vector<Buffer>& written, BuffersInUse::Use use = {});

// Reports the call if it uses memory that kernels can address.
void require_ordinary_memory(const Call& call, const void* address);

}  // namespace warpsan::mpi
