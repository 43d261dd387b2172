#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace tutti::mpi {

int combiner_of(MPI_Datatype datatype);
bool is_predefined(int combiner);

// The arguments of the constructor that made a derived type.
class Recipe {
 public:
  explicit Recipe(MPI_Datatype datatype);
  Recipe(const Recipe&) = delete;
  Recipe& operator=(const Recipe&) = delete;
  ~Recipe();

  int combiner() const { return combiner_; }
  std::span<const MPI_Datatype> datatypes() const { return datatypes_; }

  // Each takes the next arguments, of the kind that the constructor's int form gives them. Its
  // large-count form has all counts and addresses in a third list.
  std::span<const int64_t> integers(int64_t count) { return integers_.take(count); }
  std::span<const int64_t> counts(int64_t count) { return or_large(integers_).take(count); }
  std::span<const int64_t> addresses(int64_t count) { return or_large(addresses_).take(count); }

 private:
  struct List {
    std::span<const int64_t> take(int64_t count);

    std::vector<int64_t> values;
    size_t taken = 0;
  };

  List& or_large(List& list) { return large_counts_.values.empty() ? list : large_counts_; }

  int combiner_ = 0;
  List integers_;
  List addresses_;
  List large_counts_;
  std::vector<MPI_Datatype> datatypes_;
};

}  // namespace tutti::mpi
