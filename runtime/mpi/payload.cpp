#include "runtime/mpi/payload.hpp"

#include <utility>

#include "runtime/mpi/gpu_runtimes.hpp"

namespace tutti::mpi {
namespace {

using enum CollectiveKind;
using Form = BufferArgument::Form;
using host::Operand;

StridedCopy copy_for(const Description& description) {
  return description.is_staged ? gpu::copy_strided : copy_strided;
}

}  // namespace

// Flattened, so that each operand is written once, in its place.
[[gnu::flatten]] Payload::Payload(const Arguments& arguments, const Description& description)
    : collective_{.kind = description.kind,
                  .root = static_cast<uint32_t>(arguments.root),
                  .bytes = description.call.bytes,
                  .irregular = core::is_irregular(arguments.routine),
                  .in_place = description.in_place} {
  if (is_reduction(description.kind)) {
    prepare_reduction(arguments, description);
  } else if (description.kind == kBroadcast) {
    collective_.source = collective_.destination =
        destination_.blocks(arguments.receive, description.receive_type, description);
  } else if (description.kind != kBarrier) {
    prepare_exchange(arguments, description);
  }
}

void Payload::prepare_exchange(const Arguments& arguments, const Description& description) {
  Operand& source = collective_.source;
  Operand& destination = collective_.destination;
  if (description.sends)
    source = source_.blocks(arguments.send, description.send_type, description);
  if (description.receives) {
    destination = destination_.blocks(arguments.receive, description.receive_type, description);
  }
  if (description.has_surplus) allow_surplus(description);
  if (!description.in_place) return;
  const auto rank = static_cast<uint32_t>(description.rank);
  if (description.kind == kScatter) {
    destination = source.block(rank);
  } else {
    source = description.kind == kAlltoall ? destination : destination.block(rank);
  }
}

[[gnu::noinline]] void Payload::allow_surplus(const Description& description) {
  Operand& source = collective_.source;
  Operand& destination = collective_.destination;
  const auto rank = static_cast<uint32_t>(description.rank);
  const size_t sent = source.size(host::gives_blocks(description.kind) ? rank : 0);
  if (destination.blocks == nullptr) {
    destination.bytes = sent;
  } else if (description.kind != kAllgather) {
    destination_.list->data()[rank].bytes = sent;
  } else {
    // The other members expect the longer block too.
    source = {.bytes = destination.size(rank),
              .packing = &lengthened_.emplace(source, destination.block(rank))};
  }
}

void Payload::prepare_reduction(const Arguments& arguments, const Description& description) {
  const BufferArgument& send = arguments.send;
  const void* result = arguments.receive.start;
  collective_.source =
      source_.vectors(description.in_place ? result : send.start, send, description);
  if (host::gets(description.kind, description.rank == arguments.root)) {
    const auto own =
        BufferArgument::single(result, send.count_for(description.rank), send.datatype);
    collective_.destination = destination_.vectors(result, own, description);
  }
  if (description.kind == kReduceScatter) collective_.bytes = collective_.source.bytes;

  if (description.folder != nullptr) {
    collective_.fold = *description.folder;
  } else {
    user_operation_.emplace(arguments.operation, send.datatype, *description.send_type,
                            description.call.bytes);
    collective_.fold = user_operation_->folder(description.call.commutes);
  }
}

Payload::BlockList::BlockList(int members) {
  if (std::cmp_greater(members, few_.size())) many_.resize(static_cast<size_t>(members));
}

Operand Payload::Side::blocks(const BufferArgument& buffer, const Datatype* type,
                              const Description& description) {
  if (buffer.is_listed()) return listed_blocks(buffer, type, description);
  Operand operand = Operand::single(buffer.start, static_cast<size_t>(buffer.count) * type->bytes);
  if (operand.bytes == 0) return operand;
  const bool is_single = buffer.form == Form::kSingle;
  if (!is_single) operand.stride = buffer.count * type->bounds.extent;
  if (!type->is_run(buffer.count) || description.is_staged ||
      (!is_single && std::cmp_less(operand.stride, operand.bytes))) {
    return packed(operand, *type, description);
  }
  operand.start = host::displaced(operand.start, type->elements.offset);
  return operand;
}

[[gnu::noinline]] Operand Payload::Side::listed_blocks(const BufferArgument& buffer,
                                                       const Datatype* type,
                                                       const Description& description) {
  host::Block* blocks = list.emplace(description.size).data();
  const auto for_each_block = [&](const auto& visit) {
    for (int index = 0; index < description.size; ++index) {
      if (buffer.counts[index] == 0) continue;
      const Datatype& own = type_of(buffer, type, index, *description.datatypes);
      if (own.bytes != 0) visit(index, own);
    }
  };
  bool is_plain = !description.is_staged;
  for_each_block([&](int index, const Datatype& own) {
    const MPI_Count count = buffer.counts[index];
    blocks[index] = {displacement_of(buffer, own, index) + own.elements.offset,
                     static_cast<size_t>(count) * own.bytes};
    is_plain = is_plain && own.is_run(count);
  });
  Operand operand = Operand::listed(buffer.start, blocks);
  if (is_plain) return operand;

  std::vector<TypedBlocks::Type> types(type == nullptr ? static_cast<size_t>(description.size) : 0);
  for_each_block([&](int index, const Datatype& own) {
    blocks[index].offset -= own.elements.offset;
    if (type == nullptr) types[static_cast<size_t>(index)] = own.shared_from_this();
  });
  if (type != nullptr) return packed(operand, *type, description);
  operand.packing = &typed.emplace(operand, std::move(types), copy_for(description));
  return operand;
}

Operand Payload::Side::vectors(const void* start, const BufferArgument& counts,
                               const Description& description) {
  const Datatype& type = *description.send_type;
  const std::ptrdiff_t extent = type.bounds.extent;
  const bool is_predefined = description.folder != nullptr;
  const size_t element_bytes = is_predefined ? static_cast<size_t>(extent) : type.bytes;
  Operand operand = Operand::single(start, static_cast<size_t>(counts.count) * element_bytes);
  if (counts.form == Form::kRegular) operand.stride = counts.count * extent;
  if (counts.is_listed()) {
    host::Block* blocks = list.emplace(description.size).data();
    std::ptrdiff_t offset = 0;
    for (int index = 0; index < description.size; ++index) {
      blocks[index] = {offset, static_cast<size_t>(counts.counts[index]) * element_bytes};
      offset += counts.counts[index] * extent;
    }
    operand.blocks = blocks;
  }

  if (type.is_dense && !description.is_staged) {
    operand.start = host::displaced(operand.start, type.elements.offset);
  } else if (is_predefined && !type.is_dense) {
    operand.packing = &pairs.emplace(operand, type, copy_for(description));
  } else {
    return packed(operand, type, description);
  }
  return operand;
}

[[gnu::noinline]] Operand Payload::Side::packed(Operand origins, const Datatype& type,
                                                const Description& description) {
  origins.packing = &typed.emplace(origins, type.shared_from_this(), copy_for(description));
  return origins;
}

}  // namespace tutti::mpi
