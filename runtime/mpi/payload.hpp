// One member's data for a call, in the form that every path takes. It owns what that points to,
// apart from the program's buffers, which it does not read. With a predefined operation it keeps no
// list or handle of the call's, so it can run any number of times and end on any thread.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "runtime/host/collective.hpp"
#include "runtime/mpi/arguments.hpp"
#include "runtime/mpi/description.hpp"
#include "runtime/mpi/types/packings.hpp"
#include "runtime/mpi/types/user_operation.hpp"

namespace tutti::mpi {

class Payload {
 public:
  // The call is offloadable.
  Payload(const Arguments& arguments, const Description& description);
  Payload(const Payload&) = delete;
  Payload& operator=(const Payload&) = delete;
  ~Payload() = default;

  const host::Collective& collective() const { return collective_; }

 private:
  // Only a large group's is allocated.
  class BlockList {
   public:
    explicit BlockList(int members);
    host::Block* data() { return many_.empty() ? few_.data() : many_.data(); }

   private:
    std::array<host::Block, 32> few_;
    std::vector<host::Block> many_;
  };

  // What an operand points to.
  struct Side {
    host::Operand blocks(const BufferArgument& buffer, const Datatype* type,
                         const Description& description);
    host::Operand listed_blocks(const BufferArgument& buffer, const Datatype* type,
                                const Description& description);
    host::Operand vectors(const void* start, const BufferArgument& counts,
                          const Description& description);
    host::Operand packed(host::Operand origins, const Datatype& type,
                         const Description& description);

    std::optional<BlockList> list;
    std::optional<TypedBlocks> typed;
    std::optional<PaddedPairs> pairs;
  };

  void prepare_exchange(const Arguments& arguments, const Description& description);
  void allow_surplus(const Description& description);
  void prepare_reduction(const Arguments& arguments, const Description& description);

  host::Collective collective_;
  Side source_;
  Side destination_;
  std::optional<Lengthened> lengthened_;
  std::optional<UserOperation> user_operation_;
};

}  // namespace tutti::mpi
