// The objects behind one kind of opaque CUDA handle.
//
// Invariant: a handle is a number that is never given out twice, so one that was destroyed or never created
// is always noticed and never followed.
#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <utility>

#include "runtime/context/call.h"

namespace warpsan::runtime {

// One that no object of any kind has had in the current context.
std::uintptr_t new_handle();

template <class Handle, class Object>
class Handles {
 public:
  explicit Handles(const char* noun, cudaError_t error = cudaErrorInvalidResourceHandle)
      : noun_(noun), error_(error) {}

  Handle add(std::shared_ptr<Object> object) {
    const auto handle = reinterpret_cast<Handle>(new_handle());
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  const std::shared_ptr<Object>& operator[](Handle handle) const {
    const auto found = objects_.find(handle);
    require(found != objects_.end(), error_, "the {} {}", noun_,
            handle ? "was destroyed or never created" : "is null");
    return found->second;
  }

  [[nodiscard]] bool contains(Handle handle) const { return objects_.contains(handle); }

  std::shared_ptr<Object> remove(Handle handle) {
    std::shared_ptr<Object> object = (*this)[handle];
    objects_.erase(handle);
    return object;
  }

  template <class Predicate>
  void remove_if(Predicate predicate) {
    std::erase_if(objects_, [&](const auto& entry) { return predicate(*entry.second); });
  }

 private:
  const char* noun_;
  cudaError_t error_;
  std::unordered_map<Handle, std::shared_ptr<Object>> objects_;
};

}  // namespace warpsan::runtime
