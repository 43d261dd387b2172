// Seeded nests of every datatype constructor, each with its type map written out byte by byte, as
// the standard defines it.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace tutti::test {

struct MappedType {
  std::ptrdiff_t extent() const;
  // Appends `count` elements of another, the first at `displacement`.
  void add(const MappedType& part, std::ptrdiff_t displacement, int64_t count);

  MPI_Datatype handle = MPI_DATATYPE_NULL;
  std::vector<std::ptrdiff_t> map = {};  // Of each byte, in packed order.
  std::string recipe = {};
};

// Frees what it has made.
class RandomTypes {
 public:
  explicit RandomTypes(uint64_t seed) : random_(seed) {}
  RandomTypes(const RandomTypes&) = delete;
  RandomTypes& operator=(const RandomTypes&) = delete;
  ~RandomTypes();

  // Committed.
  MappedType make(int depth);
  int between(int least, int most) {
    return least + static_cast<int>(random_() % (most - least + 1));
  }

 private:
  std::vector<int> several(int count, int least, int most);
  // Whether to take a constructor's large-count form, where the MPI has one.
  bool is_large();

  MappedType predefined();
  MappedType strided(const MappedType& part);
  MappedType indexed(const MappedType& part);
  MappedType structure(int depth);
  MappedType subarray(const MappedType& part);
  MappedType darray(const MappedType& part);
  MappedType wrapped(const MappedType& part);

  std::mt19937_64 random_;
  std::vector<MPI_Datatype> made_;
};

}  // namespace tutti::test
