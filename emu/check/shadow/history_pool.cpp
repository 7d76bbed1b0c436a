#include "check/shadow/history_pool.h"

namespace warpsan::check {
namespace {

template <class T>
T& take(std::deque<T>& all, std::vector<T*>& free) {
  if (free.empty()) return all.emplace_back();
  T& item = *free.back();
  free.pop_back();
  return item;
}

}  // namespace

History& HistoryPool::take_history() { return take(histories_, free_histories_); }
abi::ByteCells& HistoryPool::take_byte_cells() { return take(byte_cells_, free_byte_cells_); }

void HistoryPool::give_back(History& history) {
  history.clear();
  free_histories_.push_back(&history);
}

void HistoryPool::clear() {
  scratch.clear();
  if (histories_.empty() && byte_cells_.empty()) return;
  histories_.clear();
  free_histories_.clear();
  byte_cells_.clear();
  free_byte_cells_.clear();
}

}  // namespace warpsan::check
