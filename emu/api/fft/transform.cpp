#include "api/fft/transform.h"

#include <functional>
#include <numeric>

#include "api/library/backing_library.h"

namespace warpsan::api::fft {
namespace {

// FFTW_ESTIMATE: planning neither measures nor touches the arrays, so a run can be repeated.
constexpr unsigned estimate = 1U << 6;

const BackingLibrary& fftw() {
  static const auto* const library =
      new BackingLibrary("FFTW", "libfftw3-double3", {"libfftw3.so.3"}, "fftw_plan_many_dft");
  return *library;
}

// Of packed arrays. The last arguments are the planner's.
template <class... Rest>
void call_fftw(const char* planner, const Transform& transform, void* in, void* out, Rest... rest) {
  const std::vector<int> sizes(transform.sizes.begin(), transform.sizes.end());
  const auto distance = [&](const Side& side) {
    return static_cast<int>(product(transform.extents_of(side)));
  };
  const int* const packed = nullptr;
  void* plan = fftw().call<void*>(planner, static_cast<int>(sizes.size()), sizes.data(),
                                  static_cast<int>(transform.batch), in, packed, 1, distance(transform.in),
                                  out, packed, 1, distance(transform.out), rest...);
  fftw().call("fftw_execute", plan);
  fftw().call("fftw_destroy_plan", plan);
}

// One side in device memory, as rows along the innermost dimension.
class Rows {
 public:
  Rows(const Transform& transform, const Side& side, void* first, bool is_in_place)
      : type_(*side.type), first_(first), extents_(transform.extents_of(side)), batch_(transform.batch) {
    Extents packed = extents_;
    // In place, a real row has room for its complex result.
    if (is_in_place && !type_.is_complex) packed.back() = 2 * (packed.back() / 2 + 1);
    layout_ = side.layout.value_or(Layout{packed, 1, product(packed)});
  }

  void touch(Operands& use, std::uint32_t flags, const char* name) const {
    const std::size_t last = start_of(count() - 1) + (length() - 1) * layout_.stride;
    Operand operand = use.array(first_, type_.size, last + 1, name);
    // Neighbouring rows are one access.
    std::size_t begin = 0, end = 0;
    const std::size_t run = layout_.stride == 1 ? length() : 1;
    for (std::size_t row = 0; row < count(); ++row) {
      for (std::size_t i = 0, at = start_of(row); i < length(); i += run, at += layout_.stride) {
        if (at != end) {
          operand.touch(begin, end - begin, flags);
          begin = at;
        }
        end = at + run;
      }
    }
    operand.touch(begin, end - begin, flags);
  }

  // A real side has one double for each element, and a complex one two.
  [[nodiscard]] std::vector<double> make_packed() const {
    return std::vector<double>(count() * length() * parts());
  }

  void gather(double* packed) const {
    for_each_element([&](std::size_t index) {
      const AnyNumber value = type_.load(first_, index);
      *packed++ = value.real();
      if (type_.is_complex) *packed++ = value.imag();
    });
  }

  void scatter(const double* packed) const {
    for_each_element([&](std::size_t index) {
      type_.store(first_, index, {packed[0], type_.is_complex ? packed[1] : 0});
      packed += parts();
    });
  }

 private:
  [[nodiscard]] std::size_t parts() const { return type_.is_complex ? 2 : 1; }
  [[nodiscard]] std::size_t length() const { return extents_.back(); }
  [[nodiscard]] std::size_t count() const { return batch_ * (product(extents_) / length()); }

  [[nodiscard]] std::size_t start_of(std::size_t row) const {
    std::size_t start = 0, step = layout_.stride;
    for (std::size_t dimension = extents_.size() - 1; dimension > 0; --dimension) {
      step *= layout_.embedding[dimension];
      start += row % extents_[dimension - 1] * step;
      row /= extents_[dimension - 1];
    }
    return start + row * layout_.distance;
  }

  template <class Visit>
  void for_each_element(Visit visit) const {
    for (std::size_t row = 0, rows = count(); row < rows; ++row) {
      for (std::size_t i = 0, at = start_of(row); i < length(); ++i, at += layout_.stride) visit(at);
    }
  }

  const NumberType& type_;
  void* first_;
  Extents extents_;
  std::size_t batch_;
  Layout layout_{};
};

}  // namespace

Extents Transform::extents_of(const Side& side) const {
  Extents extents = sizes;
  if (side.type->is_complex && !is_complex()) extents.back() = extents.back() / 2 + 1;
  return extents;
}

std::int64_t product(const Extents& extents) {
  return std::reduce(extents.begin(), extents.end(), std::int64_t{1}, std::multiplies());
}

void require_fftw() { fftw().require_loaded(); }

void run(const Transform& transform, void* in, void* out, int direction, Operands& use) {
  const Rows input(transform, transform.in, in, in == out), output(transform, transform.out, out, in == out);
  // cuFFT may use the input of a transform to real numbers as its scratch space.
  input.touch(use, abi::access::reads | (transform.out.type->is_complex ? 0 : abi::access::writes),
              "the input");
  std::vector<double> from = input.make_packed();
  input.gather(from.data());
  output.touch(use, abi::access::writes, "the output");
  std::vector<double> to = output.make_packed();
  if (transform.is_complex()) {
    call_fftw("fftw_plan_many_dft", transform, from.data(), to.data(), direction, estimate);
  } else {
    call_fftw(transform.in.type->is_complex ? "fftw_plan_many_dft_c2r" : "fftw_plan_many_dft_r2c", transform,
              from.data(), to.data(), estimate);
  }
  output.scatter(to.data());
}

void run_packed(const Transform& transform, std::span<AnyNumber> elements, int direction) {
  call_fftw("fftw_plan_many_dft", transform, elements.data(), elements.data(), direction, estimate);
}

}  // namespace warpsan::api::fft
