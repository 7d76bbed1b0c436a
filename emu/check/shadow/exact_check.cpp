// The exact check of one access: finds its races, and adds it to the cells. See race_detector.h.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>
#include <utility>

#include "check/shadow/race_detector.h"
#include "model/random.h"

namespace warpsan::check {
namespace {

using abi::Case;
using abi::Cell;
using abi::CellState;
using abi::Held;

// The number of the release sequence that a write starts. It is a hash of the write, so a cell that holds the
// write need not store it.
std::uint64_t sequence_started_by(const Record& write, std::uintptr_t address) {
  const std::uint64_t who =
      mix(number(write.block)) + (std::uint64_t{write.tick} << 16 | number(write.thread));
  return mix(mix(who) + address) | std::uint64_t{1} << 63;
}

}  // namespace

// Applies one access to the cells that it covers.
class RaceDetector::Update {
 public:
  Update(const RaceDetector& detector, const Access& access, bool shared)
      : detector_(detector),
        access_(access),
        order_(access.order),
        orderings_(shared ? detector.shared_orderings_ : detector.global_orderings_),
        shared_(shared),
        record_(detector.record_of(order_.id(), order_.tick_of(id_of(access.thread)), id_of(access.thread),
                                   access.site)) {}

  // `first` and `second` are the cells of the word at `word`, of which bytes [from, to) are accessed.
  void apply_to_word(Cell& first, Cell& second, std::uintptr_t word, unsigned from, unsigned to) {
    const bool whole = to - from == 4;
    if (abi::is_summary(first) || abi::state_of(first) == CellState::in_flight) spell_out(first, second);
    if (abi::state_of(first) != CellState::split) {
      if (whole) return apply(first, second, word, 4);
      split(first, second, word);
    }
    auto& bytes = pointee<abi::ByteCells>(second);
    for (unsigned byte = from; byte < to; ++byte)
      apply(bytes.first[byte], bytes.second[byte], word + byte, 1);
    const bool alike = std::ranges::count(bytes.first, bytes.first[0]) == 4;
    if (whole && alike && abi::state_of(bytes.first[0]) == CellState::write) {
      first = bytes.first[0];
      access_.pool.give_back(bytes);
    }
  }

  void finish() {
    if (record_.strong() && record_.writes() && orderings_.observation) order_.advance(record_.thread);
  }

  [[nodiscard]] Cell indirect_cell(CellState state) const {
    return abi::make_cell(detector_.epochs_.first, 0, 0, state);
  }

 private:
  // Only a summary of bytes tells enough to go on with.
  void spell_out(Cell& first, Cell& second) {
    const Cell summary = std::exchange(first, 0);
    if (shared_ && abi::is_expired_in_shared(*access_.thread.block, summary)) return;
    if (!abi::is_summary_of_bytes(summary)) return detector_.sink_.on_doubt();
    abi::ByteCells& bytes = access_.pool.take_byte_cells();
    for (unsigned byte = 0; byte < 4; ++byte) {
      const unsigned held = abi::summary::of_byte(summary, byte);
      const bool written = (held & abi::summary::byte_written) != 0;
      bytes.first[byte] = held == 0
                              ? 0
                              : abi::make_cell(abi::epoch_of(summary),
                                               (abi::thread_of(summary) + held % 4) % abi::max_block_threads,
                                               number(written ? SiteTable::some_write : SiteTable::some_read),
                                               written ? CellState::write : CellState::read);
    }
    first = indirect_cell(CellState::split);
    second = reinterpret_cast<Cell>(&bytes);
  }

  // A word on which many threads race with plain accesses of one kind: two of them are remembered already,
  // and stand for this one too.
  bool races_like_others(Cell first, Cell second, std::uintptr_t address, unsigned size) const {
    if (abi::state_of(first) != CellState::pair ||
        (record_.flags & (abi::access::strong | abi::access::is_async | abi::access::writes)) !=
            abi::access::writes)
      return false;
    const std::array earlier{record_in(first), record_in(second)};
    const auto races = [&](const Record& each) {
      return each.same_class(record_) && !order_.precedes(each, record_.thread);
    };
    const bool stand_for_it =
        stand_for_grid(earlier[0], earlier[1], {}) ||
        (order_.in_current_interval(earlier[0]) && order_.in_current_interval(earlier[1]) &&
         stand_for_block(earlier[0], earlier[1], {}));
    if (!stand_for_it || !races(earlier[0]) || !races(earlier[1])) return false;
    for (const Record& each : earlier)
      detector_.sink_.on_race(
          {stores_same_value(each, address, size) ? Kind::same_value_race : Kind::data_race, each, record_,
           address, size, order_});
    return true;
  }

  void split(Cell& first, Cell& second, std::uintptr_t word) {
    abi::ByteCells& bytes = access_.pool.take_byte_cells();
    const CellState state = abi::state_of(first);
    if (first == 0 || (state >= CellState::read && state <= CellState::block_reads)) {
      bytes.first.fill(first);
      bytes.second.fill(state == CellState::block_reads ? second : 0);
    } else {
      History& whole = load(first, second, word);
      for (unsigned byte = 0; byte < 4; ++byte)
        store(access_.pool.take_history() = whole, bytes.first[byte], bytes.second[byte], word + byte);
      if (&whole != &access_.pool.scratch) access_.pool.give_back(whole);
    }
    first = indirect_cell(CellState::split);
    second = reinterpret_cast<Cell>(&bytes);
  }

  // The rule of the quick checks, for what they leave out: single bytes, and strong accesses that order
  // nothing.
  bool needs_no_history(Cell& cell, std::uintptr_t address) const {
    using namespace abi::access;
    if (record_.has(is_async | acquires | releases) || (record_.strong() && orderings_.threads)) return false;
    if (record_.has(restricted_in_call) && !record_.writes()) return false;
    const std::optional<Cell> mine = encode(record_, address);
    if (!mine) return false;
    const abi::Block& block = *access_.thread.block;
    const abi::Update update = abi::choose_update(
        abi::NewAccess::with(record_.flags),
        Case{Held::own_write, [&] { return abi::is_own(cell, *mine, CellState::write); }},
        Case{Held::expired, [&] { return cell == 0 || (shared_ && abi::is_expired_in_shared(block, cell)); }},
        Case{Held::own_read, [&] { return abi::is_own(cell, *mine, CellState::read); }});
    if (update == abi::Update::replace) cell = *mine;
    return update != abi::Update::none;
  }

  // For a plain access that happens after the one or two plain accesses in the cells. It replaces those that
  // it can. A read cannot replace a write, so those two are remembered as a pair.
  bool follows_plain_accesses(Cell& first, Cell& second, std::uintptr_t address) const {
    const CellState state = abi::state_of(first);
    if (record_.has(abi::access::strong | abi::access::is_async) || first == 0 || state > CellState::pair)
      return false;
    Cell write = 0;
    for (const Cell cell : {first, state > CellState::write ? second : first}) {
      const Record earlier = record_in(cell);
      if (earlier.strong() || !order_.precedes(earlier, record_.thread) || why_unseen(earlier)) return false;
      const abi::Update update = abi::choose_update(
          abi::NewAccess::with(record_.flags),
          Case{earlier.writes() ? Held::ordered_write : Held::ordered_reads, [] { return true; }},
          Case{Held::expired, [&] { return shared_ && order_.settled(earlier); }});
      if (update == abi::Update::replace) continue;
      if (write != 0 && write != cell) return false;
      write = cell;
    }
    const std::optional<Cell> mine = encode(record_, address);
    if (!mine) return false;
    first = write != 0 ? abi::with_state(write, CellState::pair) : *mine;
    if (write != 0) second = *mine;
    return true;
  }

  // The general case, for a word or one byte: find the races, then add the access.
  void apply(Cell& first, Cell& second, std::uintptr_t address, unsigned size) {
    if (needs_no_history(first, address) || races_like_others(first, second, address, size) ||
        follows_plain_accesses(first, second, address))
      return;
    History& history = load(first, second, address);
    find_unseen_write(history, address, size);
    if (shared_) history.forget_settled(order_);
    if (access_.ends_async_copy)
      history.list_for(record_).erase_if([&](const Record& other) {
        return other.has(abi::access::is_async) && other.same_thread(record_);
      });

    const std::optional<Record> read = observe(history);
    const std::uint64_t followed = read ? read->sequence : 0;
    bool raced = false;
    for (RecordList& list : history.lists())
      if (list.may_conflict(record_)) raced |= find_races(list, followed, address, size);

    // A release passes on the write that it has just read, so it must be ordered after that first. Any other
    // read is ordered below, which costs nothing if add() has dropped that write.
    if (read && record_.has(abi::access::releases)) follow(history, *read);
    const Record record = record_.writes() ? continue_sequence(history, address) : record_;
    history.add(record, order_, orderings_, followed, raced);
    if (read) follow(history, *read);
    store(history, first, second, address);
  }

  // Why this read may not see the earlier write on a GPU, even if that happens before it.
  [[nodiscard]] std::optional<Kind> why_unseen(const Record& earlier) const {
    using namespace abi::access;
    if (record_.has(writes | strong) || !earlier.writes()) return std::nullopt;
    if (record_.has(non_coherent) && !shared_) return Kind::stale_read;
    const bool is_restricted = ((record_.flags | earlier.flags) & restricted_in_kernel) != 0 ||
                               (record_.flags & earlier.flags & restricted_in_call) != 0;
    return is_restricted && !earlier.same_thread(record_) ? std::optional(Kind::restrict_violation)
                                                          : std::nullopt;
  }

  // A read never displaces a write of global memory, so one is still here if the launch has made any. One
  // that is not ordered before the read is a race instead.
  void find_unseen_write(History& history, std::uintptr_t address, unsigned size) const {
    if (record_.has(abi::access::writes | abi::access::strong)) return;
    for (const RecordList& list : history.lists()) {
      if (list.records().empty()) continue;
      const Record& latest = list.records().back();
      if (const std::optional<Kind> kind = why_unseen(latest);
          kind && order_.precedes(latest, record_.thread))
        return detector_.sink_.on_race({*kind, latest, record_, address, size, order_});
    }
  }

  // A strong read learns what the latest write has released. Returns that write.
  std::optional<Record> observe(const History& history) {
    if (!record_.has(abi::access::observes) || !orderings_.observation) return std::nullopt;
    if (!history.sequence || !morally_strong(history.sequence->latest, record_)) {
      if (record_.has(abi::access::acquires)) order_.observe({record_, {}, record_}, access_.address, {});
      return std::nullopt;
    }
    const Sequence& sequence = *history.sequence;
    if (sequence.latest.has(abi::access::reads) && sequence.latest.block != record_.block)
      order_.note_counter(record_.site);
    const Released released = sequence.released_to(record_);
    // Skip an atomic that is only a counter: it acquires nothing, and no report would mention it.
    if (!released.empty() || record_.has(abi::access::polls | abi::access::acquires))
      order_.observe({sequence.latest, sequence.writer_fence, record_}, access_.address, released);
    return sequence.latest;
  }

  // Orders the thread after the writes that it has seen, where any of them is still remembered.
  void follow(History& history, const Record& write) {
    const RecordList& writes = history.list_for(write);
    const auto unordered = [&](const Record& other) {
      return other.sequence == write.sequence && !order_.precedes(other, record_.thread);
    };
    if (!writes.is_short() || std::ranges::any_of(writes.records(), unordered))
      order_.follow(record_.thread, write);
  }

  // Returns whether it raced with an access of its own class.
  bool find_races(RecordList& list, std::uint64_t followed, std::uintptr_t address, unsigned size) {
    bool raced = false;
    bool all_precede = true;
    bool all_precede_block = true;
    // Stop after a few races, or each of n racing threads would walk a list of n records.
    int reports_left = 8;
    for (const Record& earlier : std::span(list.records()).subspan(list.known_to_precede(record_))) {
      if (order_.precedes_block(earlier)) continue;
      all_precede_block = false;
      if (order_.precedes(earlier, record_.thread)) continue;
      all_precede = false;
      std::optional<Kind> kind = conflict(earlier, record_);
      if (!kind || (record_.strong() && order_.precedes_strong_access(earlier, record_.thread))) continue;
      if (kind == Kind::data_race && followed != 0 && earlier.sequence == followed) continue;
      if (stores_same_value(earlier, address, size)) kind = Kind::same_value_race;
      detector_.sink_.on_race({*kind, earlier, record_, address, size, order_});
      raced |= earlier.same_class(record_);
      if (--reports_left == 0) break;
    }
    if (all_precede && !list.is_short()) list.remember_preceding(record_, all_precede_block);
    return raced;
  }

  [[nodiscard]] bool stores_same_value(const Record& earlier, std::uintptr_t address, unsigned size) const {
    constexpr std::uint32_t kind = abi::access::writes | abi::access::strong | abi::access::is_async;
    if ((earlier.flags & kind) != abi::access::writes || (record_.flags & kind) != abi::access::writes)
      return false;
    // Its write stands for its read too, and that races with any value.
    if (earlier.has(abi::access::also_read)) return false;
    const auto memory_matches = [&] {
      for (std::uintptr_t byte = address; byte < address + size; ++byte) {
        const std::uintptr_t offset = byte - access_.address;
        const auto mine = record_.has(abi::access::copies)
                              ? pointee<std::uint8_t>(access_.value + offset)
                              : static_cast<std::uint8_t>(access_.value >> offset % 8 * 8);
        if (__atomic_load_n(reinterpret_cast<std::uint8_t*>(byte), __ATOMIC_RELAXED) != mine) return false;
      }
      return true;
    };
    if (memory_matches()) return true;
    // To a screened launch, either kind is a doubt.
    if (!detector_.concurrent_ || detector_.screens_ || earlier.block == record_.block ||
        detector_.sink_.has_data_race(earlier.site, record_.site))
      return false;
    // The other worker may have been interrupted between its check and its store.
    for (int attempt = 0; attempt < 100 && !memory_matches(); ++attempt)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return memory_matches();
  }

  // Gives a write its place in a sequence, and attaches what it releases.
  Record continue_sequence(History& history, std::uintptr_t address) {
    Record write = record_;
    if (!write.strong() || !orderings_.observation) {
      history.sequence.reset();
      return write;
    }
    const bool continues =
        write.has(abi::access::reads) && history.sequence && morally_strong(history.sequence->latest, write);
    Sequence& sequence = continues ? *history.sequence : history.sequence.emplace();
    write.sequence = continues ? sequence.latest.sequence : sequence_started_by(write, address);
    write.position = sequence.latest.position + 1;
    sequence.latest = write;
    sequence.writer_fence = order_.last_fence(write.thread);
    if (const Released released = order_.publish(write, access_.address); !released.empty()) {
      sequence.device.join(released.device);
      sequence.blocks[write.block].join(released.block);
      if (!released.cluster.empty()) sequence.clusters[write.cluster].join(released.cluster);
    }
    return write;
  }

  // The accesses that the cells remember, as a History: the one that they point to, or else the pool's
  // scratch.
  History& load(Cell first, Cell second, std::uintptr_t address) const {
    if (abi::state_of(first) == CellState::listed) return pointee<History>(second);
    History& history = access_.pool.scratch;
    history.clear();
    if (abi::state_of(first) > CellState::write) decode(second, address, history);
    if (first != 0) decode(first, address, history);
    return history;
  }

  [[nodiscard]] Record record_in(Cell cell) const {
    const std::uint32_t epoch = abi::epoch_of(cell);
    return detector_.record_of(shared_ ? order_.id() : detector_.epochs_.block_of(epoch),
                               shared_ ? epoch : detector_.epochs_.tick_of(epoch),
                               ThreadId(abi::thread_of(cell)), SiteId{abi::site_of(cell)});
  }

  void decode(Cell cell, std::uintptr_t address, History& history) const {
    Record record = record_in(cell);
    if (record.strong() && record.writes() && orderings_.observation) {
      record.sequence = sequence_started_by(record, address);
      record.position = 1;
      history.sequence.emplace().latest = record;
    }
    history.list_for(record).add(record);
  }

  [[nodiscard]] std::optional<Cell> encode(const Record& record, std::uintptr_t address) const {
    const std::optional<std::uint32_t> epoch =
        shared_ ? record.tick : detector_.epochs_.encode(record.block, record.tick);
    if (!epoch || record.has(abi::access::is_async)) return std::nullopt;
    if (record.sequence != 0 && record.sequence != sequence_started_by(record, address)) return std::nullopt;
    return abi::make_cell(*epoch, number(record.thread), number(record.site), abi::state_for(record.flags));
  }

  // Writes the history into the cells themselves if they can hold all of it, or else makes them point to it.
  void store(History& history, Cell& first, Cell& second, std::uintptr_t address) {
    if (store_inline(history, first, second, address)) {
      if (&history != &access_.pool.scratch) access_.pool.give_back(history);
      return;
    }
    History* kept = &history;
    if (kept == &access_.pool.scratch) std::swap(*(kept = &access_.pool.take_history()), history);
    first = indirect_cell(CellState::listed);
    second = reinterpret_cast<Cell>(kept);
  }

  bool store_inline(History& history, Cell& first, Cell& second, std::uintptr_t address) const {
    if (history.size() > 2 || (history.sequence && history.sequence->carries_releases())) return false;
    std::array<Record, 2> records;
    std::array<Cell, 2> cells{};
    unsigned count = 0;
    unsigned in_sequences = 0;
    for (const RecordList& list : history.lists())
      for (Record record : list.records()) {
        if (record.sequence != 0) {
          if (!history.sequence || ++in_sequences > 1 ||
              record.sequence != history.sequence->latest.sequence ||
              record.position != history.sequence->latest.position)
            return false;
          // A cell can hold only the first write of a sequence. If this access is all that is left of its
          // sequence, nobody has read it yet, and it can count as the first of a new one.
          if (record.tick == record_.tick && record.same_thread(record_) && record_.strong() &&
              record_.writes())
            record.sequence = sequence_started_by(record, address);
        }
        const std::optional<Cell> cell = encode(record, address);
        if (!cell) return false;
        records[count] = record;
        cells[count++] = *cell;
      }
    if (history.sequence && in_sequences == 0) return false;

    first = cells[0];
    if (count < 2) return true;
    first = abi::with_state(cells[0], state_of_pair(records[0], records[1]));
    second = cells[1];
    return true;
  }

  [[nodiscard]] CellState state_of_pair(const Record& a, const Record& b) const {
    const bool reads = !a.has(abi::access::writes | abi::access::strong);
    if (!a.same_class(b) || conflict(a, b) || !abi::has_quick_check(a.flags)) return CellState::pair;
    if (stand_for_grid(a, b, orderings_)) return reads ? CellState::grid_reads : CellState::grid_atomics;
    if (a.tick == b.tick && stand_for_block(a, b, orderings_))
      return reads ? CellState::block_reads : CellState::block_atomics;
    return CellState::pair;
  }

  const RaceDetector& detector_;
  const Access& access_;
  HappensBefore& order_;
  Orderings orderings_;
  bool shared_;
  Record record_;
};

void RaceDetector::check(const Access& access, Shadow shadow) const {
  Update update(*this, access, shadow.shared);
  const Cell locked = update.indirect_cell(CellState::locked);
  const std::uintptr_t end = access.address + access.size;
  for (std::uintptr_t address = access.address; address < end; address = address / 4 * 4 + 4) {
    const std::uintptr_t word = address / 4 * 4;
    const std::size_t index = word / 4 - shadow.first_word;
    const std::atomic_ref<Cell> slot(shadow.first[index]);
    Cell cell = slot.load(std::memory_order_relaxed);
    if (concurrent_ && !shadow.shared)
      while ((cell = slot.exchange(locked, std::memory_order_acquire)) == locked) std::this_thread::yield();
    if (!shadow.shared && !epochs_.contains(abi::epoch_of(cell))) cell = 0;
    update.apply_to_word(cell, shadow.second[index], word, address - word,
                         std::min<std::uintptr_t>(end - word, 4));
    slot.store(cell, std::memory_order_release);
  }
  update.finish();
}

}  // namespace warpsan::check
