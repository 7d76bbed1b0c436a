// A batch of discrete Fourier transforms: where its elements lie, and its arithmetic.
//
// Whatever the type and the layout, the input is gathered into packed doubles for FFTW, and the result is
// rounded once as it is scattered.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "api/library/any_number.h"
#include "api/library/operands.h"

namespace warpsan::api::fft {

using namespace library;

using Extents = std::vector<std::int64_t>;  // The outermost dimension first.

// The element (x, y) of the batch's transform b is at b * distance + (x * embedding[1] + y) * stride.
struct Layout {
  Extents embedding;
  std::int64_t stride;
  std::int64_t distance;
};

// The input or the output.
struct Side {
  const NumberType* type;
  std::optional<Layout> layout{};  // Without one, the rows are packed.
};

struct Transform {
  Extents sizes;
  std::int64_t batch;
  Side in;
  Side out;

  [[nodiscard]] bool is_complex() const { return in.type->is_complex && out.type->is_complex; }
  // The complex side of a real transform holds only the first half of each row, and one more.
  [[nodiscard]] Extents extents_of(const Side& side) const;
};

std::int64_t product(const Extents& extents);

// For the frame of a call. If FFTW is missing, reports that and fails.
void require_fftw();

// `direction` is the sign of the exponent, and only matters if both sides are complex.
void run(const Transform& transform, void* in, void* out, int direction, Operands& use);
// The same for a complex transform of packed elements, in place.
void run_packed(const Transform& transform, std::span<AnyNumber> elements, int direction);

}  // namespace warpsan::api::fft
