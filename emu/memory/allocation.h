// One piece of memory that kernels can address, with the record of which bytes were ever written.
//
// Invariant: a byte is uninitialised when it holds the poison value and is not marked as written, so only
// writes of that value need marking. Device memory gets its poison when it is first used. The host writes
// managed and pinned memory without marking, so there the poison is a pattern too long to occur by chance.
//
// Once an undefined value has been stored, the allocation `holds_undefined`. From then on all writes are
// marked, and a byte without a mark is looked up among the stored ones too.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "abi/module.h"
#include "abi/thread.h"
#include "memory/undefined_bytes.h"

namespace warpsan {

enum class MemoryKind : std::uint8_t {
  device,
  managed,
  pinned,
  registered,  // The host's own memory, given to cudaHostRegister.
  constant,
  heap  // From malloc in device code.
};

// Its part in virtual memory. See Arena::reserve.
enum class Mapped : std::uint8_t { no, reserved, mapping, accessible };

struct Allocation {
  abi::Region region{};  // What compiled code sees of it. Each launch renews this when it first needs it.
  std::atomic<std::uint64_t> region_renewed_by = 0;

  std::byte* data = nullptr;
  std::size_t size = 0;
  MemoryKind kind = MemoryKind::device;
  Mapped mapping = Mapped::no;
  bool read_only = false;  // For kernels: constant, or registered with cudaHostRegisterReadOnly.
  int device = 0;
  std::uint64_t serial = 0;                 // Counts the program's allocations.
  const abi::Variable* variable = nullptr;  // Set for a __device__, __constant__ or __managed__ variable.
  const char* title = nullptr;              // What a framework calls it: "int32 tensor of shape (8,)".
  const abi::SourceLocation* allocated_at = nullptr;
  const abi::SourceLocation* freed_at = nullptr;
  std::atomic<bool> freed = false;

  // Side tables, committed by the page when they are touched.
  std::uint64_t* cells = nullptr;         // One for every four bytes.
  std::uint64_t* second_cells = nullptr;  // The same again, for words with two accesses to remember.
  std::uint64_t* lines = nullptr;         // One for every abi::line_size bytes.
  std::uint8_t* written_bits = nullptr;   // One for every byte.
  std::atomic<bool> has_contents = false;
  std::atomic<bool> wholly_written = false;
  std::size_t initialized_start = 0;  // At least so many bytes are initialised from the first on.
  std::atomic<bool> holds_undefined = false;
  std::unique_ptr<UndefinedBytes> undefined;  // By offset.
  std::vector<std::uint8_t> saved_parts;      // For the Checkpoint.

  [[nodiscard]] std::uintptr_t address() const { return reinterpret_cast<std::uintptr_t>(data); }
  [[nodiscard]] bool contains(std::uintptr_t first, std::size_t bytes) const {
    return first - address() <= size && bytes <= size - (first - address());
  }
  [[nodiscard]] bool host_visible() const {
    return kind == MemoryKind::managed || kind == MemoryKind::pinned || kind == MemoryKind::registered;
  }

  // Call before reading `data`: fills a fresh allocation with poison.
  void prepare_to_read();
  // Call before writing this range of `data`: it counts as initialised from now on.
  void prepare_to_write(std::size_t offset, std::size_t bytes);
  // Copies within device-visible memory. What was uninitialised in the source is so in the target.
  void copy_from(std::size_t offset, Allocation& source, std::size_t source_offset, std::size_t bytes);
  // Marks bytes of prepared memory. Workers may call this at the same time.
  void mark_written(std::size_t offset, std::size_t bytes) const;
  [[nodiscard]] ByteShadow shadow_at(std::size_t offset) const;
  [[nodiscard]] bool is_initialized(std::size_t offset) const { return shadow_at(offset).bits == 0; }
  // The offset of the first byte from `first` on that is not, or else `end`.
  [[nodiscard]] std::size_t next_undefined(std::size_t first, std::size_t end) const;
  // Call after the byte has been written. A fresh one must hold poison.
  void set_undefined(std::size_t offset, ByteShadow shadow);
  void forget_undefined();
  // Brings `initialized_start` up to date, and returns it. Nothing may be writing the allocation.
  std::size_t find_initialized_start();

  // For reports: "`partial`" or "the 256-byte device allocation from sum.cu:12".
  [[nodiscard]] std::string describe() const;
};

}  // namespace warpsan
