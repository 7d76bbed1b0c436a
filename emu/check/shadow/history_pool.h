// What a shadow cell points to when it cannot hold all that must be remembered.
#pragma once

#include <deque>
#include <vector>

#include "abi/cell.h"
#include "check/shadow/history.h"

namespace warpsan::check {

// The History or abi::ByteCells of a second cell.
template <class T>
T& pointee(abi::Cell cell) {
  return *reinterpret_cast<T*>(cell);
}

// Owns the histories and byte cells that cells point to. Each worker has a pool for global memory, and each
// block one for shared memory.
class HistoryPool {
 public:
  History& take_history();
  abi::ByteCells& take_byte_cells();
  // These may come from another pool of the same launch.
  void give_back(History& history);
  void give_back(abi::ByteCells& cells) { free_byte_cells_.push_back(&cells); }
  void clear();

  History scratch;  // For the accesses of one word while it is checked, if its cells point to no History.

 private:
  std::deque<History> histories_;
  std::vector<History*> free_histories_;
  std::deque<abi::ByteCells> byte_cells_;
  std::vector<abi::ByteCells*> free_byte_cells_;
};

}  // namespace warpsan::check
