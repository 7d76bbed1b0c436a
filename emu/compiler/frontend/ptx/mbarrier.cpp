// An mbarrier as atomics on its 64-bit word, so that the race checker sees the order that it gives.
//
// Each change is one atomic addition. The two counters that can fall below zero are biased, so that no field
// borrows from its neighbour. Whoever brings both to zero starts the next phase.
#include "compiler/frontend/ptx/operation.h"

namespace warpsan::compiler::from_ptx {
namespace {

using ptx::s64;
using ptx::u32;
using ptx::u64;

constexpr int counter_bits = 21;
constexpr std::int64_t bias = std::int64_t{1} << (counter_bits - 1);
constexpr int phase_shift = 63;

enum class Counter : std::uint8_t { pending, transactions, expected };

int shift_of(Counter counter) { return static_cast<int>(counter) * counter_bits; }

// What to add to the word to raise `counter` by `amount`.
Value step(Counter counter, const Value& amount) { return amount.to(u64) << shift_of(counter); }

Value count_in(const Value& word, Counter counter) {
  return ((word >> shift_of(counter)) & (2 * bias - 1)).as(s64) - bias;
}

Value is_complete(const Value& word) {
  return (count_in(word, Counter::pending) <= 0) & (count_in(word, Counter::transactions) == 0);
}

Value access(Emitter& emit, AtomicOp op, const Value& address, const Value& operand, Order order) {
  const auto old = emit.atomic(op, address, operand, {order, Scope::block});
  if (!old) throw UnsupportedPtx{};
  return *old;
}

// Adds `change`, completes every phase that is then due, and returns the word as it was before.
Value update(Emitter& emit, const Value& address, const Value& change, Order order) {
  const Value before = access(emit, AtomicOp::add, address, change, order);
  const Variable word = emit.declare(u64);
  emit.set(word, before + change);
  // Other threads may arrive before the next phase starts, and even finish it: hence the loop.
  emit.loop_while([&] { return ~is_complete(before) & is_complete(emit.get(word)); },
                  [&] {
                    // A barrier that every thread has dropped out of completes once.
                    const Value expected = max(count_in(emit.get(word), Counter::expected), 1);
                    const Value restart =
                        step(Counter::pending, expected) + (std::uint64_t{1} << phase_shift);
                    emit.set(word, access(emit, AtomicOp::add, address, restart, Order::relaxed) + restart);
                  });
  return before;
}

void initialize(Operation& op, std::optional<Space> space) {
  const Value count = op.read(1, u32) + bias;
  const Value idle = step(Counter::transactions, op.emit().constant(u32, bias));
  op.emit().store(op.address(0, space),
                  {step(Counter::pending, count) + step(Counter::expected, count) + idle});
}

void arrive(Operation& op, std::optional<Space> space, bool drops, bool relaxed) {
  const bool expects_bytes = op.take("expect_tx");
  op.take("noComplete");
  const Value count = op.operand_count() > 2 && !expects_bytes ? op.read(2, u32) : op.emit().constant(u32, 1);
  Value change = -step(Counter::pending, count);
  if (drops) change = change - step(Counter::expected, count);
  if (expects_bytes) change = change + step(Counter::transactions, op.read(2, u32));
  op.write(0, update(op.emit(), op.address(1, space), change, relaxed ? Order::relaxed : Order::release));
}

// Only a test that succeeds acquires.
void test_phase(Operation& op, std::optional<Space> space, bool relaxed) {
  Emitter& emit = op.emit();
  const Value awaited = op.take("parity") ? op.read(2, u32) & 1 : op.read(2, u64) >> phase_shift;
  if (op.operand_count() > 3)
    op.read(3, u32);  // A limit on how long to suspend, which may be no time at all.
  const Value address = op.address(1, space);
  const Value zero = emit.constant(u64, 0);
  const Value over = (access(emit, AtomicOp::load, address, zero, Order::relaxed) >> phase_shift) != awaited;
  if (!relaxed) emit.when(over, [&] { access(emit, AtomicOp::load, address, zero, Order::acquire); });
  op.write(0, over);
}

}  // namespace

void arrive_at_mbarrier(Emitter& emit, const Value& address, const Value& count) {
  update(emit, address, -step(Counter::pending, count), Order::release);
}

void complete_at_mbarrier(Emitter& emit, const Value& address, const Value& bytes) {
  update(emit, address, -step(Counter::transactions, bytes), Order::release);
}

void translate_mbarrier(Operation& op) {
  const auto space = op.take_space();
  const bool relaxed = op.take_any({"relaxed", "acquire", "release"}) == "relaxed";
  op.take_any({"cta", "cluster"});
  op.take_integer_type();
  if (op.take("init")) {
    initialize(op, space);
  } else if (op.take("inval")) {
    // Atomic, because cuda::pipeline destroys its barriers after only a `match` with the lanes that used
    // them.
    access(op.emit(), AtomicOp::store, op.address(0, space), op.emit().constant(u64, 0), Order::relaxed);
  } else if (const auto arrival = op.take_any({"arrive", "arrive_drop"})) {
    arrive(op, space, arrival == "arrive_drop", relaxed);
  } else if (op.take_any({"test_wait", "try_wait"})) {
    test_phase(op, space, relaxed);
  } else if (const auto transfer = op.take_any({"expect_tx", "complete_tx"})) {
    const Value change = step(Counter::transactions, op.read(1, u32));
    update(op.emit(), op.address(0, space), transfer == "expect_tx" ? change : -change, Order::relaxed);
  } else if (op.take("pending_count")) {
    op.write(0, count_in(op.read(1, u64), Counter::pending).to(u32));
  } else {
    op.malformed("needs an operation");
  }
}

}  // namespace warpsan::compiler::from_ptx
