#include "exec/async/tensor_copy.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpsan::exec {
namespace {

using abi::TensorMap;
using Place = std::array<std::int64_t, 5>;

std::int64_t size_along(const TensorMap& map, unsigned dimension) {
  return map.sizes[dimension] != 0 ? map.sizes[dimension] : std::int64_t{1} << 32;
}

CopyLayout::Row row_at(const TensorMap& map, const Place& place, std::uint32_t row_bytes) {
  const std::int64_t element_bytes = abi::bits_of(map.element) / 8;
  std::uintptr_t address = map.address + place[0] * element_bytes;
  for (unsigned dimension = 1; dimension <= map.last_dimension; ++dimension) {
    if (place[dimension] < 0 || place[dimension] >= size_along(map, dimension)) return {};
    address += place[dimension] * map.strides[dimension - 1];
  }
  const auto byte_of = [&](std::int64_t index) {
    return static_cast<std::uint32_t>(
        std::clamp<std::int64_t>((index - place[0]) * element_bytes, 0, row_bytes));
  };
  return {address, byte_of(0), byte_of(size_along(map, 0))};
}

void add_tiled_rows(const TensorMap& map, const abi::BulkCopy& copy, CopyLayout& layout) {
  for (Place place = copy.coordinates;;) {
    layout.rows.push_back(row_at(map, place, layout.row_bytes));
    unsigned dimension = 1;
    for (; dimension <= map.last_dimension; place[dimension] = copy.coordinates[dimension], ++dimension)
      if ((place[dimension] += map.steps[dimension]) < copy.coordinates[dimension] + map.box[dimension])
        break;
    if (dimension > map.last_dimension) return;
  }
}

// A row is the channels of one pixel. The pixels run through a frame whose corners are given relative to the
// image's, and on into the next image.
void add_pixels(const TensorMap& map, const abi::BulkCopy& copy, CopyLayout& layout) {
  Place pixel = copy.coordinates;
  for (std::uint32_t n = 0; n < map.box[1]; ++n) {
    Place place = pixel;
    for (unsigned dimension = 1; dimension < map.last_dimension; ++dimension)
      place[dimension] += static_cast<std::int64_t>(copy.offsets[dimension - 1]);
    layout.rows.push_back(row_at(map, place, layout.row_bytes));
    unsigned dimension = 1;
    for (; dimension < map.last_dimension; pixel[dimension] = map.lower_corner[dimension - 1], ++dimension)
      if ((pixel[dimension] += map.steps[dimension]) <
          size_along(map, dimension) + map.upper_corner[dimension - 1])
        break;
    if (dimension == map.last_dimension) ++pixel[dimension];
  }
}

}  // namespace

std::string find_fault(const TensorMap& map, const abi::BulkCopy& copy) {
  const abi::CopyForm& form = copy.form;
  if (!map.is_one() || map.element > abi::Element::tf32_ftz || map.swizzle > 3)
    return "its tensor map was not made by cuTensorMapEncodeTiled or cuTensorMapEncodeIm2col";
  if (form.is_im2col != (map.mode == TensorMap::im2col))
    return "only one of the instruction and its tensor map is for im2col";
  if (form.dimensions != map.last_dimension + 1)
    return fmt::format("it has {} coordinates, and its tensor map has {} dimensions", form.dimensions,
                       map.last_dimension + 1);
  const unsigned element_bytes = abi::bits_of(map.element) / 8;
  if (copy.coordinates[0] * element_bytes % piece_bytes != 0)
    return fmt::format("its innermost coordinate, {}, is not at a multiple of 16 bytes", copy.coordinates[0]);
  if (form.route == abi::Route::shared_to_global && std::ranges::min(copy.coordinates) < 0)
    return "a store has a negative coordinate";
  for (unsigned dimension = 0; dimension < form.dimensions; ++dimension) {
    if (map.steps[dimension] == 0 || (!form.is_im2col && map.box[dimension] - 1 > 255))
      return "its tensor map has a box or a stride that cannot be";
    if (dimension == 0 ? map.address % piece_bytes != 0 : map.strides[dimension - 1] % piece_bytes != 0)
      return "the address or a stride in its tensor map is no multiple of 16";
  }
  return {};
}

CopyLayout layout_of(const TensorMap& map, const abi::BulkCopy& copy) {
  const std::uint32_t row_bytes = map.box[0] * abi::bits_of(map.element) / 8;
  CopyLayout layout{{},          row_bytes,   std::max(row_bytes, piece_bytes << map.swizzle),
                    map.swizzle, map.element, map.fills_with_nan != 0};
  copy.form.is_im2col ? add_pixels(map, copy, layout) : add_tiled_rows(map, copy, layout);
  // A store that crosses the tensor's edge writes the whole of its last piece.
  if (copy.form.route == abi::Route::shared_to_global)
    for (CopyLayout::Row& row : layout.rows)
      row.end = (row.end + piece_bytes - 1) / piece_bytes * piece_bytes;
  return layout;
}

}  // namespace warpsan::exec
