// One random collective call. Every member works out the same call from its seed, chooses its own
// types and layout, and knows what every other member gives.
#pragma once

#include <optional>
#include <string>

#include "tests/end_to_end/random/buffer.hpp"
#include "tests/end_to_end/random/communicators.hpp"
#include "tests/end_to_end/random/operations.hpp"
#include "tests/end_to_end/random/routines.hpp"

namespace tutti::tester {

struct Limits {
  size_t most_bytes = 0;  // Of a buffer, roughly.
  // The host MPI runs every call, and not only some that may not wait.
  bool all_on_host = false;
};

class Call {
 public:
  Call(std::string label, Routine routine, Mode mode, const Communicator& communicator,
       uint64_t seed, Limits limits);

  // Fills the buffers with new values.
  void prepare();
  // Makes the call, or for a persistent one its request.
  MPI_Request invoke();
  // Fails unless the buffers hold what they should.
  void check();
  bool may_run_on_host() const { return tame_; }
  const std::string& description() const { return description_; }

 private:
  void choose_operation(Random& shared);
  void choose_counts(Random& shared, size_t most_bytes);
  void lay_out(Random& shared, Random& own);
  bool derived_types_trouble_host() const;
  std::vector<Block> blocks(bool is_sent, Random& random) const;
  size_t count(int from, int to) const { return counts_[from * size_ + to]; }
  void value(int from, int to, size_t index, std::byte* result) const;
  void expected(int block, size_t index, std::byte* result) const;
  int contributions() const;

  Routine routine_;
  const Traits& traits_;
  Mode mode_;
  MPI_Comm communicator_;
  int rank_;
  int size_;
  uint64_t seed_;
  // A host MPI may run it, so it avoids what they get wrong.
  bool tame_;

  int root_ = 0;
  bool in_place_ = false;
  bool large_counts_ = false;
  bool frees_types_early_ = false;
  const Element* element_ = nullptr;
  Operation operation_ = Operation::kNone;
  int granule_ = 1;             // Every count is a multiple.
  std::vector<size_t> counts_;  // Of the elements that each member has for each.
  ShapePointer common_shape_;   // Of a reduction.
  std::optional<OperationHandle> handle_;

  Buffer send_;
  Buffer receive_;
  Buffer* giver_ = &send_;
  std::vector<Block> given_;
  std::vector<Block> results_;
  int64_t entered_ = 0;
  std::string description_;
};

}  // namespace tutti::tester
