// What CCCL (CUB, Thrust and libcu++) and Triton may do that would be a finding in any other code.
//
// This table is the only place that says so: the compiler and the checkers ask is_exempt(), and never look at
// whose code a site is in. docs/reference/limits.md lists the rows for users. Each of CCCL's has a test in
// tests/programs/exemptions/ that the same mistake in the user's code next to it is still found.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "abi/module.h"

namespace warpsan::check {

enum class Exemption : std::uint8_t {
  uncached_access_is_relaxed,
  atomic_on_surrounding_word,
  // These three are for uninitialized-load. Undefined values are followed through CCCL as through any code.
  read_of_unwritten_shared_memory,
  atomic_read_of_unwritten_memory,
  read_of_partly_written_word,
  compaction_in_place,
  blocks_start_in_index_order,
  copies_store_one_value
};

// Whose code an instruction is. A CCCL kernel is CCCL code too.
enum class Author : std::uint8_t {
  user,
  cccl,         // A CCCL function, such as cub::BlockScan called from the user's kernel.
  cccl_kernel,  // One of CCCL's own kernels, outside the user's functors.
  triton        // A kernel that Triton has compiled.
};

struct ExemptionRule {
  Exemption exemption;
  std::string_view name;  // Also that of its test.
  Author applies_to;
  std::string_view allows;
  std::string_view reason;
};

inline constexpr std::array<ExemptionRule, 8> exemptions{{
    {Exemption::uncached_access_is_relaxed, "uncached_access_is_relaxed", Author::cccl,
     "`ld.cg` and `st.cg` count as relaxed atomics of device scope",
     "Before sm_70, and in its older versions everywhere, CUB writes `.cg` for what PTX now calls "
     "`.relaxed.gpu`"},
    {Exemption::atomic_on_surrounding_word, "atomic_on_surrounding_word", Author::cccl,
     "An atomic on a rounded-down address may reach past its object, and read unwritten bytes",
     "libcu++ makes a one- or two-byte atomic from operations on the aligned word around it"},
    {Exemption::read_of_unwritten_shared_memory, "read_of_unwritten_shared_memory", Author::cccl,
     "Shared memory that nothing wrote may be read",
     "CUB reads past the filled part of its temporary storage, and discards what it finds there"},
    {Exemption::atomic_read_of_unwritten_memory, "atomic_read_of_unwritten_memory", Author::cccl_kernel,
     "An atomic may read memory that nothing wrote",
     "CUB's scans read the sums of tiles before the first one, and discard them"},
    {Exemption::read_of_partly_written_word, "read_of_partly_written_word", Author::cccl_kernel,
     "A read of up to eight bytes needs only one of them written",
     "CUB copies structs word by word, with their padding"},
    {Exemption::compaction_in_place, "compaction_in_place", Author::cccl_kernel,
     "Where CCCL has blocks wait for one another, a block may overwrite what one with a lower index has read",
     "CUB compacts in place once it has the earlier blocks' counts. Those depend on what was read, which "
     "orders the two on a GPU, though not in PTX's model"},
    {Exemption::blocks_start_in_index_order, "blocks_start_in_index_order", Author::cccl,
     "A block may wait for those with a lower index",
     "CUB's scans rely on the order in which NVIDIA's GPUs start blocks, and NVIDIA maintains both"},
    {Exemption::copies_store_one_value, "copies_store_one_value", Author::triton,
     "Several threads may store the same value in shared memory",
     "Threads that hold copies of one element all store it, and the kernel's author has no say in that"},
}};

constexpr bool is_exempt(Exemption exemption, Author author) {
  const Author exempt = exemptions[static_cast<std::size_t>(exemption)].applies_to;
  return author == exempt || (author == Author::cccl_kernel && exempt == Author::cccl);
}

constexpr bool is_exempt(Exemption exemption, const abi::Site& site) {
  if ((site.flags & abi::access::in_library) == 0) return false;
  return is_exempt(exemption, site.where.file == nullptr ? Author::cccl_kernel : Author::cccl);
}

static_assert(
    [] {
      for (std::size_t row = 0; row < exemptions.size(); ++row)
        if (static_cast<std::size_t>(exemptions[row].exemption) != row) return false;
      return true;
    }(),
    "the rows are in the order of Exemption");

}  // namespace warpsan::check
