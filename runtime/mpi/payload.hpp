#pragma once

#include <optional>

#include "runtime/host/collective.hpp"
#include "runtime/mpi/arguments.hpp"
#include "runtime/mpi/communicators.hpp"
#include "runtime/mpi/packer.hpp"
#include "runtime/mpi/padded_pairs.hpp"
#include "runtime/mpi/plain_blocks.hpp"

namespace tutti::mpi {

struct Buffers {
  const void* source = nullptr;
  void* destination = nullptr;
  std::vector<host::Block> source_blocks = {};
  std::vector<host::Block> destination_blocks = {};
  size_t single_bytes = 0;
};

// One member's data for a call, in the form that every path of the runtime takes. It keeps none of
// the call's lists, but its buffers and receiving datatypes must last until deliver().
class Payload {
 public:
  // For a call that Describer passed. Packs what is to be sent.
  Payload(const Arguments& arguments, const Communicator& communicator, Packer& packer);

  const Buffers& buffers() const { return buffers_; }
  // Once the collective is done: unpacks what was received.
  void deliver() const;

 private:
  void prepare_broadcast(const Arguments& arguments, const Communicator& communicator);
  void prepare_reduction(const Arguments& arguments, const Communicator& communicator);
  void copy_pairs(const Arguments& arguments, const Communicator& communicator);
  void prepare_exchange(const Arguments& arguments, const Communicator& communicator);

  Packer* packer_;
  PlainBlocks sent_;
  PlainBlocks received_;
  std::optional<PaddedPairs> pairs_;
  void* pairs_destination_ = nullptr;
  size_t pairs_wanted_ = 0;
  Buffers buffers_;
};

}  // namespace tutti::mpi
