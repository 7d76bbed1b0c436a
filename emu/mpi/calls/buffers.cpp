#include "mpi/calls/buffers.h"

#include <fmt/core.h>

#include <unordered_map>

namespace warpsan::mpi {
namespace {

// A struct that is sent as bytes has padding, in runs shorter than this.
constexpr std::size_t longest_padding = 16;

std::unordered_map<Word, std::shared_ptr<Datatype>>& known_types() {
  static auto* const types = new std::unordered_map<Word, std::shared_ptr<Datatype>>;
  return *types;
}

std::shared_ptr<Datatype> find_type(Handle handle) {
  std::shared_ptr<Datatype>& type = known_types()[handle.key()];
  if (!type) type = std::make_shared<Datatype>(handle, layout_of(handle));
  return type;
}

bool is_untyped(const Signature& signature) {
  for (const char* name : {"MPI_BYTE", "MPI_PACKED", "MPI_CHAR", "MPI_UNSIGNED_CHAR", "MPI_UINT8_T"})
    if (signature.is_only(name)) return true;
  return false;
}

int free_type(const Call& call, Handles type) {
  const auto known = known_types().extract(type[0].key());
  if (!known || known.mapped().use_count() == 1) return call.forward_unlocked();
  known.mapped()->is_freed = true;
  type.set(abi().datatype_null);
  return success;
}

int pack(const Call& call, const void* from, int count, Handle type, char* to, int room,
         const int* position) {
  const Buffer source(call, from, count, type);
  if (source.bytes() > room - *position) call.reject("the data does not fit in the rest of the buffer");
  const auto in_use =
      start_using(call, {source}, {Buffer(call, to + *position, source.bytes(), abi().packed)});
  return call.forward();
}

int unpack(const Call& call, const char* from, int size, const int* position, void* to, int count,
           Handle type) {
  const Buffer target(call, to, count, type);
  const Aint bytes = std::min<Aint>(target.bytes(), size - *position);
  const auto in_use = start_using(call, {Buffer(call, from + *position, bytes, abi().packed)}, {target});
  return call.forward();
}

int reduce_local(const Call& call, const void* from, void* to, int count, Handle type) {
  const Buffer target(call, to, count, type);
  const auto in_use = start_using(call, {Buffer(call, from, count, type), target}, {target});
  return call.forward();
}

}  // namespace

Datatype::~Datatype() {
  if (is_freed) real<"Type_free">(&handle);
}

Buffer::Buffer(const Call& call, const void* address, Aint count, Handle type)
    : address(reinterpret_cast<Word>(address)), count(count) {
  if (count < 0) call.reject(fmt::format("the count is {}", count));
  const bool is_null = type == abi().datatype_null || type.key() == 0;
  if (is_null && count > 0) call.reject("the datatype is null");
  this->type = find_type(is_null ? abi().byte : type);
}

Buffer Buffer::after_bytes(Aint offset) const {
  Buffer moved = *this;
  moved.address += offset;
  return moved;
}

std::unique_ptr<BuffersInUse> start_using(const Call& call, const std::vector<Buffer>& read,
                                          const std::vector<Buffer>& written, BuffersInUse::Use use) {
  std::vector<Touch> touches;
  for (const std::vector<Buffer>* buffers : {&read, &written}) {
    const std::uint32_t flags = buffers == &read ? abi::access::reads : abi::access::writes;
    for (const Buffer& buffer : *buffers) {
      const Layout& layout = buffer.type->layout;
      if (!layout.is_exact) {
        require_ordinary_memory(call,
                                reinterpret_cast<const void*>(buffer.address + layout.blocks[0].offset));
        continue;
      }
      if (buffers == &read && is_untyped(layout.signature)) use.shortest_hole = longest_padding;
      std::vector<Block> blocks;
      layout.place(blocks, 0, buffer.count);
      for (const Block& block : blocks)
        touches.push_back(
            {buffer.address + block.offset, static_cast<std::size_t>(block.size), flags, call.where});
    }
  }
  return std::make_unique<BuffersInUse>(Actor{Actor::Type::message, call.name, call.where},
                                        std::move(touches), use);
}

void require_ordinary_memory(const Call& call, const void* address) {
  if (is_device_visible(address)) call.report_unsupported("this use of memory that kernels can address");
}

WARPSAN_MPI(Type_free, free_type)
WARPSAN_MPI(Pack, pack)
WARPSAN_MPI(Unpack, unpack)
WARPSAN_MPI(Reduce_local, reduce_local)

}  // namespace warpsan::mpi
