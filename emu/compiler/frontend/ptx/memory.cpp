// Loads, stores, atomics, fences, address spaces and asynchronous copies.
#include "compiler/frontend/ptx/operation.h"

namespace warpsan::compiler::from_ptx {
namespace {

using ptx::Type;
using ptx::u32;
using ptx::u64;

Value atomic(Operation& op, AtomicOp kind, const Value& address, const Value& operand,
             Emitter::Ordering ordering, const Value& compare = 0) {
  const auto old = op.emit().atomic(kind, address, operand, ordering, compare);
  if (!old) throw UnsupportedPtx{};
  return *old;
}

// The modifiers of `ld` and `st`.
struct Access {
  explicit Access(Operation& op)
      : space(op.take_space()),
        count(op.take_vector_size()),
        is_volatile(op.take("volatile")),
        is_non_coherent(op.take("nc")) {
    op.take_any({"weak", "mmio"});
    op.take_cache_hints();
    const auto order = take_order(op);
    const auto scope = take_scope(op);
    type = op.take_type();
    if (type.width() < 8) throw UnsupportedPtx{};
    if (order) ordering = {*order, op.require(scope, "a scope")};
    if (scope) op.require(order, "`.relaxed`, `.acquire` or `.release`");
  }

  // Libraries rely on a strong vector access being one transaction, so it moves in whole words, back to back.
  [[nodiscard]] Type word() const { return ptx::untyped(std::min(64U, count * type.width())); }
  [[nodiscard]] unsigned words() const { return count * type.width() / word().bits; }
  [[nodiscard]] Emitter::Ordering ordering_of_word(unsigned index) const {
    return {ordering->order, ordering->scope, index > 0};
  }

  std::optional<Space> space;
  unsigned count;
  bool is_volatile;
  bool is_non_coherent;
  Type type;
  std::optional<Emitter::Ordering> ordering;  // Of a strong access.
};

void load(Operation& op) {
  const Access access(op);
  const Value address = op.address(1, access.space);
  if (!access.ordering) {
    op.write_vector(
        0, op.emit().load(address, access.type, access.count, access.is_volatile, access.is_non_coherent));
    return;
  }
  if (access.words() > 1) op.emit().require_aligned(address, 8 * access.words());
  Values words;
  for (unsigned i = 0; i < access.words(); ++i) {
    const Value zero = op.emit().constant(access.word(), 0);
    words.push_back(atomic(op, AtomicOp::load, address + 8 * i, zero, access.ordering_of_word(i)));
  }
  const Value whole = pack(words);
  Values elements;
  for (unsigned i = 0; i < access.count; ++i) elements.push_back(whole.field(i, access.type));
  op.write_vector(0, elements);
}

void store(Operation& op) {
  if (op.take("async")) return store_asynchronously(op);
  const Access access(op);
  const Value address = op.address(0, access.space);
  const Values elements = op.read_vector(1, access.type, access.count);
  if (!access.ordering) {
    op.emit().store(address, elements, access.is_volatile);
    return;
  }
  if (access.words() > 1) op.emit().require_aligned(address, 8 * access.words());
  const Value whole = pack(elements);
  for (unsigned i = 0; i < access.words(); ++i) {
    atomic(op, AtomicOp::store, address + 8 * i, whole.field(i, access.word()), access.ordering_of_word(i));
  }
}

// An exchange of 128 bits, as one of each word with no other thread's turn in between. A comparison first
// looks at both words. If either differs, each is then compared with what it does not hold.
Value exchange_wide(Operation& op, AtomicOp kind, const Value& address, const Value& operand,
                    Emitter::Ordering ordering, const Value& compare) {
  if (kind != AtomicOp::exchange && kind != AtomicOp::compare_exchange) throw UnsupportedPtx{};
  op.emit().require_aligned(address, 16);
  const auto each_word = [&](AtomicOp step, Order order, bool continues, const Value& expected) {
    Values old;
    for (unsigned i = 0; i < 2; ++i) {
      old.push_back(atomic(op, step, address + 8 * i, operand.field(i, u64),
                           {order, ordering.scope, continues || i > 0}, expected.field(i, u64)));
    }
    return pack(old);
  };
  if (kind == AtomicOp::exchange) return each_word(kind, ordering.order, false, operand);
  const Value seen = each_word(AtomicOp::load, Order::relaxed, false, operand);
  return each_word(kind, ordering.order, true, select(seen == compare, seen, ~seen));
}

// atom and red. Each element of a vector is an atomic of its own.
void read_modify_write(Operation& op) {
  if (op.take("async")) return store_asynchronously(op);
  const Emitter::Ordering ordering{take_order(op).value_or(Order::relaxed),
                                   take_scope(op).value_or(Scope::device)};
  const auto space = op.take_space();
  const unsigned count = op.take_vector_size();
  op.take("noftz");
  op.take_cache_hints();
  const Type type = op.take_type();
  const AtomicOp kind = op.require(take_atomic_op(op), "an operation");
  const std::size_t first = op.opcode() == "atom" ? 1 : 0;
  const bool compares = kind == AtomicOp::compare_exchange;
  const Value address = op.address(first, space);
  const Value compare = compares ? op.read(first + 1, type) : Value(0);
  const Values operands = op.read_vector(first + (compares ? 2 : 1), type, count);
  if (type.bits == 128 && count == 1 && first == 1) {
    op.write(0, exchange_wide(op, kind, address, operands.front(), ordering, compare));
    return;
  }
  if (count > 1) op.emit().require_aligned(address, count * type.width() / 8);
  Values old;
  for (unsigned i = 0; i < count; ++i) {
    old.push_back(atomic(op, kind, address + i * type.width() / 8, operands[i], ordering, compare));
  }
  if (first == 1) op.write_vector(0, old);
}

void fence(Operation& op) {
  if (op.take("proxy")) return fence_between_proxies(op);
  if (op.take("mbarrier_init") && op.take("release") && op.take("cluster"))
    return op.emit().proxy_fence(abi::ProxyFence::mbarrier_init);
  op.take_starting_with("sync_restrict::");  // It then orders more here than it must.
  const bool is_sequential = op.opcode() == "membar" || op.take("sc");
  const Order order = is_sequential ? Order::seq_cst : take_order(op).value_or(Order::acq_rel);
  op.emit().fence({order, op.require(take_scope(op), "a scope")});
}

void convert_address(Operation& op) {
  const bool to_space = op.take("to");
  const auto space = op.take_space();
  const Type type = op.take_integer_type();
  const bool is_shared = !op.take("param") && op.require(space, "a state space") == Space::shared;
  const Value address = op.read(1, type);
  if (!is_shared) {
    op.write(0, address);
    return;
  }
  const Value window = op.emit().special(Special::shared_window);
  op.write(0, to_space ? address - window : address + window);
}

void test_space(Operation& op) {
  const bool in_cluster = op.take("shared::cluster");
  const Value address = op.read(1, u64);
  const Value inside = op.emit().is_in_space(
      address, in_cluster ? Space::shared : op.require(op.take_space(), "a state space"));
  op.write(0, in_cluster ? inside | op.emit().is_in_space(address, Space::cluster) : inside);
}

void complete_copies(Emitter& emit) {
  emit.async_commit();
  emit.async_wait(0);
}

void start_copy(Operation& op) {
  const auto target_space = op.take("global") ? op.take_space() : std::nullopt;
  op.take_cache_hints();
  if (target_space != Space::shared) op.malformed("needs `.shared.global`");
  const ptx::Operand& written_size = op.operand(2);
  const std::uint64_t bytes = written_size.bits;
  if (written_size.form == ptx::Operand::Form::integer && bytes != 4 && bytes != 8 && bytes != 16) {
    op.malformed("copies 4, 8 or 16 bytes");
  }
  const Value size = op.read(2, u32);
  Value source_size = size;
  if (op.operand_count() > 3) {
    source_size = op.is_predicate(3) ? select(op.read(3, ptx::pred), 0, size) : op.read(3, u32);
  }
  op.emit().async_copy(op.address(0, Space::shared), op.address(1, Space::global), size, source_size);
}

// The copies complete at once, and the barrier publishes them. Without `.noinc` the arrival is not counted.
void arrive_after_copies(Operation& op) {
  const bool counts = op.take("noinc");
  op.take_space();  // libcu++ leaves it out even when it passes a shared-space address.
  op.take_integer_type();
  const Value address = op.address(0, Space::shared);
  complete_copies(op.emit());
  op.emit().mbarrier(abi::MbarrierOp::arrive, address, counts ? 1 : 0, 0, {Order::release, Scope::block});
}

void copy_asynchronously(Operation& op) {
  if (!op.take("async")) throw UnsupportedPtx{};
  if (op.take("bulk")) {
    copy_in_bulk(op, op.take("reduce"));
  } else if (op.take("commit_group")) {
    op.emit().async_commit();
  } else if (op.take("wait_group")) {
    op.emit().async_wait(op.read(0, u32));
  } else if (op.take("wait_all")) {
    complete_copies(op.emit());
  } else if (op.take("mbarrier") && op.take("arrive")) {
    arrive_after_copies(op);
  } else {
    start_copy(op);
  }
}

// Steers a cache, and so changes nothing that a program can see.
void cache_hint(Operation& op) {
  op.take_space();
  op.take_any({"L1", "L2", "tensormap"});
  op.take("param");
  op.take_cache_hints();
  op.ignore_operands();
}

// A policy is opaque, and only cache hints use it.
void create_policy(Operation& op) {
  op.take_any({"fractional", "range", "cvt"});
  cache_hint(op);
  op.write(0, op.emit().constant(op.take_integer_type(), 0));
}

}  // namespace

std::optional<Order> take_order(Operation& op) {
  return op.choose<Order>({{"relaxed", Order::relaxed},
                           {"acquire", Order::acquire},
                           {"release", Order::release},
                           {"acq_rel", Order::acq_rel}});
}

std::optional<Scope> take_scope(Operation& op) {
  return op.choose<Scope>({{"cta", Scope::block},
                           {"cluster", Scope::cluster},
                           {"gpu", Scope::device},
                           {"gl", Scope::device},
                           {"sys", Scope::system}});
}

std::optional<AtomicOp> take_atomic_op(Operation& op) {
  return op.choose<AtomicOp>({{"exch", AtomicOp::exchange},
                              {"cas", AtomicOp::compare_exchange},
                              {"add", AtomicOp::add},
                              {"min", AtomicOp::min},
                              {"max", AtomicOp::max},
                              {"and", AtomicOp::bit_and},
                              {"or", AtomicOp::bit_or},
                              {"xor", AtomicOp::bit_xor},
                              {"inc", AtomicOp::wrap_increment},
                              {"dec", AtomicOp::wrap_decrement}});
}

const Rules& memory_rules() {
  static const Rules rules = {
      {"ld", load},
      {"ldu", load},
      {"st", store},
      {"atom", read_modify_write},
      {"red", read_modify_write},
      {"fence", fence},
      {"membar", fence},
      {"cvta", convert_address},
      {"isspacep", test_space},
      {"cp", copy_asynchronously},
      {"mbarrier", translate_mbarrier},
      {"mapa", map_to_block},
      {"getctarank", rank_of_address},
      {"tensormap", change_tensor_map},
      {"prefetch", cache_hint},
      {"prefetchu", cache_hint},
      {"applypriority", cache_hint},
      {"discard", cache_hint},
      {"createpolicy", create_policy},
  };
  return rules;
}

}  // namespace warpsan::compiler::from_ptx
