#include "mpi/protocol/datatype.h"

#include <dlfcn.h>

#include <string_view>

namespace warpsan::mpi {
namespace {

// Counted from Abi::first_combiner.
enum class Combiner : std::uint8_t {
  named = 0,
  dup = 1,
  contiguous = 2,
  vector = 3,
  hvector = 5,
  indexed = 6,
  hindexed = 8,
  indexed_block = 9,
  structure = 11,
  subarray = 12,
  resized = 17,
  hindexed_block = 18
};

// The arguments of the call that made a type.
class Contents {
 public:
  explicit Contents(Handle type) {
    int counts[3] = {};
    real<"Type_get_envelope">(type, &counts[0], &counts[1], &counts[2], &combiner_);
    ints.resize(counts[0]);
    addresses.resize(counts[1]);
    if (counts[2] == 0) return;
    std::vector<Handle> room(counts[2]);
    const Handles types{room.data()};
    int unused = 0;
    real<"Type_get_contents">(type, counts[0], counts[1], counts[2], ints.data(), addresses.data(), types);
    for (std::size_t i = 0; i < room.size(); ++i) {
      parts.push_back(layout_of(types[i]));
      real<"Type_get_envelope">(types[i], &counts[0], &counts[1], &counts[2], &unused);
      if (counts[2] > 0) real<"Type_free">(types.at(i));
    }
  }

  [[nodiscard]] Combiner combiner() const { return static_cast<Combiner>(combiner_ - abi().first_combiner); }

  std::vector<int> ints;
  std::vector<Aint> addresses;
  std::vector<Layout> parts;

 private:
  int combiner_ = 0;
};

// Only MPI 4's own calls may ask how such a type was made.
bool has_large_counts(Handle type) {
  static const bool can_have = dlsym(RTLD_DEFAULT, "PMPI_Type_get_envelope_c") != nullptr;
  Aint ints = 0, addresses = 0, large_counts = 0, types = 0;
  int combiner = 0;
  if (can_have) real<"Type_get_envelope_c">(type, &ints, &addresses, &large_counts, &types, &combiner);
  return large_counts > 0;
}

Signature basic_signature(Handle type) {
  // The pairs of MPI_MINLOC.
  constexpr std::string_view pairs[][2] = {
      {"MPI_2INT", "MPI_INT"},          {"MPI_FLOAT_INT", "MPI_FLOAT"},
      {"MPI_DOUBLE_INT", "MPI_DOUBLE"}, {"MPI_LONG_INT", "MPI_LONG"},
      {"MPI_SHORT_INT", "MPI_SHORT"},   {"MPI_LONG_DOUBLE_INT", "MPI_LONG_DOUBLE"}};
  std::array<char, 256> name{};
  int length = 0;
  real<"Type_get_name">(type, name.data(), &length);
  for (const auto& pair : pairs) {
    if (pair[0] != name.data()) continue;
    Signature signature{{{std::string(pair[1]), 1}}, 1};
    signature.append({{{"MPI_INT", 1}}, 1});
    return signature;
  }
  return {{{name.data(), 1}}, 1};
}

// `ints` are the number of dimensions, their sizes, the subarray's sizes, its starts, and the order.
void place_subarray(const Layout& part, const std::vector<int>& ints, std::vector<Block>& into,
                    std::size_t depth = 0, Aint outer_index = 0) {
  const std::size_t dimensions = ints[0];
  const std::size_t dimension = ints.back() == abi().order_c ? depth : dimensions - 1 - depth;
  const auto field = [&](std::size_t array) -> Aint { return ints[1 + array * dimensions + dimension]; };
  const Aint first = outer_index * field(0) + field(2);
  if (depth + 1 == dimensions) return part.place(into, first * part.extent, field(1));
  for (Aint i = 0; i < field(1); ++i) place_subarray(part, ints, into, depth + 1, first + i);
}

// False if the type was made in some other way.
bool place_parts(const Contents& made, std::vector<Block>& into) {
  const std::vector<int>& ints = made.ints;
  const std::vector<Aint>& addresses = made.addresses;
  const Layout& part = made.parts.front();
  const Aint count = ints.empty() ? 0 : ints[0];
  const auto each = [&](auto place) {
    for (Aint i = 0; i < count; ++i) place(i);
    return true;
  };
  switch (made.combiner()) {
    case Combiner::dup:
    case Combiner::resized:
      part.place(into, 0, 1);
      return true;
    case Combiner::contiguous:
      part.place(into, 0, count);
      return true;
    case Combiner::vector:
      return each([&](Aint i) { part.place(into, i * ints[2] * part.extent, ints[1]); });
    case Combiner::hvector:
      return each([&](Aint i) { part.place(into, i * addresses[0], ints[1]); });
    case Combiner::indexed:
      return each([&](Aint i) { part.place(into, ints[1 + count + i] * part.extent, ints[1 + i]); });
    case Combiner::hindexed:
      return each([&](Aint i) { part.place(into, addresses[i], ints[1 + i]); });
    case Combiner::indexed_block:
      return each([&](Aint i) { part.place(into, ints[2 + i] * part.extent, ints[1]); });
    case Combiner::hindexed_block:
      return each([&](Aint i) { part.place(into, addresses[i], ints[1]); });
    case Combiner::structure:
      return each([&](Aint i) { made.parts[i].place(into, addresses[i], ints[1 + i]); });
    case Combiner::subarray:
      place_subarray(part, ints, into);
      return true;
    default:
      return false;
  }
}

}  // namespace

void Layout::place(std::vector<Block>& into, Aint offset, Aint count) const {
  const auto add = [&](Block block) {
    if (block.size == 0) return;
    if (into.empty() || into.back().offset + into.back().size != block.offset) return into.push_back(block);
    into.back().size += block.size;
  };
  if (blocks.size() == 1 && blocks[0].size == extent) return add({offset + blocks[0].offset, count * extent});
  for (Aint i = 0; i < count; ++i)
    for (const Block& block : blocks) add({offset + i * extent + block.offset, block.size});
}

Layout layout_of(Handle type) {
  Layout layout;
  Aint lower_bound = 0;
  Block span{};
  real<"Type_size_x">(type, &layout.size);
  real<"Type_get_extent">(type, &lower_bound, &layout.extent);
  if (layout.size == 0) return layout;
  real<"Type_get_true_extent">(type, &span.offset, &span.size);

  if (has_large_counts(type)) return {{{{"MPI_PACKED", 1}}, 1}, {span}, layout.size, layout.extent, false};

  const Contents made(type);
  if (made.parts.empty()) {
    layout.signature = basic_signature(type);
    layout.blocks = {span};
    // Only MPI_SHORT_INT has a hole.
    if (span.size != layout.size) layout.blocks = {{0, layout.size - 4}, {span.size - 4, 4}};
    return layout;
  }
  if (made.parts.size() == 1) {
    layout.signature = made.parts[0].signature.times(layout.size / made.parts[0].size);
  } else {
    for (std::size_t i = 0; i < made.parts.size(); ++i)
      layout.signature.append(made.parts[i].signature.times(made.ints[1 + i]));
  }
  layout.is_exact = place_parts(made, layout.blocks);
  for (const Layout& part : made.parts) layout.is_exact &= part.is_exact;
  if (!layout.is_exact) layout.blocks = {span};
  return layout;
}

}  // namespace warpsan::mpi
