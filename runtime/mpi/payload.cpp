#include "runtime/mpi/payload.hpp"

#include "runtime/mpi/datatypes.hpp"

namespace tutti::mpi {

Payload::Payload(const Arguments& arguments, const Communicator& communicator, Packer& packer)
    : packer_(&packer) {
  const CollectiveKind kind = core::kind_of(arguments.routine).value();
  if (kind == CollectiveKind::kBroadcast) prepare_broadcast(arguments, communicator);
  if (is_reduction(kind)) prepare_reduction(arguments, communicator);
  if (is_exchange(kind)) prepare_exchange(arguments, communicator);
}

void Payload::deliver() const {
  received_.unpack(*packer_);
  if (pairs_) pairs_->copy_out(pairs_destination_, pairs_wanted_);
}

void Payload::prepare_broadcast(const Arguments& arguments, const Communicator& communicator) {
  PlainBlocks& blocks = communicator.rank == arguments.root ? sent_ : received_;
  blocks = PlainBlocks(arguments.receive, communicator.size);
  sent_.pack(*packer_);
  buffers_.source = buffers_.destination = blocks.start();
}

// Only predefined types are reduced, so nothing is packed.
void Payload::prepare_reduction(const Arguments& arguments, const Communicator& communicator) {
  const BufferArgument& send = arguments.send;
  const CollectiveKind kind = core::kind_of(arguments.routine).value();
  buffers_.source = send.in_place() ? arguments.receive.start : send.start;
  if (host::gets(kind, communicator.rank == arguments.root)) {
    buffers_.destination = arguments.receive.start;
  }
  if (PaddedPairs::applies_to(send.datatype)) copy_pairs(arguments, communicator);
  if (kind != CollectiveKind::kReduceScatter) return;

  const std::ptrdiff_t extent = type_extent(send.datatype);
  buffers_.single_bytes = static_cast<size_t>(send.count_for(communicator.rank) * extent);
  if (!send.is_listed()) return;
  std::ptrdiff_t offset = 0;
  for (int member = 0; member < communicator.size; ++member) {
    const std::ptrdiff_t bytes = send.counts[member] * extent;
    buffers_.source_blocks.push_back({offset, static_cast<size_t>(bytes)});
    offset += bytes;
  }
}

void Payload::copy_pairs(const Arguments& arguments, const Communicator& communicator) {
  const BufferArgument& send = arguments.send;
  size_t count = 0;
  for (int block = 0; block < send.block_count(communicator.size); ++block) {
    count += static_cast<size_t>(send.count_for(block));
  }
  const bool gets_nothing = buffers_.destination == nullptr ||
                            (arguments.routine == core::Routine::kExscan && communicator.rank == 0);
  pairs_destination_ = buffers_.destination;
  pairs_wanted_ = gets_nothing ? 0 : static_cast<size_t>(send.count_for(communicator.rank));
  buffers_.source = buffers_.destination =
      pairs_.emplace(buffers_.source, count, send.datatype).data();
}

void Payload::prepare_exchange(const Arguments& arguments, const Communicator& communicator) {
  const CollectiveKind kind = core::kind_of(arguments.routine).value();
  const BufferArgument& send = arguments.send;
  const BufferArgument& receive = arguments.receive;
  const int rank = communicator.rank;
  const bool sends = host::gives(kind, rank == arguments.root);
  const bool receives = host::gets(kind, rank == arguments.root);

  if (sends && !send.in_place()) {
    sent_ = PlainBlocks(send, communicator.size);
    sent_.pack(*packer_);
    buffers_.source = sent_.start();
    if (send.is_listed()) buffers_.source_blocks = sent_.list();
    if (send.form == BufferArgument::Form::kSingle) buffers_.single_bytes = sent_.block(0).size();
  }
  if (receives && !receive.in_place()) {
    received_ = PlainBlocks(receive, communicator.size);
    buffers_.destination = received_.start();
    if (receive.is_listed()) buffers_.destination_blocks = received_.list();
    if (receive.form == BufferArgument::Form::kSingle) {
      buffers_.single_bytes = received_.block(0).size();
    }
  }

  if (receives && receive.in_place()) {
    buffers_.destination = sent_.block(rank).data();
    buffers_.single_bytes = sent_.block(rank).size();
  } else if (sends && send.in_place() && kind == CollectiveKind::kAlltoall) {
    received_.pack(*packer_);
    buffers_.source = buffers_.destination;
    buffers_.source_blocks = buffers_.destination_blocks;
  } else if (sends && send.in_place()) {
    received_.pack(*packer_, rank);
    buffers_.source = received_.block(rank).data();
    buffers_.single_bytes = received_.block(rank).size();
  }
}

}  // namespace tutti::mpi
