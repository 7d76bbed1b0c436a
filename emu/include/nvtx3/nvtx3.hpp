// NVTX's C++ interface. With no profiler attached, its objects hold nothing.
#pragma once

#include "nvToolsExt.h"

namespace nvtx3 {
inline namespace v1 {

// Takes whatever attributes it is given.
struct annotation {
  template <class... Attributes>
  explicit constexpr annotation(const Attributes&...) noexcept {}
};

using rgb = annotation;
using argb = annotation;
using color = annotation;
using category = annotation;
using message = annotation;
using payload = annotation;
using event_attributes = annotation;

struct domain {
  struct global {};
};

// The destructor keeps compilers from calling a range unused.
template <class Domain = domain::global>
struct scoped_range_in {
  template <class... Attributes>
  explicit scoped_range_in(const Attributes&...) noexcept {}
  ~scoped_range_in() {}
};
using scoped_range = scoped_range_in<>;
template <class Domain = domain::global>
using unique_range_in = scoped_range_in<Domain>;
using unique_range = unique_range_in<>;

template <class Domain = domain::global>
struct registered_string_in : annotation {
  using annotation::annotation;

  template <class Message>
  static const registered_string_in& get() noexcept {
    static const registered_string_in instance{};
    return instance;
  }
};
using registered_string = registered_string_in<>;
template <class Domain = domain::global>
using named_category_in = registered_string_in<Domain>;
using named_category = named_category_in<>;

using range_handle = annotation;

template <class Domain = domain::global, class... Attributes>
range_handle start_range_in(const Attributes&...) noexcept {
  return range_handle();
}
template <class... Attributes>
range_handle start_range(const Attributes&...) noexcept {
  return range_handle();
}
template <class Domain = domain::global>
void end_range_in(range_handle) noexcept {}
inline void end_range(range_handle) noexcept {}
template <class Domain = domain::global, class... Attributes>
void mark_in(const Attributes&...) noexcept {}
template <class... Attributes>
void mark(const Attributes&...) noexcept {}

}  // namespace v1
}  // namespace nvtx3

#define NVTX3_CPP_DEFINITIONS_V1_0
#define NVTX3_FUNC_RANGE_IF_IN(Domain, condition) static_cast<void>(condition)
#define NVTX3_FUNC_RANGE_IF(condition) static_cast<void>(condition)
#define NVTX3_FUNC_RANGE_IN(Domain) static_cast<void>(0)
#define NVTX3_FUNC_RANGE() static_cast<void>(0)
