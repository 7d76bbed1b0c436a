// Our stdin, given whole to each of several programs.
//
// It is read only as fast as some program's pipe takes it, so an input that never ends or never comes holds
// nothing up.
#pragma once

#include <array>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

namespace warpsan {

class SharedInput {
 public:
  // A pipe that gets the input from its start, for as long as this object lives.
  class Feed {
   public:
    explicit Feed(SharedInput& input);
    ~Feed();

    [[nodiscard]] int descriptor() const { return ends_[0]; }

   private:
    std::array<int, 2> ends_{};
    std::jthread writer_;
  };

 private:
  // What follows `offset`: empty if nothing has come within a moment, and nullopt at the end.
  std::optional<std::string> after(std::size_t offset);

  std::mutex mutex_;
  std::string received_;
  bool ended_ = false;
};

}  // namespace warpsan
